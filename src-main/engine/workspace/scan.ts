import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { LoopfoldError, messageOf } from '../../core/problem';
import { isPrivatePath } from '../../core/project/private-paths';
import type { FileTree, TreeFile } from '../../core/project/tree';
import { type IgnoreScope, isIgnoredBy, outerScopes, scopeOf } from './git-ignore';
import { MEBIBYTE, readText } from './read-text';

export const SCAN_LIMITS = { files: 200_000, depth: 64, textBytes: 8 * MEBIBYTE };
const NEVER_ENTERED = /(^|\/)(\.git|\.loopfold|node_modules|\.claude\/worktrees)$/;
/** What defines a project counts even where git ignores it. */
const DEFINITION =
  /(^|\/)(\.claude(\/(settings(\.local)?\.json|CLAUDE\.md|(agents|skills|commands|rules)(\/.*)?))?|\.mcp\.json|loopfold\.yaml|CLAUDE(\.local)?\.md)$/;
const IGNORED_CLUTTER = /(^|\/)(\.venv|venv|__pycache__|\.DS_Store)$/;

/** Read when first asked for: most files of a repository never are. */
export class DiskFile implements TreeFile {
  readonly absolute: string;
  readonly ignored: boolean;
  private content?: Pick<TreeFile, 'text' | 'unreadable'>;
  private stamp?: string;

  constructor(absolute: string, ignored: boolean) {
    this.absolute = absolute;
    this.ignored = ignored;
  }

  get text(): string | undefined {
    return this.read().text;
  }

  get unreadable(): string | undefined {
    return this.read().unreadable;
  }

  /** False once the file on disk may differ from what was read. */
  isCurrent(): boolean {
    return this.content === undefined || this.stamp === this.stampNow();
  }

  private stampNow(): string {
    const stats = statSync(this.absolute, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  }

  private read(): Pick<TreeFile, 'text' | 'unreadable'> {
    if (this.content) return this.content;
    try {
      this.stamp = this.stampNow();
      this.content = { text: readText(this.absolute, SCAN_LIMITS.textBytes) };
    } catch (error) {
      this.content = {
        text: undefined,
        unreadable: messageOf(error).replace(/^The file|\.$/g, (part) => (part === '.' ? '' : 'it')),
      };
    }
    return this.content;
  }
}

export function resolveFolder(dir: string): string {
  const stats = statSync(resolve(dir), { throwIfNoEntry: false });
  if (stats?.isDirectory()) return realpathSync.native(dir);
  throw new LoopfoldError({
    code: stats ? 'not-a-folder' : 'no-such-folder',
    message: stats ? 'This is a file, not a project folder.' : 'The folder does not exist.',
    file: resolve(dir),
    nextStep: 'Check the path, and give the folder that holds the project’s `.claude` folder or plugin.',
  });
}

interface Place {
  path: string;
  /** With links resolved. */
  absolute: string;
  scopes: IgnoreScope[];
  ignored: boolean;
  /** The folders above, so that a link back to one is not followed. */
  above: string[];
}

export function isSameMap<Value>(first: ReadonlyMap<string, Value>, second: ReadonlyMap<string, Value>): boolean {
  return first.size === second.size && [...first].every(([key, value]) => second.get(key) === value);
}

/** Lists a project's files. It runs nothing and writes nothing. What is unchanged since `previous` is kept, with all that was derived from it. */
export function scanFolder(dir: string, previous?: FileTree, limits = SCAN_LIMITS): FileTree {
  const root = resolveFolder(dir);
  const files = new Map<string, TreeFile>();
  const links = new Map<string, string | null>();
  const refuse = (cause: string): never => {
    const nextStep = 'Open the project’s own folder, or add bulky folders to `.gitignore`.';
    throw new LoopfoldError({ code: 'folder-too-large', message: `The folder ${cause}.`, file: root, nextStep });
  };

  const add = (path: string, absolute: string, ignored: boolean): void => {
    const old = previous?.files.get(path);
    const isSame = old instanceof DiskFile && old.absolute === absolute && old.ignored === ignored && old.isCurrent();
    files.set(path, isSame ? old : new DiskFile(absolute, ignored));
  };

  const followLink = (place: Place): void => {
    if (!existsSync(place.absolute)) return;
    const absolute = realpathSync.native(place.absolute);
    const fromRoot = relative(root, absolute).replaceAll(sep, '/');
    const inside = /^\.\.(\/|$)/.test(fromRoot) || isAbsolute(fromRoot) ? null : fromRoot;
    const isFolder = statSync(absolute).isDirectory();
    const mayDefine = DEFINITION.test(place.path) || /(^|\/)(agents|skills|commands)(\/|$)/.test(place.path);
    // A link could otherwise show the model, or an export, any file on the machine.
    const isFair = isFolder
      ? mayDefine && !place.above.some((folder) => `${folder}${sep}`.startsWith(`${absolute}${sep}`))
      : inside !== null || /\.md$|\.mcp\.json$/.test(absolute);
    if (!isFair || isPrivatePath(fromRoot)) return;
    if (
      isFolder &&
      inside === null &&
      !/agents|skills|commands|rules|claude/i.test(absolute) &&
      !existsSync(join(absolute, 'SKILL.md'))
    )
      return;
    links.set(place.path, inside);
    if (isFolder) enter({ ...place, absolute, scopes: inside === null ? [] : place.scopes });
    else add(place.path, absolute, place.ignored);
  };

  const list = ({ path, absolute }: Place): Dirent[] => {
    try {
      return readdirSync(absolute, { withFileTypes: true });
    } catch (error) {
      if (path === '') throw error;
      files.set(`${path}/*.md`, { text: undefined, unreadable: messageOf(error), ignored: true });
      return [];
    }
  };

  function enter(folder: Place): void {
    if (folder.above.length > limits.depth) refuse(`is nested more than ${limits.depth} levels deep`);
    const entries = list(folder);
    const hasRules = entries.some(({ name }) => name === '.gitignore');
    const scopes = hasRules ? [...folder.scopes, ...scopeOf(folder.absolute)] : folder.scopes;
    const above = [...folder.above, folder.absolute];
    for (const entry of entries) {
      const path = folder.path === '' ? entry.name : `${folder.path}/${entry.name}`;
      const absolute = join(folder.absolute, entry.name);
      const reaching = scopes.filter(({ base }) => absolute.startsWith(base));
      const ignored = folder.ignored || isIgnoredBy(reaching, absolute, entry.isDirectory());
      if (NEVER_ENTERED.test(path) || (ignored && (!DEFINITION.test(path) || IGNORED_CLUTTER.test(path)))) continue;
      if (entry.isSymbolicLink()) followLink({ path, absolute, scopes, ignored, above });
      else if (entry.isDirectory()) enter({ path, absolute, scopes, ignored, above });
      else if (entry.isFile()) add(path, absolute, ignored);
      if (files.size + links.size > limits.files) refuse(`holds more than ${limits.files.toLocaleString('en')} files`);
    }
  }

  enter({ path: '', absolute: root, scopes: outerScopes(root), ignored: false, above: [] });
  for (const [link, real] of links) {
    // A link to an ignored file would bring it in under another name.
    if (real !== null && files.has(link) && !files.has(real) && !DEFINITION.test(link)) {
      files.delete(link);
      links.delete(link);
    }
  }
  return previous && isSameMap(files, previous.files) && isSameMap(links, previous.links) ? previous : { files, links };
}
