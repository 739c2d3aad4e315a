import type { FixtureApi, RecordedFixtures } from '../../api/fixture-contract';
import { unique } from '../../core/collections';
import { withTasks } from '../../core/evals/formats/task-edits';
import { fixturesFrom, toolsWithoutFixture } from '../../core/loop/recorded-fixtures';
import { LoopfoldError } from '../../core/problem';
import { listNames } from '../../core/text';
import { Scoreboard } from '../evals/scoreboard';
import { OWN_TASK_PATHS } from '../workspace/task-files';
import { type MethodContext, refuseWhileRunning } from './open-project';

export function fixtureMethods({ refreshed, events }: MethodContext): FixtureApi {
  return {
    async recordFixtures({ tasks: wanted, model, save } = {}) {
      const project = refreshed();
      const { taskFiles, store, newest, variants } = project.workspace;
      const suite = taskFiles.suite(newest.project);
      const ids = suite.map(({ task }) => task.id);
      const unknown = wanted?.find((id) => !ids.includes(id));
      if (unknown !== undefined)
        throw new LoopfoldError({
          code: 'unknown-task',
          message: `There is no task "${unknown}".`,
          nextStep: `Choose from ${listNames(ids, 20)}.`,
        });
      const board = new Scoreboard(project.workspace, suite, { model });
      const stored = unique(variants.map((variant) => board.setupKey(variant))).map((setup) => board.storedRuns(setup));
      const entries = suite.filter(({ task }) => wanted?.includes(task.id) ?? true);
      const recorded = entries.map(({ task, file }): RecordedFixtures => {
        const runs = stored
          .flatMap((byTask) => byTask.get(board.taskKey(task)) ?? [])
          .sort((first, second) => second.id - first.id);
        const traces = runs.map(({ id }) => store.run(id)?.events ?? []);
        return {
          taskId: task.id,
          runs: runs.length,
          fixtures: fixturesFrom(traces),
          missing: toolsWithoutFixture(traces),
          canSave: OWN_TASK_PATHS.includes(file),
        };
      });
      if (!save) return recorded;
      refuseWhileRunning(project);
      for (const path of OWN_TASK_PATHS) {
        const edited = entries.flatMap(({ task, file }, index) => {
          const { fixtures = [] } = recorded[index] ?? {};
          return file === path && fixtures.length > 0 ? { ...task, fixtures: [...task.fixtures, ...fixtures] } : [];
        });
        if (edited.length > 0)
          taskFiles.rewrite(path, (text) =>
            edited.reduce((sofar, task) => withTasks(sofar, [task], task.id), text ?? ''),
          );
      }
      events.changed();
      return recorded;
    },
  };
}
