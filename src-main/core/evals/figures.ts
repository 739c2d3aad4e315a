import type { Variant } from '../changes/plan';
import { sum, sumKnown } from '../collections';
import type { RunSummary } from '../trace/summary';
import type { CheckResult } from './grade';

export interface ScoredRun {
  id: number;
  /** ISO time. */
  at: string;
  summary: RunSummary;
  checks: CheckResult[];
  passed: boolean;
  /** A check asked for it because of how earlier runs ended, so it counts for no rate. */
  isExtra?: boolean;
}

/** One variant's runs, oldest first, and its errors, by task id. */
export interface SideRuns {
  variant: Variant;
  runs: Map<string, ScoredRun[]>;
  errors: Map<string, string[]>;
}

/** Each task counts alike, however many runs it had. Null is unknown, never zero. */
export interface Figures {
  runs: number;
  passRate: number;
  /** The median run, without rate-limit waits. */
  latencyMs: number;
  /** The mean run. */
  costUsd: number | null;
}

export type RunsByTask = readonly (readonly ScoredRun[])[];

/** A check gives doubtful tasks more runs, so pooling runs would let those tasks outvote the rest. */
export function taskMean(tasks: RunsByTask, valueOf: (run: ScoredRun) => number | null): number | null {
  const means = tasks
    .filter((runs) => runs.length > 0)
    .map((runs) => {
      const total = sumKnown(runs.map(valueOf));
      return total === null ? null : total / runs.length;
    });
  const total = sumKnown(means);
  return total === null || means.length === 0 ? null : total / means.length;
}

/**
 * A check runs a task on until it looks fine, and leaves alone one that failed before the change. Rates over all
 * runs would flatter every change, so they use the first runs that every task has. A task that `fell` is proven, and
 * keeps all its runs.
 */
export function markExtraRuns(side: SideRuns, fell: ReadonlySet<string> = new Set()): SideRuns {
  const depth = [...side.runs.values()].reduce((least, { length }) => Math.min(least, length || least), Infinity);
  const marked = (runs: ScoredRun[]): ScoredRun[] =>
    runs.map((run, index) => (index < depth ? run : { ...run, isExtra: true }));
  return { ...side, runs: new Map([...side.runs].map(([id, runs]) => [id, fell.has(id) ? runs : marked(runs)])) };
}

/** The runs that rates are taken from. A node that only extra runs reached has nothing else to go by. */
export function ratedRuns(tasks: RunsByTask): RunsByTask {
  const rated = tasks.map((runs) => runs.filter(({ isExtra }) => !isExtra)).filter(({ length }) => length > 0);
  return rated.length > 0 ? rated : tasks;
}

export function latencyQuantile(tasks: RunsByTask, fraction: number): number {
  const weighted = tasks
    .flatMap((runs) => runs.map(({ summary }) => ({ latencyMs: summary.latencyMs, weight: 1 / runs.length })))
    .sort((first, second) => first.latencyMs - second.latencyMs);
  let remaining = fraction * sum(weighted.map(({ weight }) => weight));
  return weighted.find(({ weight }) => (remaining -= weight) <= 1e-9)?.latencyMs ?? 0;
}

/** Null where there is no run. */
export function figuresOf(tasks: RunsByTask): Figures | null {
  const passRate = taskMean(ratedRuns(tasks), ({ passed }) => Number(passed));
  if (passRate === null) return null;
  return {
    runs: sum(tasks.map(({ length }) => length)),
    passRate,
    latencyMs: latencyQuantile(tasks, 0.5),
    costUsd: taskMean(tasks, ({ summary }) => summary.costUsd),
  };
}

export function countPasses(runs: readonly ScoredRun[]): number {
  return runs.filter(({ passed }) => passed).length;
}
