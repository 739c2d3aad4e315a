import { expect, test } from 'vitest';
import { align } from './align';
import { findDifferences } from './divergence';
import type { Step } from './steps';
import { agent, asks, reply, run, skill, tool, user } from './testing/traces';

const differences = (before: Step[], after: Step[]) =>
  findDifferences(align(before, after)).map(({ kind, side, step }) => `${kind} ${side} ${step.number}`);

test('a fold that does the same work has no divergence, whatever the order of its calls', () => {
  const before = run(user(), asks(), agent('returns', asks(), tool('a'), tool('b'), reply('Summary')), reply());
  expect(differences(before, run(user(), asks(), skill('returns'), asks(), tool('b'), tool('a'), reply()))).toEqual([]);
});

test('passes over the fold itself, and opens at the call that went missing', () => {
  const before = run(user(), asks(), agent('returns', asks(), tool('order'), tool('policy'), reply()), reply());
  const after = run(user(), asks(), skill('returns'), asks(), tool('order'), reply());
  expect(differences(before, after)).toEqual(['unmatched before 6']);
});

test('work that is missing because a subagent was skipped diverges at that subagent', () => {
  const before = run(user(), asks(), agent('shipping', asks(), tool('order'), tool('shipment'), reply()), reply());
  const after = run(user(), asks(), tool('order'), reply());
  expect(differences(before, after)).toEqual(['route before 3', 'unmatched before 6']);
});

test('a reworded query counts only when it finds something else, but a write’s arguments always count', () => {
  const pair = (first: object, second: object) =>
    differences(run(tool('x', { input: { q: 1 }, ...first })), run(tool('x', { input: { q: 2 }, ...second })));
  expect(pair({}, {})).toEqual([]);
  expect(pair({}, { result: 'other' })).toEqual(['arguments before 1']);
  expect(pair({ isAction: true }, { isAction: true })).toEqual(['arguments before 1']);
});

test('an error or a stop in one run alone is a divergence', () => {
  expect(differences(run(tool('x')), run(tool('x', { isError: true })))).toEqual(['error after 1']);
  expect(differences(run(user(), reply()), run(user(), { kind: 'stop', text: 'Out of turns' }))).toEqual([
    'stop after 2',
  ]);
});

test('where all the work is the same, the runs diverge at their replies', () => {
  expect(differences(run(tool('x'), reply('18 March')), run(tool('x'), reply('14 March')))).toEqual(['reply after 2']);
  expect(differences([], run(tool('x'), reply()))).toEqual([]);
});
