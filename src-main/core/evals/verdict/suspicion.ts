import { sum } from '../../collections';
import { type Tally } from './statistics';

/** How far a break lowers a task's pass rate. Larger drops show sooner; smaller ones are caught less often. */
const BREAK_SIZE = 0.48;

/** One way a task might be, with its share of belief before any run. */
interface Candidate {
  before: number;
  after: number;
  logWeight: number;
}

/** Belief about pass rates: most tasks in a suite nearly always pass, and the rest could be anywhere. */
const RATES: [rate: number, weight: number][] = [
  [0.99, 30],
  [0.96, 20],
  [0.9, 10],
  [0.8, 8],
  [0.7, 6],
  [0.6, 5],
  [0.5, 4],
  [0.4, 4],
  [0.25, 4],
  [0.1, 4],
  [0.02, 5],
];

function candidates(drop: number, weigh: (rate: number) => number): Candidate[] {
  const possible = RATES.filter(([rate]) => rate > drop);
  const total = sum(possible.map(([rate, weight]) => weight * weigh(rate)));
  return possible.map(([rate, weight]) => ({
    before: rate,
    after: rate - drop,
    logWeight: Math.log((weight * weigh(rate)) / total),
  }));
}

const UNCHANGED = candidates(0, () => 1);
// A break matters most in a task that used to be reliable.
const BROKEN = candidates(BREAK_SIZE, (rate) => rate ** 4);

function logLikelihood(rate: number, { passes, runs }: Tally): number {
  return passes * Math.log(rate) + (runs - passes) * Math.log(1 - rate);
}

/** How well a set of candidates explains the runs, and the pass rates it then expects. */
function fit(options: readonly Candidate[], before: Tally, after: Tally): Candidate {
  const logWeights = options.map(
    (option) => option.logWeight + logLikelihood(option.before, before) + logLikelihood(option.after, after),
  );
  const peak = Math.max(...logWeights);
  const weights = logWeights.map((logWeight) => Math.exp(logWeight - peak));
  const total = sum(weights);
  const expected = (side: 'before' | 'after'): number =>
    sum(options.map((option, index) => option[side] * weights[index]!)) / total;
  return { before: expected('before'), after: expected('after'), logWeight: peak + Math.log(total) };
}

/** How much one run tells two pass rates apart; the arcsine puts all rates on one scale of noise. */
function separation(rate: number, other: number): number {
  return Math.abs(Math.asin(Math.sqrt(rate)) - Math.asin(Math.sqrt(other)));
}

export interface Suspicion {
  /** The Bayes factor for "this task broke" over "nothing changed". */
  odds: number;
  /** The share of further runs best spent on the before side, where the two accounts disagree about it. */
  beforeShare: number;
}

function weighUp(before: Tally, after: Tally): Suspicion {
  const unchanged = fit(UNCHANGED, before, after);
  const broken = fit(BROKEN, before, after);
  const fromBefore = separation(unchanged.before, broken.before);
  const fromAfter = separation(unchanged.after, broken.after);
  return {
    odds: Math.exp(broken.logWeight - unchanged.logWeight),
    beforeShare: fromBefore / (fromBefore + fromAfter),
  };
}

/** Most tasks share a handful of tallies, and each is assessed again every round. */
const known = new Map<string, Suspicion>();

/** Decides where runs go and when a task is cleared. A worse verdict never rests on these beliefs. */
export function suspect(before: Tally, after: Tally): Suspicion {
  const key = `${before.passes}/${before.runs} ${after.passes}/${after.runs}`;
  const suspicion = known.get(key) ?? weighUp(before, after);
  known.set(key, suspicion);
  return suspicion;
}
