import type { Sides, Tally } from './statistics';

/** The rule never asks for more than this many runs of one task on one side. Stored runs beyond it still count. */
const MOST_RUNS = 100;

const GROWTH_PER_ROUND = 0.5;

export const NO_RUNS: Sides<number> = { before: 0, after: 0 };

export function countRuns(runs: Sides<number>): number {
  return runs.before + runs.after;
}

export function runsToReach(made: Sides<Tally>, target: Sides<number>): Sides<number> {
  return { before: Math.max(0, target.before - made.before.runs), after: Math.max(0, target.after - made.after.runs) };
}

export function withinLimit(made: Sides<Tally>, runs: Sides<number>): Sides<number> {
  const room = runsToReach(made, { before: MOST_RUNS, after: MOST_RUNS });
  return { before: Math.min(runs.before, room.before), after: Math.min(runs.after, room.after) };
}

/** Batches grow with the runs made, which keeps the rounds few. A side at the limit yields its share to the other. */
export function nextBatch({ before, after }: Sides<Tally>, beforeShare: number): Sides<number> {
  // A long stored baseline says nothing about how long this check has been going.
  const made = Math.min(before.runs, after.runs) + after.runs;
  const size = Math.max(2, Math.round(GROWTH_PER_ROUND * Math.min(made, 2 * MOST_RUNS)));
  if (before.runs >= MOST_RUNS) return { before: 0, after: size };
  if (after.runs >= MOST_RUNS) return { before: size, after: 0 };
  const onBefore = Math.round(size * beforeShare);
  return { before: onBefore, after: size - onBefore };
}
