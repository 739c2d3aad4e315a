import type { Api, RunOptions, RunOutcome } from '../../api/contract';
import { grade } from '../../core/evals/grade';
import { lastMergeOf } from '../../core/evals/routes';
import { LoopfoldError } from '../../core/problem';
import { summarise } from '../../core/trace/summary';
import { digest } from '../digest';
import { estimateJob } from '../evals/estimate';
import { planJob } from '../evals/job';
import { firstMatch } from '../evals/patterns';
import { commandsOfRunner } from '../runners/runner';
import { ServerPool } from '../tools/server-pool';
import { trustOf } from '../tools/trust';
import { describeEvaluation } from '../views/evaluation';
import type { Workspace } from '../workspace/workspace';
import { masked } from './masked';
import { type MethodContext, refuseWhileRunning, standingsFor, viewWithFigures } from './open-project';

type RunMethods = Pick<
  Api,
  'listServers' | 'trustServers' | 'estimateRun' | 'run' | 'cancelRun' | 'getEvaluation' | 'getRun'
>;

export async function withPool<Result>(
  workspace: Workspace,
  signal: AbortSignal,
  work: (pool: ServerPool) => Result | Promise<Result>,
): Promise<Result> {
  const pool = new ServerPool(workspace, signal);
  try {
    return await work(pool);
  } finally {
    await pool.close();
  }
}

export function runMethods({ current, refreshed, events }: MethodContext): RunMethods {
  async function run(workspace: Workspace, options: RunOptions, controller: AbortController): Promise<RunOutcome> {
    // The SDK is loaded only by those who run something.
    const { runJob } = await import('../evals/run-job');
    try {
      return masked(
        workspace,
        await withPool(workspace, controller.signal, (pool) =>
          runJob(planJob(workspace, options, pool), pool, controller, events),
        ),
      );
    } catch (error) {
      if (error instanceof LoopfoldError || !controller.signal.aborted) throw error;
      throw new LoopfoldError({
        code: 'cancelled',
        message: 'Cancelled before any run began.',
        nextStep: 'Start it again when you are ready.',
      });
    }
  }

  return {
    async listServers() {
      const { workspace } = current();
      const commands = commandsOfRunner(workspace.user.runnerFor(workspace.dir), workspace, workspace.variants);
      return trustOf(workspace, workspace.variants, { commands });
    },
    async trustServers(servers) {
      current().workspace.record.update(({ trusted }) => {
        for (const { fingerprint, disposable, readOnlyTools, trusted: isTrusted } of servers) {
          if (isTrusted) trusted[fingerprint] = { disposable, readOnlyTools };
          else delete trusted[fingerprint];
        }
      });
      events.changed();
    },
    async estimateRun(options) {
      const { workspace } = refreshed();
      return withPool(workspace, new AbortController().signal, (pool) =>
        estimateJob(planJob(workspace, options, pool)),
      );
    },
    async run(options) {
      const project = refreshed();
      refuseWhileRunning(project);
      const controller = new AbortController();
      const outcome = run(project.workspace, options, controller).finally(() => {
        project.running = null;
        events.changed();
      });
      project.running = { controller, ended: outcome.catch(() => {}) };
      return outcome;
    },
    async cancelRun() {
      const { running } = current();
      running?.controller.abort();
      await running?.ended;
    },
    async getEvaluation(id) {
      const { workspace } = current();
      const variant = workspace.variant(id);
      return masked(
        workspace,
        viewWithFigures(workspace, workspace.newest, (standings) =>
          describeEvaluation(standings.board, standings.of(variant)),
        ),
      );
    },
    async getRun(id) {
      const { workspace } = current();
      const stored = workspace.store.run(id);
      if (!stored)
        throw new LoopfoldError({
          code: 'unknown-run',
          message: `There is no run ${id}.`,
          nextStep: 'Choose a run in Evals.',
        });
      const { board } = standingsFor(workspace, workspace.newest);
      const task = board.tasks.find((candidate) => board.taskKey(candidate) === stored.key.task);
      // A run serves any variant with its setup, whichever it was made for.
      const fitting = workspace.variants.filter((candidate) => board.setupKey(candidate) === stored.key.setup);
      const variant =
        [...fitting, ...workspace.variants].find((candidate) => candidate.id === stored.origin.variant) ??
        fitting[0] ??
        workspace.newest;
      const summary = summarise(stored.events);
      const checks =
        grade(task?.checks ?? {}, summary, {
          lastMerge: lastMergeOf(workspace.newest),
          variant,
          firstMatch,
          judgmentOf: (rubric) => workspace.store.judgment(id, digest(rubric)),
        }) ?? [];
      return masked(workspace, {
        id,
        taskId: task?.id ?? stored.origin.taskId,
        variant: variant.id,
        source: stored.origin.source,
        passed: checks.every(({ ok }) => ok),
        checks,
        latencyMs: summary.latencyMs,
        costUsd: summary.costUsd,
        trace: { startedAt: stored.at, events: stored.events },
      });
    },
  };
}
