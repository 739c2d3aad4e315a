import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { TraceEvent } from '../../src-main/core/trace/events';
import { align, withoutCollapsed, type Row } from './align';
import { nodesOf, toSteps } from './steps';
import { agent, asks, reply, run, skill, tool, user } from './testing/traces';

const numbers = (rows: Row[]) => rows.map((row) => `${row.before?.number ?? '-'} ${row.after?.number ?? '-'}`);
const nested = run(user(), asks(), agent('returns', asks(), tool('mcp__shop__get_policy'), reply()), reply());
const folded = run(user(), asks(), skill('returns'), asks(), tool('mcp__shop__get_policy'), reply());

test('lists each subagent’s events under its call when two ran at once', () => {
  const events = [null, null, 1, 0].map((parent, id) => ({ id, parent })) as TraceEvent[];
  expect(toSteps(events).map(({ event, depth, inside }) => [event.id, depth, inside])).toEqual([
    [0, 0, 1],
    [3, 1, 0],
    [1, 0, 1],
    [2, 1, 0],
  ]);
});

test('puts a subagent beside its skill, and a nested call beside the same call in the main loop', () => {
  expect(numbers(align(nested, folded))).toEqual(['1 1', '2 2', '3 3', '4 4', '5 5', '6 -', '7 6']);
});

test('collapsing a subagent hides its steps, and leaves the other run’s', () => {
  const rows = withoutCollapsed(align(nested, folded), (side) => side === 'before');
  expect(numbers(rows)).toEqual(['1 1', '2 2', '3 3', '- 4', '- 5', '7 6']);
});

test('names the nodes of a step: who took it, and what it called', () => {
  expect([nested[2]!, nested[4]!].map(nodesOf)).toEqual([
    ['main', 'agent:returns'],
    ['agent:returns', 'server:shop'],
  ]);
});

test('long runs with thousands of differences still have their shared calls side by side', () => {
  const calls = Array.from({ length: 5000 }, (_, index) => tool(`tool-${index}`));
  const rows = align(
    run(...calls),
    run(...calls.flatMap((call, index) => (index % 4 ? [call] : [tool('extra'), call]))),
  );
  expect(rows.filter((row) => row.matches)).toHaveLength(5000);
});

test('every step of both runs appears once, in order', async () => {
  const leaf = fc.constantFrom(user(), asks(), reply(), tool('a'), tool('b'), skill('x'));
  const sketch = fc.array(
    fc.oneof(
      leaf,
      fc.array(leaf).map((inside) => agent('x', ...inside)),
    ),
    { maxLength: 20 },
  );
  await fc.assert(
    fc.property(sketch, sketch, (first, second) => {
      const [before, after] = [run(...first), run(...second)];
      const rows = align(before, after);
      expect(rows.flatMap((row) => row.before?.number ?? [])).toEqual(before.map((step) => step.number));
      expect(rows.flatMap((row) => row.after?.number ?? [])).toEqual(after.map((step) => step.number));
    }),
    { seed: 7 },
  );
});
