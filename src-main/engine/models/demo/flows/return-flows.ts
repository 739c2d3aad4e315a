import type { Call } from '../conversation';
import { call, type Flow, NEEDS_ORDER, parseRecord, write } from './flow';
import type { OrderRecord } from './order-flows';

interface PolicyRecord {
  window_days: number;
  window_starts: string;
  return_postage: string;
}

const RETURNS = /\brefund/i;

function lookUp(order: string): Call[] {
  return [call('get_order', { order_id: order }), call('get_return_policy')];
}

const policy: Flow = {
  label: 'Explain the return policy',
  asked: /how long.{0,40}return|returns? policy/i,
  topic: RETURNS,
  keyTool: 'get_return_policy',
  needs: {},
  handoff: () => 'What is the return policy?',
  *steps() {
    const [result] = yield [call('get_return_policy')];
    const { window_days, window_starts, return_postage } = parseRecord<PolicyRecord>(result);
    return `You have ${window_days} days, starting ${window_starts}. Return postage is ${return_postage}.`;
  },
};

const sendBack: Flow = {
  label: 'Open a return',
  asked: /(?:(?:want|like|need) to|can I|please) return|open a return/i,
  topic: RETURNS,
  keyTool: 'create_return',
  needs: NEEDS_ORDER,
  handoff: ({ order, reason }) => `Open a return for order ${order}${reason && `, because ${reason}`}.`,
  *steps({ order, reason }) {
    yield lookUp(order);
    return yield* write('create_return', { order_id: order, reason: reason || 'No reason given' });
  },
};

const exchange: Flow = {
  label: 'Exchange an item',
  asked: /\b(?:exchange|swap)\b/i,
  topic: RETURNS,
  keyTool: 'create_exchange',
  needs: { ...NEEDS_ORDER, colour: 'the colour you would like' },
  easilyLost: 'colour',
  handoff: ({ order, colour }) => `Exchange the item in order ${order} for one in ${colour || 'another colour'}.`,
  *steps({ order, colour }) {
    const [result] = yield lookUp(order);
    const sku = parseRecord<OrderRecord>(result).items[0]?.sku;
    return yield* write('create_exchange', { order_id: order, sku, colour });
  },
};

const refund: Flow = {
  label: 'Refund an order',
  asked: /\brefund\b/i,
  topic: RETURNS,
  keyTool: 'issue_refund',
  needs: NEEDS_ORDER,
  easilyLost: 'storeCredit',
  handoff: ({ order, storeCredit }) => `Refund order ${order}${storeCredit && ' as store credit'}.`,
  *steps({ order, storeCredit }) {
    yield lookUp(order);
    return yield* write('issue_refund', { order_id: order, method: storeCredit ? 'store_credit' : 'original_payment' });
  },
};

export const returnFlows = [policy, sendBack, exchange, refund];
