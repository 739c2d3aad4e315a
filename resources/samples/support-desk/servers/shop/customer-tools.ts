import { z } from 'zod';
import { tool } from '../serve';
import { findCustomer } from './records';

const customerInput = z.object({ customer_id: z.string().describe('Such as C-1042') });

function emailOfUnlocked(customerId: string): string {
  const { customer_id, locked, email } = findCustomer(customerId);
  if (locked) throw new Error(`Profile ${customer_id} is locked. The identity team will be in touch within a day.`);
  return email;
}

export const customerTools = [
  tool('get_customer', {
    description: 'Read a profile: email address, postal address, loyalty points and whether it is locked.',
    input: customerInput,
    readOnly: true,
    run: ({ customer_id }) => findCustomer(customer_id),
  }),
  tool('send_password_reset', {
    description: 'Email a password reset link to the address on file.',
    input: customerInput,
    readOnly: false,
    run: ({ customer_id }) => `A reset link is on its way to ${emailOfUnlocked(customer_id)}. It lasts 60 minutes.`,
  }),
  tool('update_email', {
    description: 'Start a change of email address, which the customer confirms from the old one.',
    input: customerInput.extend({ email: z.email() }),
    readOnly: false,
    run: ({ customer_id, email }) =>
      `The address becomes ${email} once it is confirmed from ${emailOfUnlocked(customer_id)}.`,
  }),
];
