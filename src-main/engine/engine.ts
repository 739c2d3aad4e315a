import type { Api, ApiEvents, ProjectView } from '../api/contract';
import { compareResults } from '../core/evals/compare-results';
import { firstMetric, readResults } from '../core/evals/formats/results-file';
import { LoopfoldError, toProblem } from '../core/problem';
import { exportMethods } from './methods/export-methods';
import type { MethodContext, OpenProject } from './methods/open-project';
import { planMethods } from './methods/plan-methods';
import { runMethods } from './methods/run-methods';
import { auditMethods } from './methods/audit-methods';
import { libraryMethods } from './methods/library-methods';
import { modelMethods } from './methods/model-methods';
import { playgroundMethods } from './methods/playground-methods';
import { readingMethods } from './methods/reading-methods';
import { trafficMethods } from './methods/traffic-methods';
import { traceMethods } from './methods/trace-methods';
import { canvasMethods } from './methods/canvas-methods';
import { fixtureMethods } from './methods/fixture-methods';
import { taskMethods } from './methods/task-methods';
import { type Keychain, UserSettings } from './settings/user-settings';
import { PlanEditor } from './workspace/plan-editor';
import { MEBIBYTE, readText } from './workspace/read-text';
import { copySample, copySdkSample } from './workspace/sample';
import { Workspace } from './workspace/workspace';

export interface EngineOptions {
  events: ApiEvents;
  resourcesDir: string;
  env: NodeJS.ProcessEnv;
  /** For a host that stays open: follow outside edits, and remember the folder among the recent ones. */
  watch?: boolean;
  keychain?: Keychain;
}

export type Engine = Api & {
  /** A host with a keychain awaits this before its first call. */
  unlockKey(this: void): Promise<void>;
  close(this: void): Promise<void>;
};

export function createEngine({ events, resourcesDir, env, watch, keychain }: EngineOptions): Engine {
  const user = new UserSettings(env, keychain);
  let open: OpenProject | null = null;
  let stopWatching: (() => Promise<void>) | undefined;

  const context: MethodContext = {
    events,
    user,
    current() {
      if (open) return open;
      throw new LoopfoldError({
        code: 'no-project',
        message: 'No project is open.',
        nextStep: 'Open a folder, or try the sample.',
      });
    },
    refreshed() {
      const project = context.current();
      project.workspace.refresh();
      project.refreshProblem = null;
      return project;
    },
  };
  const plan = planMethods(context);

  function catchUp(): void {
    try {
      context.refreshed();
    } catch (error) {
      if (open) open.refreshProblem = toProblem(error);
    }
    events.changed();
  }

  async function closeProject(): Promise<void> {
    const [closing, stop] = [open, stopWatching];
    [open, stopWatching] = [null, undefined];
    closing?.running?.controller.abort();
    await Promise.all([closing?.running?.ended, stop?.(), ...[...(closing?.closers ?? [])].map((close) => close())]);
    closing?.workspace.store.close();
  }

  async function loadProject(dir: string): Promise<void> {
    const workspace = new Workspace(dir, user, resourcesDir);
    await closeProject();
    open = { workspace, editor: new PlanEditor(workspace), running: null, closers: new Set(), refreshProblem: null };
    if (!watch) return;
    user.remember(workspace.dir);
    const { watchProject } = await import('./workspace/watch');
    stopWatching = watchProject(workspace.dir, workspace.baseline.project.tree, catchUp);
  }

  async function openProject(dir: string): Promise<ProjectView> {
    await loadProject(dir);
    return plan.getProject();
  }

  return {
    ...plan,
    ...runMethods(context),
    ...taskMethods(context),
    ...exportMethods(context),
    ...auditMethods(context),
    ...libraryMethods(context),
    ...modelMethods(context),
    ...playgroundMethods(context),
    ...readingMethods(context),
    ...trafficMethods(context),
    ...traceMethods(context),
    ...canvasMethods(context),
    ...fixtureMethods(context),
    getSettings: async () => user.view(),
    async updateSettings(update) {
      await user.update(update);
      events.changed();
      return user.view();
    },
    loadProject,
    openProject,
    async openSample({ reset = false, sdk = false } = {}) {
      await closeProject();
      return openProject(sdk ? copySdkSample(resourcesDir, user.home) : copySample(resourcesDir, user.home, reset));
    },
    async compareResults(before, after, chosenMetric) {
      const [earlier, later] = [before, after].map((file) => readText(file, 400 * MEBIBYTE)) as [string, string];
      const metric = chosenMetric ?? firstMetric(earlier, before);
      return compareResults(readResults(earlier, before, metric), readResults(later, after, metric));
    },
    closeProject,
    unlockKey: () => user.unlockKey(),
    close: closeProject,
  };
}
