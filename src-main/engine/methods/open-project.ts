import type { ApiEvents, RunOptions } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { LoopfoldError, type Problem, toProblem } from '../../core/problem';
import { Scoreboard } from '../evals/scoreboard';
import { Standings } from '../evals/standings';
import type { UserSettings } from '../settings/user-settings';
import type { PlanEditor } from '../workspace/plan-editor';
import type { Workspace } from '../workspace/workspace';

export interface OpenProject {
  workspace: Workspace;
  editor: PlanEditor;
  /** The eval or check in progress. */
  running: { controller: AbortController; ended: Promise<unknown> } | null;
  /** Other long work, to be ended when the project closes. */
  closers: Set<() => Promise<unknown>>;
  /** Why the files could not be caught up with. The last good state is shown meanwhile. */
  refreshProblem: Problem | null;
}

/** What each group of methods works with. */
export interface MethodContext {
  events: ApiEvents;
  user: UserSettings;
  /** As last read. */
  current: () => OpenProject;
  /** Caught up with the disk, for anything that writes or pays. */
  refreshed: () => OpenProject;
}

export function refuseWhileRunning({ running }: OpenProject): void {
  if (running)
    throw new LoopfoldError({
      code: 'busy',
      message: 'An eval or check is still running.',
      nextStep: 'Wait for it, or cancel it.',
    });
}

export function standingsFor(
  workspace: Workspace,
  variant: Variant,
  options: Pick<RunOptions, 'tasksFile' | 'model' | 'runner'> = {},
): Standings {
  return new Standings(
    new Scoreboard(workspace, workspace.taskFiles.suite(variant.project, options.tasksFile), options),
  );
}

/** Broken tasks or a damaged store cost the figures, and leave the graph and the plan usable. */
export function viewWithFigures<View>(
  workspace: Workspace,
  variant: Variant,
  describe: (standings: Standings, problems: Problem[]) => View,
): View {
  try {
    return describe(standingsFor(workspace, variant), []);
  } catch (error) {
    if (!(error instanceof LoopfoldError)) throw error;
    const isStoreFault = error.problem.code.startsWith('store-');
    const suite = isStoreFault ? workspace.taskFiles.suite(variant.project) : [];
    return workspace.store.asIfEmpty(() =>
      describe(new Standings(new Scoreboard(workspace, suite)), [toProblem(error)]),
    );
  }
}
