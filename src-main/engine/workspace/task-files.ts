import { writeFileSync } from 'atomically';
import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { TaskEntry } from '../../api/contract';
import { readTasks, refuseRepeatedIds } from '../../core/evals/formats/task-file';
import type { SkillHome } from '../../core/evals/formats/skill-evals';
import type { Task } from '../../core/evals/task';
import { folderOf } from '../../core/project/tree';
import type { Project } from '../../core/project/types';
import { textIfPresent } from '../stored-json';
import { withLock } from './lock';
import { readText } from './read-text';
import { STATE_FOLDER } from './state-folder';

export const TASKS_PATH = `${STATE_FOLDER}/tasks.yaml`;
/** Tasks made from traffic wait here, out of git, until the user has reviewed and shared them. */
export const PRIVATE_TASKS_PATH = `${STATE_FOLDER}/private-tasks.yaml`;
export const OWN_TASK_PATHS = [TASKS_PATH, PRIVATE_TASKS_PATH];
const KIT_PATHS = [`${STATE_FOLDER}/golden.jsonl`, 'golden.jsonl', 'evals/golden.jsonl'];
const SKILL_SET = /^(.*)\/evals\/(evals|[^/]*trigger[^/]*)\.json$/;

/** Where a project's tasks are kept: the shared end-to-end set, and each skill's own. */
export class TaskFiles {
  private readonly dir: string;
  private readonly parsed = new Map<string, { text: string; entries: TaskEntry[] }>();

  constructor(dir: string) {
    this.dir = dir;
  }

  /** The tasks of one file where it is given, and otherwise all that the project has. */
  suite(project: Project, tasksFile?: string): TaskEntry[] {
    if (tasksFile !== undefined) {
      const file = relative(this.dir, resolve(tasksFile)).replaceAll(sep, '/');
      return this.entriesOf(file.startsWith('../') ? resolve(tasksFile) : file, readText(resolve(tasksFile)));
    }
    const shared = [...OWN_TASK_PATHS, ...KIT_PATHS].filter((path) => existsSync(join(this.dir, path)));
    const skillFolders = new Map(project.skills.map((skill) => [folderOf(skill.path), skill.callName]));
    const own = [...project.tree.files].flatMap(([path, file]) => {
      const folder = (path.endsWith('.json') && SKILL_SET.exec(path)?.[1]) || '';
      const name = skillFolders.get(folder);
      return name && folder ? this.entriesOf(path, file.text ?? readText(join(this.dir, path)), { name, folder }) : [];
    });
    const entries = shared.map((path) => this.entriesOf(path, readText(join(this.dir, path))));
    // A kit task that was imported and edited lives on in the shared set.
    const imported = new Set(shared[0] === TASKS_PATH ? entries[0]?.map(({ task }) => task.id) : []);
    const all = [...entries.flat(), ...own].filter(({ task, file }) => file === TASKS_PATH || !imported.has(task.id));
    refuseRepeatedIds(all);
    return all;
  }

  textOf(path: string): string | null {
    return textIfPresent(join(this.dir, path));
  }

  /** For one of Loopfold's own task files. The new text is read back first, so that a fault never reaches the disk. */
  rewrite(path: string, edit: (text: string | null) => string): void {
    withLock(this.dir, () => {
      const old = this.textOf(path);
      if (old !== null) readTasks(old, path);
      const text = edit(old);
      readTasks(text, path);
      writeFileSync(join(this.dir, path), text);
    });
  }

  rewritePrivate(edit: (text: string | null) => string): void {
    this.rewrite(PRIVATE_TASKS_PATH, edit);
  }

  /** The same text gives the same objects, by which grades are cached. */
  private entriesOf(file: string, text: string, skill?: SkillHome): TaskEntry[] {
    const known = this.parsed.get(file);
    if (known?.text === text) return known.entries;
    const entries = readTasks(text, file, skill).map((task: Task) => ({ task, file, skill: skill?.name ?? null }));
    this.parsed.set(file, { text, entries });
    return entries;
  }
}
