import { sum } from '../../collections';
import { meanPassRate, passRateInterval, quantile, tally, type Sides, type Tally } from './statistics';

type Pair = Sides<Tally>;
type Outcomes = Sides<readonly boolean[]>;

/** The score that proves a broad drop: 0.8% by chance at one look, which leaves room for several. */
const PROVEN_SCORE = 2.4;

export interface BroadDrop {
  finding: 'worse' | 'unclear' | 'same';
  /** The runs that every task should reach on each side for the next look; 0 when none is needed. */
  nextDepth: number;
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
function broadDropScore(tasks: readonly Pair[]): number {
  const shortfalls = tasks
    .map(shortfall)
    .sort((left, right) => right.passes - left.passes)
    .slice(1);
  const variance = sum(shortfalls.map((task) => task.variance));
  return variance === 0 ? 0 : sum(shortfalls.map((task) => task.passes)) / Math.sqrt(variance);
}

/** Each task's first runs, up to the given quantile of the tasks' run counts on that side. */
function firstRuns(tasks: readonly Outcomes[], fraction: number): Pair[] {
  const depthOf = (side: keyof Outcomes): number =>
    Math.ceil(
      quantile(
        tasks.map((task) => task[side].length),
        fraction,
      ) ?? 0,
    );
  const beforeDepth = depthOf('before');
  const afterDepth = depthOf('after');
  return tasks.map(({ before, after }) => ({
    before: tally(before.slice(0, beforeDepth)),
    after: tally(after.slice(0, afterDepth)),
  }));
}

export function assessBroadDrop(tasks: readonly Outcomes[]): BroadDrop {
  const paired = tasks.filter(({ before, after }) => before.length > 0 && after.length > 0);
  // Extra runs go to tasks that looked bad, which tilts the score, so proof uses only the runs that every task has.
  const commonScore = broadDropScore(firstRuns(paired, 0));
  if (commonScore >= PROVEN_SCORE) return { finding: 'worse', nextDepth: 0 };

  const hint = broadDropScore(firstRuns(paired, 1));
  const depth = Math.min(...paired.map(({ before, after }) => Math.min(before.length, after.length)));
  // A real drop's score grows with the runs, so a hint has to grow too to earn more of them.
  const worthPursuing = Math.min(2, 0.7 + 0.08 * depth);
  if (hint < worthPursuing) return { finding: 'same', nextDepth: 0 };
  return { finding: 'unclear', nextDepth: Math.max(depth + 2, Math.ceil(1.5 * depth)) };
}

/** The top of Newcombe's 95% interval for the drop in mean pass rate: two-sided, to leave room for early stopping. */
export function dropRuledOut(tasks: readonly Outcomes[]): number | null {
  // Doubtful tasks run on until they look fine, which flatters them, so only the runs that every task has count.
  const common = firstRuns(tasks, 0);
  const [before, after] = (['before', 'after'] as const).map((side) => {
    const tallies = common.map((task) => task[side]);
    const rate = meanPassRate(tallies);
    const interval = passRateInterval(tallies);
    return rate === null || interval === null ? null : { rate, low: interval[0], high: interval[1] };
  });
  if (!before || !after) return null;
  const margin = Math.hypot(before.high - before.rate, after.rate - after.low);
  return Math.max(0, before.rate - after.rate + margin);
}
