import { setMaxListeners } from 'node:events';
import type { ApiEvents, RunnerName, RunOutcome } from '../../api/contract';
import { sum } from '../../core/collections';
import { type Finding, judgeComparison } from '../../core/evals/comparison';
import type { SideRuns } from '../../core/evals/figures';
import type { Task } from '../../core/evals/task';
import { LoopfoldError } from '../../core/problem';
import { ModelClient } from '../models/model-client';
import { SpendCap } from '../models/spend-cap';
import { startBuiltInRunner } from '../runners/built-in';
import type { SessionRecord } from '../store/run-store';
import type { ServerPool } from '../tools/server-pool';
import { requireTrust } from '../tools/trust';
import { describeEvaluation } from '../views/evaluation';
import { Attempts, type Side } from './attempts';
import { vetCheckNames } from './check-names';
import { type Job, repeatsOf, trustScopeOf, unpricedModels, variantsOf } from './job';
import { Progress } from './progress';
import { changesDigest } from './scoreboard';
import { SAME_SETUP } from './standings';
import { gateOnTasks } from './weakened-tasks';

interface Work {
  job: Job;
  attempts: Attempts;
  progress: Progress;
  record: SessionRecord;
}

interface Result {
  before: SideRuns | null;
  after: SideRuns;
  finding: Finding | null;
}

async function evaluate({ job, attempts }: Work, side: Side): Promise<Result> {
  const { tasks } = job.board;
  const stored = attempts.runsOf(side).runs;
  await attempts.make(
    tasks.map((task) => ({ side, task, count: repeatsOf(job, task) - (stored.get(task.id)?.length ?? 0) })),
  );
  const { runs, ...rest } = attempts.runsOf(side);
  const asked = new Map(tasks.map((task) => [task.id, runs.get(task.id)?.slice(0, repeatsOf(job, task)) ?? []]));
  return { before: null, after: { ...rest, runs: asked }, finding: null };
}

/** The tasks that a worse verdict rests on. */
function culpritsOf(tasks: Task[], { assessment }: Finding): Task[] {
  const fallen = new Set(assessment.tasks.filter(({ finding }) => finding === 'worse').map(({ id }) => id));
  return assessment.cause === 'broad-drop' ? tasks : tasks.filter(({ id }) => fallen.has(id));
}

async function check(
  { job, attempts, progress, record }: Work,
  earlier: Side,
  later: Side,
  confirmed: string[],
): Promise<Result> {
  const { tasks } = job.board;
  const byId = new Map(tasks.map((task) => [task.id, task]));
  for (;;) {
    const [before, after] = [attempts.runsOf(earlier), attempts.runsOf(later)];
    if (earlier.setup === later.setup) return { before, after, finding: SAME_SETUP };
    const finding = judgeComparison({ tasks, before, after });
    if (finding.verdict === 'worse' && finding.assessment.wanted.length === 0) {
      // The service may have drifted since reused runs were made. A broken rule needs no second showing.
      const isReused = ({ id }: Task): boolean =>
        [before, after].some(({ runs }) => runs.get(id)?.some((run) => run.id <= attempts.lastReused));
      const culprits = culpritsOf(tasks, finding);
      const doubted =
        finding.assessment.cause === 'rule-broken'
          ? []
          : culprits.filter((task) => isReused(task) && !confirmed.includes(job.board.taskKey(task)));
      if (doubted.length === 0) {
        record.confirmed = culprits.map((task) => job.board.taskKey(task));
        return { before, after, finding };
      }
      attempts.renew(doubted);
      continue;
    }
    const wanted = finding.assessment.wanted.flatMap(({ id, ...counts }) => [
      { side: earlier, task: byId.get(id) as Task, count: counts.before },
      { side: later, task: byId.get(id) as Task, count: counts.after },
    ]);
    progress.expected = Math.max(0, finding.assessment.runsToSettle - sum(wanted.map(({ count }) => count)));
    if (!attempts.canGoOn || (await attempts.make(wanted)) === 0) return { before, after, finding };
  }
}

