import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../bench/verdict/suites';
import { figuresOf, markExtraRuns } from './figures';
import { assess } from './verdict/rule';
import { mean } from './verdict/statistics';

const run = (passed) => ({ passed, summary: { latencyMs: 1, costUsd: 0 } });
const sideOf = (tasks) => ({ runs: new Map(tasks.map((outcomes, index) => [`t${index}`, outcomes.map(run)])) });
const rateOf = (side) => figuresOf([...side.runs.values()]).passRate;

function checkedSuite(rate, random) {
  const tasks = Array.from({ length: 12 }, (_, id) => ({
    id,
    priority: false,
    neverBreak: false,
    before: [],
    after: [],
  }));
  for (let { wanted } = assess(tasks); wanted.length > 0; { wanted } = assess(tasks)) {
    for (const { id, ...counts } of wanted)
      for (const side of ['before', 'after'])
        tasks[id][side].push(...Array.from({ length: counts[side] }, () => random() < rate));
  }
  return tasks;
}

describe('the pass rate after a check', () => {
  it('does not flatter a harmless change to flaky tasks, as a rate over all runs would', () => {
    const random = seededRandom(11);
    const suites = Array.from({ length: 150 }, () => checkedSuite(0.6, random));
    const rise = (mark) =>
      mean(
        suites.map(
          (tasks) =>
            rateOf(mark(sideOf(tasks.map(({ after }) => after)))) -
            rateOf(mark(sideOf(tasks.map(({ before }) => before)))),
        ),
      );
    expect(rise((side) => side)).toBeGreaterThan(0.1);
    expect(Math.abs(rise(markExtraRuns))).toBeLessThan(0.03);
  });

  it('counts every run of a task that is proven to have fallen', () => {
    const side = sideOf([
      [true, true],
      [true, true, false, false],
    ]);
    expect([rateOf(markExtraRuns(side)), rateOf(markExtraRuns(side, new Set(['t1'])))]).toEqual([1, 0.75]);
  });

  it('is not thrown by a task that has no run', () => {
    expect(rateOf(markExtraRuns(sideOf([[], [true, false]])))).toBe(0.5);
  });
});
