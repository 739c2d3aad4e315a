import { meanPassRate, passRateInterval, quantile, sum, tally, type Tally } from './statistics';

const ONE_SIDED_95 = 1.645;

interface Pair {
  before: Tally;
  after: Tally;
}

/** The passes that the after side lacks, had the task's passes been dealt to both sides at random. */
function shortfall({ before, after }: Pair): { passes: number; variance: number } {
  const runs = before.runs + after.runs;
  const rate = (before.passes + after.passes) / runs;
  return {
    passes: after.runs * rate - after.passes,
    variance: (before.runs * after.runs * rate * (1 - rate)) / (runs - 1),
  };
}

/**
 * The Cochran–Mantel–Haenszel test, which pairs each task with itself: how many standard errors the after side lies
 * below the before side. The task that fell most is left out, so that one break is not mistaken for a broad drop.
 */
export function broadDropScore(tasks: readonly Pair[]): number {
  const shortfalls = tasks
    .filter(({ before, after }) => before.runs > 0 && after.runs > 0)
    .map(shortfall)
    .sort((left, right) => right.passes - left.passes)
    .slice(1);
  const variance = sum(shortfalls.map((task) => task.variance));
  return variance === 0 ? 0 : sum(shortfalls.map((task) => task.passes)) / Math.sqrt(variance);
}

/** Doubtful tasks run on until they look fine, which flatters them, so no task counts more runs than is typical. */
function typicalRuns(side: readonly (readonly boolean[])[]): Tally[] {
  const counts = side.map((outcomes) => outcomes.length);
  const depth = Math.ceil(quantile(counts, 0.5) ?? 0);
  return side.map((outcomes) => tally(outcomes.slice(0, depth)));
}

/** Newcombe's one-sided 95% upper limit for the drop in mean pass rate. */
export function dropRuledOut(tasks: readonly Record<keyof Pair, readonly boolean[]>[]): number | null {
  const [before, after] = (['before', 'after'] as const).map((side) => {
    const tallies = typicalRuns(tasks.map((task) => task[side]));
    const rate = meanPassRate(tallies);
    const interval = passRateInterval(tallies, ONE_SIDED_95);
    return rate === null || interval === null ? null : { rate, low: interval[0], high: interval[1] };
  });
  if (!before || !after) return null;
  const margin = Math.hypot(before.high - before.rate, after.rate - after.low);
  return Math.max(0, before.rate - after.rate + margin);
}
