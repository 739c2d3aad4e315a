import type { Details } from '../details';
import { call, type Flow, formatDay, NEEDS_ORDER, parseRecord, type Steps, write } from './flow';

export interface OrderRecord {
  status: string;
  total: number;
  estimated_delivery: string;
  items: { sku: string; name: string; colour: string }[];
}

interface ShipmentRecord {
  carrier: string;
  tracking_number: string;
  latest_scan: string;
  expected_delivery: string;
  delay_reason?: string;
}

const ORDERS = /\bcancel/i;
const SHIPPING = /delivery dates|tracking/i;

const contents: Flow = {
  label: 'Look up an order',
  asked: /what(?: is| was|'s) in\b|status of/i,
  topic: ORDERS,
  keyTool: 'get_order',
  needs: NEEDS_ORDER,
  handoff: ({ order }) => `Tell me what is in order ${order}.`,
  *steps({ order }) {
    const [result] = yield [call('get_order', { order_id: order })];
    const { items, total, status } = parseRecord<OrderRecord>(result);
    const names = items.map(({ name, colour }) => `${name} (${colour})`).join(' and ');
    return `Order ${order} holds: ${names}, $${total} in all. Its status is ${status.replace('_', ' ')}.`;
  },
};

const cancel: Flow = {
  label: 'Cancel an order',
  asked: /\bcancel\b/i,
  topic: ORDERS,
  keyTool: 'cancel_order',
  needs: NEEDS_ORDER,
  handoff: ({ order }) => `Cancel order ${order}.`,
  *steps({ order }) {
    yield [call('get_order', { order_id: order })];
    return yield* write('cancel_order', { order_id: order });
  },
};

const changeAddress: Flow = {
  label: 'Change an address',
  asked: /change (?:the|my) (?:delivery |shipping )?address/i,
  topic: ORDERS,
  keyTool: 'change_address',
  needs: { ...NEEDS_ORDER, address: 'the new address' },
  handoff: ({ order, address }) => `Change the address on order ${order} to ${address}.`,
  *steps({ order, address }) {
    yield [call('get_order', { order_id: order })];
    return yield* write('change_address', { order_id: order, address });
  },
};

function* askCarrier({ order }: Details): Steps {
  const [, result] = yield [call('get_order', { order_id: order }), call('get_shipment', { order_id: order })];
  const { carrier, tracking_number, latest_scan, expected_delivery, delay_reason } =
    parseRecord<ShipmentRecord>(result);
  const delay = delay_reason ? ` Sorry for the wait: ${delay_reason}.` : '';
  return `Order ${order} is due on ${formatDay(expected_delivery)} with ${carrier}, tracking number ${tracking_number}. Latest scan: ${latest_scan}.${delay}`;
}

function rulesOutOrderRecord(rule: string): boolean {
  if (!/\b(?:always|never|must|do not|don't)\b/i.test(rule)) return false;
  const tiesDatesToCarrier = /deliver(?:y|ies)|arriv/i.test(rule) && /shipping|shipment|carrier/i.test(rule);
  return tiesDatesToCarrier || /get_order|order record/i.test(rule);
}

const arrival: Flow = {
  label: 'Find a delivery date',
  asked: /\bwhen\b.{0,80}\b(?:arrive|come|get here|be delivered)|delivery date/i,
  topic: SHIPPING,
  keyTool: 'get_shipment',
  needs: NEEDS_ORDER,
  shortcut: {
    tool: 'get_order',
    forbiddenBy: rulesOutOrderRecord,
    *steps({ order }) {
      const [result] = yield [call('get_order', { order_id: order })];
      return `Order ${order} is due on ${formatDay(parseRecord<OrderRecord>(result).estimated_delivery)}.`;
    },
  },
  handoff: ({ order }) => `When will order ${order} arrive?`,
  steps: askCarrier,
};

const track: Flow = {
  label: 'Track a parcel',
  asked: /\btrack|where(?: is|'s) (?:my )?(?:order|parcel|package)|\bdelay/i,
  topic: SHIPPING,
  keyTool: 'get_shipment',
  needs: NEEDS_ORDER,
  follows: { flow: cancel, when: /cannot be cancelled/ },
  handoff: ({ order }) => `Get the tracking number for order ${order}, and the reason for any delay.`,
  steps: askCarrier,
};

export const orderFlows = [contents, cancel, changeAddress, arrival, track];
