import { expect, test } from 'vitest';
import { conversationsOf, outline } from '../testing/read';
import { agent, chat, DESK_SPANS, exportOf, says, span } from '../testing/spans';

test('the outermost agent is the main loop, and each model call counts once', () => {
  const [conversation] = conversationsOf(exportOf(...DESK_SPANS));
  expect(outline(conversation)).toEqual(['user:Refund 7', 'agent:returns', 'returns/tool:refund']);
  expect(conversation).toMatchObject({ modelCalls: 3, errors: 1, tokens: { input: 240, cacheRead: 60, output: 30 } });
  expect(conversation.events.find(({ kind }) => kind === 'tool')).toMatchObject({
    input: { id: '7' },
    result: 'Too late',
    isAction: true,
  });
});

test('batches in any order give the same trace', () => {
  const batches = DESK_SPANS.toReversed().map((each) => exportOf(each));
  expect(conversationsOf(batches.join('\n'))).toEqual(conversationsOf(exportOf(...DESK_SPANS)));
});

test('agents that a router calls in turn are subagents, and their own totals count where nothing else does', () => {
  const [conversation] = conversationsOf(
    exportOf(
      span('a', 'router', [0, 1], agent('orders', { 'usage.input_tokens': 50, 'input.messages': says('user', 'Hi') })),
      span('b', 'router', [1, 2], agent('shipping')),
    ),
  );
  expect(outline(conversation)).toEqual(['user:Hi', 'agent:orders', 'agent:shipping']);
  expect(conversation.tokens.input).toBe(50);
});

test('traces of one conversation are its turns, and messages tell of tools that have no span', () => {
  const asks = [
    { role: 'assistant', parts: [{ type: 'tool_call', id: 'c', name: 'get_order', arguments: { id: '7' } }] },
  ];
  const shown = [...asks, { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c', response: 'Late' }] }];
  const conversations = conversationsOf(
    exportOf(
      span(
        '1',
        '',
        [0, 1],
        chat({ 'conversation.id': 'x', 'input.messages': says('user', 'Order 7?'), 'output.messages': asks }),
      ),
      span('2', '', [2, 3], chat({ 'input.messages': shown })),
      span('3', '', [9, 9], chat({ 'conversation.id': 'x', 'prompt.0.role': 'user', 'prompt.0.content': 'Thanks' }), {
        traceId: 'bb',
      }),
      span('health', '', [0, 1], {}, { traceId: 'cc' }),
    ),
  );
  expect(conversations.map(outline)).toEqual([['user:Order 7?', 'tool:get_order', 'user:Thanks']]);
  expect(conversations[0].events[2]).toMatchObject({
    input: { id: '7' },
    result: 'Late',
    isAction: false,
    requestedBy: 1,
  });
});
