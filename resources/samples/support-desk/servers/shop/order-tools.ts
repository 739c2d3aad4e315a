import { z } from 'zod';
import { tool } from '../serve';
import { findOrder, findShipment, type Order } from './records';

export const orderInput = z.object({ order_id: z.string().describe('The four-digit order number') });

function findUnshipped(orderId: string, refusal: string): Order {
  const order = findOrder(orderId);
  if (order.status !== 'processing') throw new Error(`Order ${order.order_id} has already shipped, so ${refusal}`);
  return order;
}

export const orderTools = [
  tool('get_order', {
    description: 'Read an order: its items, total, address, status and dates.',
    input: orderInput,
    readOnly: true,
    run: ({ order_id }) => findOrder(order_id),
  }),
  tool('get_shipment', {
    description:
      "Read the carrier's record of an order: tracking number, latest scan, expected delivery and any delay.",
    input: orderInput,
    readOnly: true,
    run: ({ order_id }) => findShipment(findOrder(order_id)),
  }),
  tool('cancel_order', {
    description: 'Cancel an order that has not shipped, and give the money back.',
    input: orderInput,
    readOnly: false,
    run: ({ order_id }) => {
      const order = findUnshipped(order_id, 'it cannot be cancelled. It can be returned after delivery.');
      return `Order ${order.order_id} is cancelled. $${order.total} goes back to the original payment method within 5 days.`;
    },
  }),
  tool('change_address', {
    description: 'Change the address of an order that has not shipped.',
    input: orderInput.extend({ address: z.string().describe('Street, city, state and ZIP code') }),
    readOnly: false,
    run: ({ order_id, address }) => {
      const order = findUnshipped(order_id, 'its address cannot be changed. The carrier may be able to redirect it.');
      if (!/\b[A-Z]{2},? \d{5}\b/i.test(address)) throw new Error('The address needs a state and a ZIP code.');
      return `Order ${order.order_id} now goes to ${address}.`;
    },
  }),
];
