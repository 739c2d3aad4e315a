import type { Verdict } from '../../src-main/core/evals/verdict/rule';
import { sum } from '../../src-main/core/collections';
import { mean } from '../../src-main/core/evals/verdict/statistics';
import type { Check, Rule } from './rules';
import { drawSuite, seededRandom, type Shape } from './suites';

/** Shares are from 0 to 1. `caught` is of broken changes, `falseAlarms` and `holds` of harmless ones, the rest of both. */
export interface Measurement {
  caught: number;
  falseAlarms: number;
  holds: number;
  unclear: number;
  runs: number;
  rounds: number;
  /** The mean drop that holds ruled out, among harmless changes. */
  rulesOut: number | null;
  /** Broken changes that were called holds and whose true drop was said to be ruled out. */
  overclaimed: number;
}

function share(checks: readonly Check[], verdict: Verdict): number {
  return checks.filter((check) => check.verdict === verdict).length / checks.length;
}

/** Plays a rule against `suites` broken changes and as many harmless ones. */
export function measure(rule: Rule, shape: Shape, suites: number, seed: number): Measurement {
  const random = seededRandom(seed);
  const harmless = Array.from({ length: suites }, () => rule(drawSuite(shape, random), shape.storedRuns, random));
  const broken = Array.from({ length: suites }, () => {
    const suite = shape.damage(drawSuite(shape, random));
    const trueDrop = sum(suite.map((task) => task.before - task.after)) / suite.length;
    return { ...rule(suite, shape.storedRuns, random), trueDrop };
  });
  const all = [...harmless, ...broken];
  return {
    caught: share(broken, 'worse'),
    falseAlarms: share(harmless, 'worse'),
    holds: share(harmless, 'holds'),
    unclear: share(all, 'unclear'),
    runs: sum(all.map((check) => check.runs)) / all.length,
    rounds: sum(all.map((check) => check.rounds)) / all.length,
    rulesOut: mean(harmless.flatMap((check) => check.rulesOutDrop ?? [])),
    overclaimed: broken.filter((check) => (check.rulesOutDrop ?? 1) < check.trueDrop).length / suites,
  };
}
