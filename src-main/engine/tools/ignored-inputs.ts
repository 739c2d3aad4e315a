import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathNamedBy, programFiles } from '../../core/export/local-files';
import { isPrivatePath } from '../../core/project/private-paths';
import type { FileTree } from '../../core/project/tree';
import type { Project } from '../../core/project/types';
import { digest, digestBytes } from '../digest';
import { MEBIBYTE } from '../workspace/read-text';
import { entriesOutside } from './server-folder';

const MOST_READ = { entries: 2000, bytes: 64 * MEBIBYTE };
/** What programs write as they go. Counting it would have runs paid for again and again. */
const CLUTTER = /\.(log|pyc|tsbuildinfo)$|^(logs?|__pycache__|\.DS_Store|\.vite.*|\.\w*cache)$/;
const SCRIPT = /\.([cm]?[jt]s|py|sh|bash|zsh|rb|go|rs|php|pl)$|(^|\/)([^./]+|package\.json)$/;

/** A command that runs outside the sandbox, and so beside all that git ignores. */
export interface TrustedLine {
  command: string;
  args?: readonly string[];
  pluginRoot?: string;
}

const contents = new Map<string, { stamp: string; hash: string }>();

function contentOf(absolute: string, stamp: string): string {
  const known = contents.get(absolute);
  if (known?.stamp === stamp) return known.hash;
  const hash = digestBytes(readFileSync(absolute));
  contents.set(absolute, { stamp, hash });
  return hash;
}

/** Breadth first, so that the part read of a folder of dependencies holds its lock file and its packages' names. */
function digestOfEntry(dir: string, start: string): string {
  const queue = [start];
  const lines: string[] = [];
  let room = MOST_READ.bytes;
  for (const path of queue) {
    const absolute = join(dir, path);
    try {
      const stats = statSync(absolute);
      if (stats.isDirectory()) {
        const names = readdirSync(absolute)
          .filter((name) => !CLUTTER.test(name))
          .sort();
        lines.push(`${path}/ ${names.join('/')}`);
        queue.push(...names.slice(0, MOST_READ.entries - queue.length).map((name) => `${path}/${name}`));
      } else if (stats.isFile() && stats.size <= room) {
        room -= stats.size;
        lines.push(`${path} ${contentOf(absolute, `${stats.ino} ${stats.size} ${stats.ctimeMs}`)}`);
      } else lines.push(`${path} ${stats.size} ${stats.mtimeMs}`);
    } catch {
      lines.push(`${path} unreadable`);
    }
  }
  return digest(lines);
}

/** For paths that are in no tree, by content as far as the limits allow. */
export function digestOnDisk(dir: string, paths: readonly string[]): string[] {
  return paths.toSorted().map((path) => digestOfEntry(dir, path));
}

function wordsIn(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}_.-]+/gu) ?? [];
  return text.includes('dotenv') ? [...words, '.env'] : words;
}

/** The words of some commands, of the project's scripts that they start, and of those that these name or import. */
function wordsReachedBy(project: Project, lines: readonly TrustedLine[]): Set<string> {
  const { files } = project.tree;
  const scripts = [...files.keys()].filter((path) => SCRIPT.test(path));
  const words = new Set<string>();
  const read = new Set<string>();
  const named = lines.flatMap(({ command, args = [], pluginRoot }) => {
    const parts = [...command.split(/[\s;&|<>()]+/), ...args];
    for (const word of parts.flatMap(wordsIn)) words.add(word);
    return parts.flatMap((part) => pathNamedBy(part.replace(/["']/g, ''), pluginRoot) ?? []);
  });
  if (['npm', 'pnpm', 'yarn', 'bun'].some((runner) => words.has(runner))) named.push('package.json');
  for (let next = named; ;) {
    const mentioned = scripts.filter((path) => words.has(basename(path)) && !read.has(path));
    const unread = [...mentioned, ...programFiles(project, next)].filter(
      (path) => SCRIPT.test(path) && !read.has(path),
    );
    if (unread.length === 0) return words;
    for (const path of unread) {
      read.add(path);
      const text = files.get(path)?.text ?? '';
      if (text.length <= MEBIBYTE) for (const word of wordsIn(text)) words.add(word);
    }
    next = unread;
  }
}

/** The git-ignored and private files and folders that some commands, or their scripts, mention by name. */
export function ignoredInputs(
  dir: string,
  onDisk: FileTree,
  project: Project,
  lines: readonly TrustedLine[],
): string[] {
  if (lines.length === 0) return [];
  const words = wordsReachedBy(project, lines);
  const hidden = [...entriesOutside(dir, onDisk), ...[...onDisk.files.keys()].filter(isPrivatePath)];
  return digestOnDisk(
    dir,
    hidden.filter((path) => words.has(basename(path)) && !CLUTTER.test(basename(path))),
  );
}
