import type { RunRow, TraceApi } from '../../api/trace-contract';
import { unique } from '../../core/collections';
import type { RunSummary } from '../../core/trace/summary';
import type { RunStore } from '../store/run-store';
import { withWorker } from '../workers/store-worker';
import type { Workspace } from '../workspace/workspace';
import { standingsFor, type MethodContext } from './open-project';

/** Each listed run is graded, so a large store is reached by searching it. */
const MOST_RUNS = 5000;

function describeRuns(workspace: Workspace, runs: ReturnType<RunStore['allRuns']>): RunRow[] {
  const { board } = standingsFor(workspace, workspace.newest);
  const tasks = new Map(board.tasks.map((task) => [board.taskKey(task), task]));
  const variants = Map.groupBy(workspace.variants, (variant) => board.setupKey(variant));
  const summaries = workspace.store.summariesOf(runs.map(({ id }) => id));
  return runs.map((run) => {
    const { id, at, origin } = run;
    const summary = summaries.get(id) as RunSummary;
    const task = tasks.get(run.task);
    const fitting = variants.get(run.setup) ?? [];
    const gradedAs =
      workspace.variants.find((variant) => variant.id === origin.variant) ?? fitting[0] ?? workspace.newest;
    const isStale = !task || fitting.length === 0 || Boolean(run.retired);
    return {
      id,
      at,
      taskId: task?.id ?? origin.taskId,
      variants: isStale ? [origin.variant] : fitting.map((variant) => variant.id),
      isStale,
      source: origin.source,
      passed: (task && board.score(gradedAs, task, run, summary)?.passed) ?? null,
      errors: summary.toolCalls.filter(({ isError }) => isError).length + Number(summary.stop !== null),
      latencyMs: summary.latencyMs,
      costUsd: summary.costUsd,
      uses: unique(summary.hops.map(([, to]) => to)),
    };
  });
}

export function traceMethods({ current }: MethodContext): TraceApi {
  return {
    async listRuns(typed = '') {
      const { workspace } = current();
      const text = typed.trim();
      let runs = workspace.store.allRuns();
      if (text && runs.length > 0) {
        const { ids } = await withWorker(workspace.dir, (run) => run('searchRuns', { text, limit: Infinity }));
        const found = new Set(ids);
        runs = runs.filter(
          ({ id, origin }) => found.has(id) || origin.taskId.toLowerCase().includes(text.toLowerCase()),
        );
      }
      return { total: runs.length, runs: describeRuns(workspace, runs.slice(0, MOST_RUNS)) };
    },
  };
}
