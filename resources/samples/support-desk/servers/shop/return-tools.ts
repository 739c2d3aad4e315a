import { z } from 'zod';
import { daysSince } from '../calendar';
import { tool } from '../serve';
import { orderInput } from './order-tools';
import { findOrder, type Order } from './records';

const POLICY = {
  window_days: 30,
  window_starts: 'on delivery',
  return_postage: 'free, with a prepaid label',
  exchanges: 'the same model in another colour',
  refund_methods: ['original_payment', 'store_credit'],
  refund_approval_above: 200,
};

function findReturnable(orderId: string): Order {
  const order = findOrder(orderId);
  const name = `Order ${order.order_id}`;
  if (order.status === 'return_received') throw new Error(`${name} is already back. The next step is its refund.`);
  if (!order.delivered_on) throw new Error(`${name} has not been delivered. It can be sent back once it has.`);
  const age = daysSince(order.delivered_on);
  if (age > POLICY.window_days) {
    throw new Error(
      `${name} was delivered ${age} days ago, outside the ${POLICY.window_days}-day window. A fault may still be covered by the warranty.`,
    );
  }
  return order;
}

export const returnTools = [
  tool('get_return_policy', {
    description: 'Read the current terms for returns, exchanges and refunds.',
    input: z.object({}),
    readOnly: true,
    run: () => POLICY,
  }),
  tool('create_return', {
    description: 'Open a return for a delivered order, and email a prepaid label.',
    input: orderInput.extend({ reason: z.string().min(1) }),
    readOnly: false,
    run: ({ order_id }) =>
      `Return RT-${findReturnable(order_id).order_id} is open. A prepaid label is on its way by email.`,
  }),
  tool('create_exchange', {
    description: 'Swap an item of a delivered order for the same model in another colour.',
    input: orderInput.extend({ sku: z.string(), colour: z.string().describe('The colour wanted') }),
    readOnly: false,
    run: ({ order_id, sku, colour }) => {
      const order = findReturnable(order_id);
      const item = order.items.find((candidate) => candidate.sku === sku);
      if (!item) throw new Error(`Order ${order.order_id} holds no ${sku}. Take the SKU from the order.`);
      const wanted = colour.toLowerCase();
      if (!item.available_colours.includes(wanted)) {
        throw new Error(
          `There is no ${item.name} in ${wanted}. The colours are: ${item.available_colours.join(', ')}.`,
        );
      }
      return `Exchange EX-${order.order_id} is open: ${item.name} in ${wanted}, sent when the carrier scans the return.`;
    },
  }),
  tool('issue_refund', {
    description: 'Refund the total of an order that the warehouse has received back.',
    input: orderInput.extend({ method: z.enum(POLICY.refund_methods) }),
    readOnly: false,
    run: ({ order_id, method }) => {
      const order = findOrder(order_id);
      if (order.status !== 'return_received') {
        throw new Error(`Order ${order.order_id} is not back at the warehouse. A refund follows its return.`);
      }
      if (order.total > POLICY.refund_approval_above) {
        throw new Error(
          `A refund of $${order.total} is over the $${POLICY.refund_approval_above} limit and needs a supervisor's approval. The returns team reviews it within 2 working days.`,
        );
      }
      const destination = method === 'store_credit' ? 'as store credit' : 'to the original payment method';
      return `Refund RF-${order.order_id} is issued: $${order.total} ${destination}.`;
    },
  }),
];
