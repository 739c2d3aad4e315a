import { expect, test } from 'vitest';
import { factsOf } from '../../audit/facts';
import { usageOf } from '../../audit/usage';
import { conversationsOf, outline, readFile } from '../testing/read';
import { jsonl } from '../testing/rows';

test('rows in any order become one trace for each id, nested by caller', () => {
  const [first, second] = conversationsOf(
    jsonl([
      { trace_id: 'r1', ts: '2026-01-02T10:00:01Z', agent: 'shipping', caller: 'orders', input_tokens: 400 },
      { trace_id: 'r2', ts: '2026-01-02T11:00:00Z', agent: 'orders' },
      { trace_id: 'r2', ts: '2026-01-02T11:00:00Z', agent: 'orders' },
      { trace_id: 'r1', ts: '2026-01-02T10:00:00Z', agent: 'orders', caller: 'main', duration_ms: 9000 },
    ]),
  );
  expect(outline(first)).toEqual(['agent:orders', 'orders/agent:shipping']);
  expect(first).toMatchObject({ durationMs: 9000, tokens: { input: 400, output: null }, costUsd: null });
  expect(outline(second)).toEqual(['agent:orders', 'agent:orders']);
  expect(second.tokens.input).toBeNull();
});

test.each([1767348000, 1767348000e3, 1767348000e6, '1767348000', '2026-01-02 10:00:00', '2026-01-02T11:00:00+01:00'])(
  'reads %s as a time',
  (ts) => {
    expect(conversationsOf(jsonl([{ trace_id: 1, agent: 'a', ts }]))[0].startedAt).toBe('2026-01-02T10:00:00.000Z');
  },
);

test('names the field of a row that it cannot use', () => {
  const rows = [{ ts: '01/02/2026' }, { ts: 1, agent: '' }, { ts: 1, input_tokens: '1,200' }];
  expect(
    readFile(jsonl(rows.map((row) => ({ trace_id: 'r', agent: 'a', ...row })))).skipped.map(({ cause }) => cause),
  ).toEqual([
    'ts is neither an ISO time nor a number',
    'no agent',
    'only its input_tokens, which is not a plain number',
  ]);
});

test('a token total says nothing of how many calls a subagent made, or what it read', () => {
  const [{ events }] = conversationsOf(jsonl([{ trace_id: 1, agent: 'a', ts: 1, input_tokens: 9000 }]));
  expect(usageOf([factsOf(events)], (name) => name).agents.get('a')).toMatchObject({
    promptTokens: 9000,
    modelCalls: null,
    readTokens: null,
    returnedTokens: null,
  });
});
