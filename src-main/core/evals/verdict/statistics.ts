import { sum } from '../../collections';

/** The scored runs of one task on one side. */
export interface Tally {
  passes: number;
  runs: number;
}

export interface Sides<Value> {
  before: Value;
  after: Value;
}

const TWO_SIDED_95 = 1.96;

export function tally(outcomes: readonly boolean[]): Tally {
  let passes = 0;
  for (const passed of outcomes) if (passed) passes++;
  return { passes, runs: outcomes.length };
}

export function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : sum(values) / values.length;
}

/** Interpolates between neighbouring values, so that the 0.5 quantile is the usual median. */
export function quantile(values: readonly number[], fraction: number): number | null {
  const sorted = values.toSorted((left, right) => left - right);
  const position = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  if (below === undefined || above === undefined) return null;
  return below + (above - below) * (position % 1);
}

/** pass^k: the chance that `repeats` runs of a task all pass, averaged over the tasks with that many runs. */
export function passHatK(tasks: readonly Tally[], repeats: number): number | null {
  const allPass = ({ passes, runs }: Tally): number => {
    let chance = 1;
    for (let drawn = 0; drawn < repeats; drawn++) chance *= Math.max(0, passes - drawn) / (runs - drawn);
    return chance;
  };
  return mean(tasks.filter((task) => task.runs >= repeats).map(allPass));
}

/**
 * A 95% Wilson interval for the unweighted mean of the tasks' pass rates. It covers the noise of rerunning these tasks,
 * not the choice of tasks, and errs wide when their rates differ.
 */
export function passRateInterval(tasks: readonly Tally[]): [number, number] | null {
  const scored = tasks.filter((task) => task.runs > 0);
  const rate = meanPassRate(scored);
  if (rate === null) return null;
  // The size of one plain sample whose mean would be as noisy as this mean of means.
  const effectiveRuns = scored.length ** 2 / sum(scored.map((task) => 1 / task.runs));
  const pull = TWO_SIDED_95 ** 2 / effectiveRuns;
  const centre = (rate + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * rate * (1 - rate) + pull ** 2 / 4) / (1 + pull);
  return [rate === 0 ? 0 : centre - margin, rate === 1 ? 1 : centre + margin];
}

export function meanPassRate(tasks: readonly Tally[]): number | null {
  return passHatK(tasks, 1);
}
