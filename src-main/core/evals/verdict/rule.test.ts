import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { measure } from '../../../../bench/verdict/measure';
import { loopfold } from '../../../../bench/verdict/rules';
import { ALL_FLAKY, BROAD, REFERENCE, seededRandom, UNTOUCHED } from '../../../../bench/verdict/suites';
import { assess, type TaskOutcomes } from './rule';

/** '3/4' is three passes, then one failure. */
function outcomes(score: string) {
  const [passes, runs] = score.split('/').map(Number);
  return Array.from({ length: runs }, (_, index) => index < passes);
}

function task(id: string, before: string, after: string, flags: Partial<TaskOutcomes> = {}): TaskOutcomes {
  return { id, priority: false, neverBreak: false, before: outcomes(before), after: outcomes(after), ...flags };
}

const many = (count: number, before: string, after: string) =>
  Array.from({ length: count }, (_, index) => task(`task-${index}`, before, after));

const play = (...rates: [before: number, after: number][]) =>
  loopfold(
    rates.map(([before, after]) => ({ before, after, touched: true })),
    0,
    seededRandom(1),
  );

describe('spending runs', () => {
  it('starts every task on both sides, priority tasks first and deepest', () => {
    const { verdict, wanted } = assess([task('other', '0/0', '0/0'), task('guard', '0/0', '0/0', { priority: true })]);
    expect(verdict).toBe('unclear');
    expect(wanted).toEqual([
      { id: 'guard', before: 2, after: 4 },
      { id: 'other', before: 2, after: 2 },
    ]);
  });

  it('does not rerun a long stored baseline', () => {
    expect(assess([task('stored', '4900/5000', '1/2')]).wanted).toEqual([{ id: 'stored', before: 0, after: 2 }]);
  });

  it('makes other tasks wait for one that is probably broken', () => {
    const { wanted } = assess([...many(19, '2/2', '2/2'), task('suspect', '5/5', '1/4')]);
    expect(wanted.map((runs) => runs.id)).toEqual(['suspect']);
  });

  it('proves a total break in a suite of one within a dozen runs', () => {
    const { verdict, runs } = play([1, 0]);
    expect(verdict).toBe('worse');
    expect(runs).toBeLessThanOrEqual(12);
  });

  it('spends only the first round on a task that always fails', () => {
    expect(play([1, 1], [0, 0])).toMatchObject({ verdict: 'holds', runs: play([1, 1]).runs + 6 });
  });

  it('estimates the cost of a harmless check to within a fifth', () => {
    const unrun = many(20, '0/0', '0/0').map((each, index) => ({ ...each, priority: index < 6 }));
    const { runs } = measure(loopfold, { ...REFERENCE, damage: (suite) => suite }, 50, 501);
    expect(Math.abs(assess(unrun).runsToSettle / runs - 1)).toBeLessThan(0.2);
  });
});

