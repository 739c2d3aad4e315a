import type { RunOptions, WeakenedTask } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { unique } from '../../core/collections';
import type { Task } from '../../core/evals/task';
import { modelOf, priceOf } from '../../core/loop/pricing';
import { LoopfoldError } from '../../core/problem';
import { callableAgents } from '../../core/project/access';
import { textField } from '../../core/project/frontmatter';
import { NO_KEY, requireKey } from '../models/endpoint';
import { commandsOfRunner, obstacleTo } from '../runners/runner';
import type { ServerPool } from '../tools/server-pool';
import type { TrustScope } from '../tools/trust';
import { chainFromRef } from '../workspace/git-ref';
import { TASKS_PATH } from '../workspace/task-files';
import type { Workspace } from '../workspace/workspace';
import { Scoreboard } from './scoreboard';
import { Standings } from './standings';
import { weakenedSince } from './weakened-tasks';

const DEFAULT_REPEATS = 3;

/** An eval or a check with every choice made. */
export interface Job {
  options: RunOptions;
  board: Scoreboard;
  /** Null for an eval. */
  before: Variant | null;
  after: Variant;
  /** Since the git ref that a check is made against. */
  weakenedTasks: WeakenedTask[];
  concurrency: number;
  maxCostUsd: number;
}

function refuse(code: string, message: string, nextStep: string, file?: string): never {
  throw new LoopfoldError({ code, message, nextStep, file });
}

export function repeatsOf({ options }: Job, task: Task): number {
  return options.repeats ?? task.repeats ?? DEFAULT_REPEATS;
}

export function variantsOf({ before, after }: Job): Variant[] {
  return before ? [before, after] : [after];
}

export function trustScopeOf(job: Job): TrustScope {
  const { tasks, runner, workspace } = job.board;
  return { tasks, commands: commandsOfRunner(runner, workspace, variantsOf(job)) };
}

export function unpricedModels(job: Job): string[] {
  const models = variantsOf(job).flatMap((variant) => {
    const { project } = variant;
    const { tasks, settings } = job.board;
    const main = job.board.modelOf(variant);
    const named = [
      ...[...callableAgents(project).values()].map(({ model }) => model),
      ...project.skills.map(({ fields }) => textField(fields.model)),
      ...tasks.map(({ user }) => user?.model),
      settings.verifier?.model,
    ];
    return [main, ...unique(named).map((model) => modelOf({ model: model ?? null }, main))];
  });
  return unique(models).filter((model) => !priceOf(model, job.board.prices));
}

function sidesOf(
  board: Scoreboard,
  variant: Variant,
  { against }: RunOptions,
  pool: ServerPool,
): Pick<Job, 'before' | 'after'> {
  const { workspace } = board;
  if (against !== undefined && !workspace.variants.some(({ id }) => id === against))
    return chainFromRef(workspace, against, variant, pool.scratch());
  const before = against === undefined ? new Standings(board).referenceOf(variant) : workspace.variant(against);
  if (before && workspace.variants.indexOf(before) < workspace.variants.indexOf(variant))
    return { before, after: variant };
  if (against !== undefined)
    refuse(
      'bad-reference',
      `${against} does not come before ${variant.id} in the plan.`,
      'Check against an earlier variant or a git ref.',
    );
  return refuse(
    'nothing-to-check',
    'There is no change to check.',
    'Fold or merge a subagent first, or check the folder against a git ref with --against.',
  );
}

/** Resolves the options, and refuses a job that could not run. It starts nothing. */
export function planJob(workspace: Workspace, options: RunOptions, pool: ServerPool): Job {
  const variant = workspace.variant(options.variant);
  if (variant.problem)
    throw new LoopfoldError({
      ...variant.problem,
      message: `${variant.title} no longer fits the project. ${variant.problem.message}`,
      nextStep: `Remove ${variant.id} from the plan, or restore what it needs.`,
    });
  const board = new Scoreboard(workspace, workspace.taskFiles.suite(variant.project, options.tasksFile), options);
  if (!board.endpoint.demo) requireKey(board.endpoint);
  if (board.tasks.length === 0) {
    refuse(
      'no-tasks',
      'There are no tasks to run.',
      `Add some in the window, write them in ${TASKS_PATH}, or give a file with --tasks.`,
      options.tasksFile,
    );
  }
  const judged = board.endpoint.demo && board.tasks.find(({ checks }) => checks.judge?.length);
  if (judged)
    refuse(
      NO_KEY.code,
      `The task "${judged.id}" needs a judge, which the scripted demo model cannot be.`,
      NO_KEY.nextStep,
    );
  const settings = workspace.user.view();
  const sides = options.mode === 'check' ? sidesOf(board, variant, options, pool) : { before: null, after: variant };
  for (const side of [sides.after, sides.before ?? sides.after]) {
    const obstacle = obstacleTo(board.runner, workspace, side);
    if (obstacle) throw new LoopfoldError(obstacle);
  }
  return {
    // Evidence follows the runner that was used, whichever is chosen later.
    options: { ...options, runner: board.runner },
    board,
    ...sides,
    weakenedTasks: sides.before ? weakenedSince(board, sides.before, options, pool.scratch.bind(pool)) : [],
    // Nobody pays for the scripted model, and nothing limits its rate.
    concurrency:
      options.concurrency ?? (board.endpoint.demo && board.runner === 'built-in' ? 24 : settings.concurrency),
    maxCostUsd: options.maxCostUsd ?? (board.endpoint.demo ? Number.MAX_SAFE_INTEGER : settings.maxCostUsd),
  };
}