/** Otherwise one model's runs would be stored and shown under the name of another. */
async function requireOffered(client: ModelClient, model: string): Promise<void> {
  const answerer = await client.answererOf(model);
  if (answerer === model) return;
  throw new LoopfoldError({
    code: 'other-model',
    message: `The endpoint serves only ${answerer}, and not ${model}.`,
    nextStep: `Pass --model ${answerer}, or choose that model in Settings.`,
  });
}

/** The other runners are loaded only by those who use them. */
const RUNNER_STARTERS: Record<RunnerName, () => Promise<typeof startBuiltInRunner>> = {
  'built-in': async () => startBuiltInRunner,
  'claude-code': async () => (await import('../runners/claude-code/runner')).startClaudeCodeRunner,
  command: async () => (await import('../runners/command/runner')).startCommandRunner,
};

/** Runs an eval or a check to its end. Aborting `controller` without an error cancels it and keeps what finished. */
export async function runJob(
  job: Job,
  pool: ServerPool,
  controller: AbortController,
  events: ApiEvents,
): Promise<RunOutcome> {
  const { board, options, after } = job;
  const { store } = board.workspace;
  requireTrust(board.workspace, variantsOf(job), trustScopeOf(job));
  setMaxListeners(0, controller.signal);
  const cap = new SpendCap(job.maxCostUsd, options.maxTokens ?? Infinity, board.prices);
  if (!board.endpoint.demo) cap.requirePrices(unpricedModels(job));
  const startRunner = await RUNNER_STARTERS[board.runner]();
  const client = new ModelClient(board.endpoint, cap, controller.signal);
  await requireOffered(client, board.modelOf(after));
  const progress = new Progress(events, { variant: after.id, mode: options.mode }, () =>
    board.endpoint.demo ? 0 : cap.spentUsd,
  );
  try {
    const sides: Side[] = [];
    for (const variant of variantsOf(job)) {
      const runner = await startRunner(board, variant, pool, client);
      sides.push({ variant, runner, setup: board.setupKey(variant) });
    }
    const nameNotices = vetCheckNames(job);
    const [first, second] = sides as [Side, Side?];
    const keys = sides.map(({ variant, setup }) => ({ changes: changesDigest(variant), setup }));
    const previous = store
      .sessions()
      .find((session) => session.sides.map(({ setup }) => setup).join() === keys.map(({ setup }) => setup).join());
    const record: SessionRecord = {
      at: new Date().toISOString(),
      source: board.sourceOf(after),
      spentUsd: 0,
      options,
      sides: keys,
    };
    const recordId = store.saveSession(record);
    for (const { setup } of sides) store.clearErrors(setup);

    const attempts = new Attempts(job, client, progress, controller);
    if (options.fresh) attempts.renew(board.tasks);
    const work = { job, attempts, progress, record };
    let result: Result;
    try {
      await attempts.judgeStored(sides);
      result = second ? await check(work, first, second, previous?.confirmed ?? []) : await evaluate(work, first);
    } finally {
      record.stopped = controller.signal.aborted ? 'cancelled' : attempts.stopped;
      record.source = board.sourceOf(after);
      store.saveSession({ ...record, spentUsd: cap.spentUsd }, recordId);
    }
    if (controller.signal.reason instanceof LoopfoldError) throw controller.signal.reason;
    const { stopped, source } = record;
    const standing = {
      ...result,
      finding: result.finding && gateOnTasks(result.finding, job.weakenedTasks, options),
      isSameSetup: first.setup === second?.setup,
      stale: false,
      source,
      checkedAt: result.finding && record.at,
      stopped,
    };
    return {
      variant: after.id,
      source,
      newRuns: progress.done,
      spentUsd: cap.spentUsd,
      stopped,
      spentTokens: cap.chargedTokens,
      notices: [...cap.notices, ...pool.warnings, ...nameNotices],
      weakenedTasks: job.weakenedTasks,
      evaluation: describeEvaluation(board, standing),
    };
  } finally {
    progress.stop();
  }
}
