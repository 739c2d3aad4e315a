import { closeSync, existsSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { LoopfoldError } from '../../core/problem';
import type { StoreFile } from '../store/store-file';

const TRAFFIC_FILE = /(?<!\.meta)\.(jsonl?|ndjson)$/i;
const PASSED_OVER = new Set(['.git', '.loopfold', 'node_modules', 'tool-results']);
const SUBAGENT_FILE = /^agent-(.+)\.jsonl$/i;
const MOST_FILES = 200_000;
const FILES_BETWEEN_BREATHS = 1000;

export interface SourceFile {
  path: string;
  size: number;
  modifiedAt: number;
}

/** Files that are read together, such as a session and its subagents. */
export type Source = SourceFile[];

/** `isLeftOut` marks a file that turned out to be another project's. */
export function stampOf({ size, modifiedAt }: SourceFile, isLeftOut = false): string {
  return `${size} ${modifiedAt}${isLeftOut ? ' left out' : ''}`;
}

export function subagentIdOf(path: string): string | undefined {
  return SUBAGENT_FILE.exec(basename(path))?.[1];
}

/** Says whether a file is as it was when it was imported or, for an offer, left out. */
export function importedFiles(store: StoreFile, isOffer: boolean): (file: SourceFile) => boolean {
  const [stamps = {}] = store.selectJson<Record<string, string>>(
    'SELECT json_group_object(path, stamp) AS json FROM sources',
  );
  return (file) => stamps[file.path] === stampOf(file) || (isOffer && stamps[file.path] === stampOf(file, true));
}

async function pathsUnder(root: string): Promise<string[]> {
  const [folders, paths] = [[root], [] as string[]];
  for (const folder of folders) {
    // Claude Code deletes old sessions at any moment. Links to folders are not followed, so none can form a cycle.
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? [] : Promise.reject(error),
    );
    for (const entry of entries) {
      if (entry.isDirectory() && !PASSED_OVER.has(entry.name)) folders.push(join(folder, entry.name));
      else if (TRAFFIC_FILE.test(entry.name)) paths.push(join(folder, entry.name));
    }
    if (paths.length + folders.length > MOST_FILES) {
      const message = `The folder holds more than ${MOST_FILES.toLocaleString('en')} files and folders to look through.`;
      throw new LoopfoldError({
        code: 'too-many-files',
        message,
        file: root,
        nextStep: 'Import its subfolders one at a time.',
      });
    }
  }
  return paths.sort();
}

async function describe(paths: Iterable<string>): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const path of paths) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && stats.size > 0)
      files.push({ path, size: stats.size, modifiedAt: Math.floor(stats.mtimeMs) });
    if (files.length % FILES_BETWEEN_BREATHS === 0) await breathe();
  }
  return files;
}

/** Goes by names and sizes, and opens no file. */
export async function filesUnder(folder: string): Promise<SourceFile[]> {
  return describe(await pathsUnder(folder));
}

/** The session that a file's first rows name. */
function sessionNamedIn(path: string): string | undefined {
  try {
    const [descriptor, head] = [openSync(path, 'r'), Buffer.allocUnsafe(16 * 1024)];
    try {
      return /"sessionId": ?"([^"]+)"/.exec(head.toString('latin1', 0, readSync(descriptor, head)))?.[1];
    } finally {
      closeSync(descriptor);
    }
  } catch {
    // The import reports a file that it cannot read.
    return undefined;
  }
}

/** The path of a file's session, less its extension. Where a file has been renamed, its rows still find their session by id. */
function sessionOf(path: string): string {
  const [, session] = /^(.+?)[/\\]subagents[/\\](?:[^/\\]+[/\\])*agent-[^/\\]+$/.exec(path) ?? [];
  if (session) return session;
  const named = subagentIdOf(path) && sessionNamedIn(path);
  return named ? join(dirname(path), named) : path.replace(TRAFFIC_FILE, '');
}

/** A session's subagents, which lie in its folder or, in old versions, beside it. */
async function companionsOf(
  path: string,
  sessionsBeside: Map<string, Map<string | undefined, string[]>>,
): Promise<string[]> {
  const [folder, nested] = [dirname(path), join(path.replace(TRAFFIC_FILE, ''), 'subagents')];
  const beside =
    sessionsBeside.get(folder) ??
    Map.groupBy(
      readdirSync(folder)
        .filter(subagentIdOf)
        .map((name) => join(folder, name)),
      sessionNamedIn,
    );
  sessionsBeside.set(folder, beside);
  const session = beside.size > 0 && !subagentIdOf(path) ? sessionNamedIn(path) : undefined;
  return [...(existsSync(nested) ? await pathsUnder(nested) : []), ...((session && beside.get(session)) || [])];
}

/** `named` are the files that were asked for one by one. */
export async function findSources(given: string[]): Promise<{ sources: Source[]; named: Set<string> }> {
  const [paths, named] = [new Set<string>(), new Set<string>()];
  const sessionsBeside = new Map<string, Map<string | undefined, string[]>>();
  for (const path of given) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() && !stats?.isDirectory()) {
      const message = stats ? 'This is neither a file nor a folder.' : 'There is no such file or folder.';
      throw new LoopfoldError({
        code: 'no-such-file',
        message,
        file: path,
        nextStep: 'Give the path of a saved file, or of a folder of them.',
      });
    }
    const real = realpathSync(path);
    if (stats.isFile()) named.add(real);
    const found = stats.isFile() ? [real, ...(await companionsOf(real, sessionsBeside))] : await pathsUnder(real);
    for (const each of found) paths.add(each);
  }
  return { sources: [...Map.groupBy(await describe(paths), ({ path }) => sessionOf(path)).values()], named };
}
