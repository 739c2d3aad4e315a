import { chanceOfDrop } from '../../src-main/core/evals/verdict/exact-test';
import { assess, type Verdict } from '../../src-main/core/evals/verdict/rule';
import { sum } from '../../src-main/core/collections';
import { tally, type Tally } from '../../src-main/core/evals/verdict/statistics';
import type { Random, SimulatedTask } from './suites';

export interface Check {
  verdict: Verdict;
  /** New runs, on both sides. */
  runs: number;
  rounds: number;
  rulesOutDrop: number | null;
}

export type Rule = (suite: SimulatedTask[], storedRuns: number, random: Random) => Check;

function run(rate: number, repeats: number, random: Random): boolean[] {
  return Array.from({ length: repeats }, () => random() < rate);
}

/** The product's rule, driven as the engine drives it, with no budget. */
export const loopfold: Rule = (suite, storedRuns, random) => {
  const tasks = suite.map((rates, index) => ({
    id: String(index),
    priority: rates.touched,
    neverBreak: false,
    before: run(rates.before, storedRuns, random),
    after: [] as boolean[],
    rates,
  }));
  for (let rounds = 0, runs = 0; ; rounds++) {
    const { verdict, wanted, rulesOutDrop } = assess(tasks);
    if (wanted.length === 0) return { verdict, runs, rounds, rulesOutDrop };
    for (const { id, before, after } of wanted) {
      const task = tasks[Number(id)]!;
      task.before.push(...run(task.rates.before, before, random));
      task.after.push(...run(task.rates.after, after, random));
      runs += before + after;
    }
  }
};

function fixedRepeats(repeats: number, isWorse: (tasks: { before: Tally; after: Tally }[]) => boolean): Rule {
  return (suite, storedRuns, random) => {
    const tasks = suite.map((rates) => ({
      before: tally(run(rates.before, repeats, random)),
      after: tally(run(rates.after, repeats, random)),
    }));
    const runs = suite.length * (repeats + Math.max(0, repeats - storedRuns));
    return { verdict: isWorse(tasks) ? 'worse' : 'holds', runs, rounds: 1, rulesOutDrop: null };
  };
}

export const lowerTotal = fixedRepeats(
  2,
  (tasks) => sum(tasks.map(({ before, after }) => after.passes - before.passes)) < 0,
);

export const exactTest = fixedRepeats(24, (tasks) =>
  tasks.some(({ before, after }) => chanceOfDrop(before, after) < 0.015),
);
