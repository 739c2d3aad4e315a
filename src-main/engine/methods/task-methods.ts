import { resolve } from 'node:path';
import type { Api, TaskEntry } from '../../api/contract';
import { usageOf } from '../../core/audit/usage';
import { coverageGaps, guardedNodes, reachOf } from '../../core/evals/coverage';
import { Drafter, draftFromExamples } from '../../core/evals/drafts';
import { badTask, parseTask } from '../../core/evals/formats/reading';
import { withoutTask, withTasks } from '../../core/evals/formats/task-edits';
import { readTasks, refuseRepeatedIds } from '../../core/evals/formats/task-file';
import type { Task } from '../../core/evals/task';
import { LoopfoldError } from '../../core/problem';
import { callableAgents } from '../../core/project/access';
import { readTrafficFacts } from '../traffic/facts';
import { draftWithModel, estimateDrafting } from '../models/assistance';
import { boundaryViews } from '../views/variant-view';
import { boundaryLine } from '../workspace/plan-editor';
import { readText } from '../workspace/read-text';
import { OWN_TASK_PATHS, PRIVATE_TASKS_PATH, TASKS_PATH } from '../workspace/task-files';
import type { Workspace } from '../workspace/workspace';
import { type MethodContext, standingsFor, viewWithFigures } from './open-project';

type TaskMethods = Pick<
  Api,
  | 'getTasks'
  | 'saveTasks'
  | 'deleteTask'
  | 'shareTask'
  | 'readTaskFile'
  | 'draftGuardTask'
  | 'estimateDraftTasks'
  | 'draftTasks'
>;

const MOST_CHAINS = 20;

function tasksOf({ taskFiles, newest }: Workspace): Task[] {
  return taskFiles.suite(newest.project).map(({ task }) => task);
}

/** The project's own subagents that ran together in more than one conversation. */
function busyChains(workspace: Workspace): string[][] {
  const agents = callableAgents(workspace.baseline.project);
  const { chains } = usageOf(readTrafficFacts(workspace), (name) => (agents.has(name) ? name : null));
  return chains
    .filter(({ conversations }) => conversations > 1)
    .slice(0, MOST_CHAINS)
    .map((chain) => chain.agents);
}

function isPrivate({ taskFiles, newest }: Workspace, id: string | undefined): boolean {
  return taskFiles.suite(newest.project).some(({ task, file }) => task.id === id && file === PRIVATE_TASKS_PATH);
}

function ownEntry({ taskFiles, newest }: Workspace, id: string): TaskEntry {
  const entry = taskFiles.suite(newest.project).find(({ task }) => task.id === id);
  if (entry && OWN_TASK_PATHS.includes(entry.file)) return entry;
  throw new LoopfoldError({
    code: 'not-a-shared-task',
    message: entry
      ? 'This task is in one of the project’s own files, which Loopfold leaves untouched.'
      : `There is no task "${id}".`,
    file: entry?.file,
    nextStep: entry ? 'Change it there, or edit that file in the plan.' : 'Choose another.',
  });
}

export function taskMethods({ current, refreshed, events }: MethodContext): TaskMethods {
  return {
    async getTasks() {
      const { workspace } = current();
      const { newest, variants, taskFiles } = workspace;
      return viewWithFigures(workspace, newest, (standings, [problem = null]) => {
        const { tasks } = standings.board;
        const gaps = problem
          ? []
          : coverageGaps(
              newest,
              tasks,
              variants.map((variant) => standings.of(variant).after),
              busyChains(workspace),
            );
        // A runaway pattern must stay in reach of the editor that can mend it.
        const isReadable = !problem || tasks.length > 0 || problem.code === 'runaway-pattern';
        return { tasks: isReadable ? taskFiles.suite(newest.project) : [], gaps, problem };
      });
    },
    async saveTasks(tasks, replacing) {
      const { taskFiles, newest } = current().workspace;
      const entries = taskFiles.suite(newest.project);
      const file = isPrivate(current().workspace, replacing) ? PRIVATE_TASKS_PATH : TASKS_PATH;
      const checked = tasks.map((task) => parseTask(task, { file }));
      const staying = entries.filter((entry) => entry.task.id !== replacing && OWN_TASK_PATHS.includes(entry.file));
      refuseRepeatedIds([...staying, ...checked.map((task) => ({ task, file }))]);
      taskFiles.rewrite(file, (text) => withTasks(text, checked, replacing));
      events.changed();
    },
    async deleteTask(id) {
      const { workspace } = current();
      workspace.taskFiles.rewrite(ownEntry(workspace, id).file, (text) => withoutTask(text, id));
      events.changed();
    },
    async shareTask(id) {
      const { workspace } = current();
      const { task, file } = ownEntry(workspace, id);
      if (file === TASKS_PATH) return;
      // In this order a failure between the two steps loses nothing, since the shared copy hides the private one.
      workspace.taskFiles.rewrite(TASKS_PATH, (text) => withTasks(text, [task]));
      workspace.taskFiles.rewritePrivate((text) => withoutTask(text, id));
      events.changed();
    },
    async readTaskFile(path) {
      const file = resolve(path);
      const tasks = readTasks(readText(file), file);
      return tasks.length > 0
        ? tasks
        : badTask({ file }, 'This file holds no tasks.', 'Save it again, or choose another.');
    },
    async draftGuardTask(id, lineId, turns) {
      const { workspace } = current();
      const variant = workspace.variant(id);
      const line = boundaryLine(variant, lineId);
      const standings = standingsFor(workspace, workspace.newest);
      const { tasks } = standings.board;
      const seenIn = boundaryViews(standings, variant).find((view) => view.id === lineId)?.seen?.taskId;
      const reaching = [
        ...reachOf(
          variant,
          tasks,
          workspace.variants.map((other) => standings.of(other).after),
        ),
      ].find(([, reached]) => guardedNodes(variant, line).some((node) => reached.has(node)));
      if (turns) return { ...new Drafter(tasks).guard(line), turns };
      // A guard is saved with the shared tasks, so it cannot start from one that is still private.
      const from = [tasks.find((task) => task.id === seenIn), reaching?.[0]].find(
        (task) => task && !isPrivate(workspace, task.id),
      );
      return new Drafter(tasks).guard(line, from);
    },
    estimateDraftTasks: async () => estimateDrafting(current().workspace, tasksOf(current().workspace)),
    async draftTasks(using) {
      const { workspace } = refreshed();
      if (using === 'model') return draftWithModel(workspace, tasksOf(workspace)).finally(() => events.changed());
      return draftFromExamples(workspace.newest, tasksOf(workspace));
    },
  };
}