describe('the verdict', () => {
  it.each([1, 3, 5, 200])('holds on ten clean repeats of %i tasks', (count) => {
    expect(assess(many(count, '10/10', '10/10'))).toMatchObject({ verdict: 'holds', wanted: [], runsToSettle: 0 });
  });

  it('rules out a smaller drop with more runs', () => {
    expect(assess(many(1, '10/10', '10/10')).rulesOutDrop).toBeCloseTo(0.278, 2);
    expect(assess(many(20, '10/10', '10/10')).rulesOutDrop).toBeCloseTo(0.019, 2);
  });

  it('never holds without tasks, or while a task lacks a side', () => {
    expect(assess([]).verdict).toBe('unclear');
    const { verdict, tasks } = assess([task('new', '0/0', '10/10'), ...many(3, '10/10', '10/10')]);
    expect([verdict, tasks[0]]).toEqual(['unclear', { id: 'new', finding: 'unrun', chance: null }]);
  });

  it('doubts only the task that failed one run of two', () => {
    const { verdict, tasks, wanted } = assess([
      ...many(10, '2/2', '2/2'),
      task('slipped', '2/2', '1/2'),
      task('fixed', '0/2', '2/2'),
    ]);
    expect([verdict, wanted[0].id]).toEqual(['unclear', 'slipped']);
    expect(tasks.filter(({ finding }) => finding !== 'same')).toEqual([
      { id: 'slipped', finding: 'unclear', chance: expect.closeTo(1 / 2) },
      { id: 'fixed', finding: 'better', chance: expect.closeTo(1 / 6) },
    ]);
  });

  it('does not let a rising total hide a task that fell', () => {
    const assessment = assess([task('fell', '10/10', '2/10'), ...many(9, '2/10', '10/10')]);
    expect(assessment).toMatchObject({ verdict: 'worse', cause: 'task-fell', wanted: [] });
    expect(assessment.tasks[0].finding).toBe('worse');
  });

  it('catches a drop too small to show in any one task', () => {
    expect(assess(many(20, '10/10', '9/10'))).toMatchObject({ verdict: 'worse', cause: 'broad-drop' });
  });

  it('counts the first failure of a never-break task, unless the baseline is flaky or barely run', () => {
    const causeWith = (before: string) => assess([task('rule', before, '3/4', { neverBreak: true })]).cause;
    expect(['2/2', '1/1', '9/10'].map(causeWith)).toEqual(['rule-broken', null, null]);
  });

  it('runs the baseline further after a breach that could be chance, and not after a proven one', () => {
    const wantedFor = (before: string, after: string) =>
      assess([task('rule', before, after, { neverBreak: true })]).wanted;
    expect(wantedFor('4/4', '3/4')).toEqual([{ id: 'rule', before: 4, after: 0 }]);
    expect([wantedFor('60/60', '3/4'), wantedFor('4/4', '0/4')]).toEqual([[], []]);
  });

  it.each([
    [0.98, 0.98, 0, 0.06],
    [0.9, 0.9, 0, 0.03],
    [1, 0.5, 0.98, 1],
  ])('calls a never-break task that goes from %d to %d worse in %d to %d of checks', (before, after, least, most) => {
    const random = seededRandom(7);
    const verdicts = Array.from({ length: 2000 }, () => {
      const runs = { id: 'rule', priority: true, neverBreak: true, before: [] as boolean[], after: [] as boolean[] };
      for (;;) {
        const { verdict, wanted } = assess([runs]);
        if (wanted.length === 0) return verdict;
        runs.before.push(...Array.from({ length: wanted[0].before }, () => random() < before));
        runs.after.push(...Array.from({ length: wanted[0].after }, () => random() < after));
      }
    });
    const share = verdicts.filter((verdict) => verdict === 'worse').length / verdicts.length;
    expect(share).toBeGreaterThanOrEqual(least);
    expect(share).toBeLessThanOrEqual(most);
  });

  it('wants runs exactly when it is unclear, short of the limit on runs', async () => {
    const side = fc.array(fc.boolean(), { maxLength: 12 });
    const suites = fc.array(
      fc.record({ priority: fc.boolean(), neverBreak: fc.boolean(), before: side, after: side }),
      { minLength: 1 },
    );
    const property = fc.property(suites, (suite) => {
      const { verdict, cause, wanted, runsToSettle } = assess(
        suite.map((each, index) => ({ ...each, id: String(index) })),
      );
      expect(cause === 'rule-broken' || wanted.length > 0 === (verdict === 'unclear')).toBe(true);
      expect(runsToSettle).toBeGreaterThanOrEqual(wanted.reduce((total, runs) => total + runs.before + runs.after, 0));
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('on simulated suites', () => {
  it('catches 95% of breaks with 5% false alarms in 200 runs', () => {
    const { caught, falseAlarms, holds, runs } = measure(loopfold, REFERENCE, 200, 502);
    expect(caught).toBeGreaterThanOrEqual(0.95);
    expect(falseAlarms).toBeLessThanOrEqual(0.05);
    expect(holds).toBeGreaterThanOrEqual(0.85);
    expect(runs).toBeLessThanOrEqual(200);
  });

  // These samples are small, so each bound leaves room for their noise.
  it('catches most breaks in untouched tasks', () => {
    expect(measure(loopfold, UNTOUCHED, 150, 503).caught).toBeGreaterThan(0.85);
  });

  it('catches most broad drops', () => {
    expect(measure(loopfold, BROAD, 80, 504).caught).toBeGreaterThan(0.65);
  });

  it('keeps false alarms rare when every task is flaky', () => {
    expect(measure(loopfold, ALL_FLAKY, 150, 505).falseAlarms).toBeLessThan(0.08);
  });
});
