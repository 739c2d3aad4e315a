import { expect, test } from 'vitest';
import type { TraceEvent } from '../../src-main/core/trace/events';
import { align, failureRow, firstDivergence, toSteps } from './align';

const trace = (...events: [kind: string, name: string, parent?: number][]) =>
  toSteps(
    events.map(([kind, name, parent = null], id) => ({
      id,
      parent,
      kind,
      ...(kind === 'model' ? { calls: name ? [name] : [] } : kind === 'user' ? {} : { name }),
    })) as TraceEvent[],
  );

const delegating = trace(
  ['user', ''],
  ['model', 'Agent'],
  ['agent', 'shipping'],
  ['tool', 'get_shipment', 2],
  ['model', '', 2],
  ['model', ''],
);
const direct = trace(['user', ''], ['model', 'get_order'], ['tool', 'get_order'], ['model', '']);

test('lists each subagent’s events under its call when two ran at once', () => {
  const steps = trace(['agent', 'a'], ['agent', 'b'], ['tool', 'x', 1], ['tool', 'y', 0]);
  expect(steps.map(({ event, depth }) => [event.id, depth])).toEqual([
    [0, 0],
    [3, 1],
    [1, 0],
    [2, 1],
  ]);
});

test('keeps the answers on one row although only one run has a nested loop', () => {
  const rows = align(delegating, direct);
  expect(rows.map((row) => [row.before?.number, row.after?.number])).toEqual([
    [1, 1],
    [2, 2],
    [3, 3],
    [4, undefined],
    [5, undefined],
    [6, 4],
  ]);
  expect(failureRow(rows, 'after')).toBe(2);
});

test('opens a lone run at its answer, with no divergence', () => {
  const rows = align([], direct);
  expect([firstDivergence(rows), failureRow(rows, 'after')]).toEqual([-1, 3]);
});
