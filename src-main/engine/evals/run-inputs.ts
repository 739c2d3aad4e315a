import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { looksLikeTasks } from '../../core/evals/formats/task-file';
import { inputsOf, type Task } from '../../core/evals/task';
import { pathsNamedBy, programFiles } from '../../core/export/local-files';
import { memoize } from '../../core/memoize';
import { callableAgents, canCall, canUse, mainHolder } from '../../core/project/access';
import { citationsIn } from '../../core/project/citations';
import { isDefinitionPath } from '../../core/project/definition-paths';
import { isPrivatePath } from '../../core/project/private-paths';
import { READ_TOOLS } from '../../core/project/tool-names';
import { type FileTree, isWithin, type TreeFile } from '../../core/project/tree';
import type { McpServer, Project } from '../../core/project/types';
import { digest, digestBytes } from '../digest';
import { MEBIBYTE } from '../workspace/read-text';
import { DiskFile } from '../workspace/scan';

const LARGEST_HASHED = 64 * MEBIBYTE;
const PUBLISHED_PROGRAM = /(^|[\\/])(npx|uvx|bunx|pipx|docker|podman)(\.\w+)?$/;

function digestOnDisk(absolute: string): string | null {
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (!stats?.isFile()) return null;
  return stats.size > LARGEST_HASHED ? `${stats.size} ${stats.mtimeMs}` : digestBytes(readFileSync(absolute));
}

/** By content, so that a file counts as the same after Apply, in a clone and at a git ref. */
const digestOfFile = memoize((file: TreeFile): string | null => {
  if (file.text !== undefined) return digestBytes(file.text);
  return file instanceof DiskFile && /larger|UTF-8/.test(file.unreadable ?? '') ? digestOnDisk(file.absolute) : null;
});

export function digestOfFiles(files: Iterable<[string, TreeFile]>): string {
  return digest([...files].map(([path, file]) => `${path} ${digestOfFile(file)}`).sort());
}

/** The files that a run's tools can read: not private ones, and not the tasks with their answers. */
export function visibleFiles(tree: FileTree, taskFiles: readonly string[]): Map<string, TreeFile> {
  const isHidden = (path: string, file: TreeFile): boolean =>
    isPrivatePath(path) ||
    taskFiles.includes(path) ||
    (file.ignored && path.endsWith('.json')) ||
    looksLikeTasks(path, () => file.text);
  return new Map([...tree.files].filter(([path, file]) => !isHidden(path, file)));
}

export function readsFiles(project: Project): boolean {
  const agents = [project.mainAgent, ...callableAgents(project).values()];
  const reads = agents.some((agent) => [...READ_TOOLS, 'Edit'].some((tool) => canUse(project, agent, tool)));
  return reads || canCall(project, mainHolder(project), 'general-purpose');
}

/** A server's entry, its local program, and the data files that the program names. */
export function serverDigest(dir: string, project: Project, server: McpServer, taskFiles: readonly string[]): string {
  const { tree } = project;
  const { command = '', args = [] } = server.entry;
  const named = pathsNamedBy(server);
  const program = programFiles(project, named);
  const data = program.flatMap((path) => {
    const text = /\.([cm]?[jt]s|py|sh|rb)$/.test(path) ? (tree.files.get(path)?.text ?? '') : '';
    return text.length > MEBIBYTE / 4 ? [] : citationsIn(tree, path, text).map((cited) => cited.path);
  });
  // A git-ignored build, or a program elsewhere on the machine, is in no tree.
  const words = [
    ...named.filter((path) => !tree.files.has(path)),
    ...args.filter((arg) => /^(\/|[A-Z]:\\).*\.\w+$/.test(arg)),
  ];
  const outside = words.flatMap((word) => {
    const own = digestOnDisk(resolve(dir, word));
    const folder = resolve(dir, word, '..');
    const siblings =
      own && folder !== dir && folder.startsWith(dir)
        ? readdirSync(folder).filter((name) => /\.([cm]?js|py)$/.test(name))
        : [];
    return own ? [own, ...siblings.map((name) => digestOnDisk(join(folder, name)))] : [];
  });
  // `npm run serve` or `python -m shop` could run any of the project's code.
  const isOpaque = command !== '' && program.length + outside.length === 0 && !PUBLISHED_PROGRAM.test(command);
  const sources = new Set([...program, ...data]);
  const isSource = (path: string): boolean =>
    !isDefinitionPath(path) &&
    (sources.has(path) || (isOpaque && !path.endsWith('.md')) || named.some((folder) => isWithin(path, folder)));
  return digest([
    server.entry,
    digestOfFiles([...visibleFiles(tree, taskFiles)].filter(([path]) => isSource(path))),
    outside,
  ]);
}

/** All of a variant that the loop reads, apart from its servers. */
export function definitionsDigest(project: Project, taskFiles: readonly string[]): string {
  const definitions = [...project.agents, ...project.skills].map(({ path, callName, fields, body }) => [
    path,
    callName,
    fields,
    body,
  ]);
  const files = readsFiles(project) ? digestOfFiles(visibleFiles(project.tree, taskFiles)) : null;
  return digest([definitions, project.memory, project.mainAgent?.path, project.permissions.deny, files]);
}

/** By task id. Checks and ids are left out, so editing them costs nothing. Tasks with equal inputs still get their own runs. */
export function taskDigests(tasks: readonly Task[]): Map<string, string> {
  const seen = new Map<string, number>();
  return new Map(
    tasks.map((task) => {
      const inputs = inputsDigest(task);
      seen.set(inputs, (seen.get(inputs) ?? 0) + 1);
      return [task.id, `${inputs}-${seen.get(inputs)}`];
    }),
  );
}

const inputsDigest = memoize((task: Task): string => digest(inputsOf(task)));
