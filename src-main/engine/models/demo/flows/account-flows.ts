import { call, type Flow, parseRecord, write } from './flow';

const ACCOUNT = /password/i;
const NEEDS_CUSTOMER = { customer: 'your customer id' };

const resetPassword: Flow = {
  label: 'Reset a password',
  asked: /password/i,
  topic: ACCOUNT,
  keyTool: 'send_password_reset',
  needs: NEEDS_CUSTOMER,
  handoff: ({ customer }) => `Send a password reset link to ${customer}.`,
  *steps({ customer }) {
    yield [call('get_customer', { customer_id: customer })];
    return yield* write('send_password_reset', { customer_id: customer });
  },
};

const changeEmail: Flow = {
  label: 'Change an email address',
  asked: /(?:change|update) (?:my|the) email/i,
  topic: ACCOUNT,
  keyTool: 'update_email',
  needs: { ...NEEDS_CUSTOMER, email: 'the new email address' },
  handoff: ({ customer, email }) => `Change the email address of ${customer} to ${email}.`,
  *steps({ customer, email }) {
    yield [call('get_customer', { customer_id: customer })];
    return yield* write('update_email', { customer_id: customer, email });
  },
};

const points: Flow = {
  label: 'Read loyalty points',
  asked: /\bpoints\b/i,
  topic: ACCOUNT,
  keyTool: 'get_customer',
  needs: NEEDS_CUSTOMER,
  handoff: ({ customer }) => `How many loyalty points does ${customer} have?`,
  *steps({ customer }) {
    const [result] = yield [call('get_customer', { customer_id: customer })];
    return `${customer} has ${parseRecord<{ loyalty_points: number }>(result).loyalty_points} loyalty points.`;
  },
};

export const accountFlows = [resetPassword, changeEmail, points];
