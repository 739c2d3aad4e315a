import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { unique } from '../../core/collections';

/** Claude Code cuts a longer name here, and adds a hash. */
export const LONGEST_NAME = 200;

export function nameFor(folder: string): string {
  return folder.normalize('NFC').replace(/[^a-zA-Z0-9]/g, '-');
}

/** The path in one of git's one-line files. Git is not asked, since it can run commands that a repository names. */
function pointer(file: string): string | undefined {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  return resolve(
    dirname(file),
    readFileSync(file, 'utf8')
      .replace(/^gitdir:/, '')
      .trim(),
  );
}

/** The project's folder, and the same folder in each other worktree of its repository. */
export function placesOf(dir: string): string[] {
  let root = dir;
  while (!existsSync(join(root, '.git'))) {
    if (dirname(root) === root) return [dir];
    root = dirname(root);
  }
  const own = pointer(join(root, '.git')) ?? join(root, '.git');
  const common = pointer(join(own, 'commondir')) ?? own;
  const list = join(common, 'worktrees');
  const linked = (existsSync(list) ? readdirSync(list) : []).flatMap(
    (name) => pointer(join(list, name, 'gitdir')) ?? [],
  );
  const markers = [...(/[/\\]\.git$/.test(common) ? [common] : []), ...linked];
  return unique([dir, ...markers.map((marker) => join(dirname(marker), relative(root, dir)))]);
}

/** Folders such as `客服` and `销售`, or `a-b` and `a/b`, get the same name, and so share their transcripts' folder. */
export function isNamesake(folder: string | undefined, places: readonly string[]): boolean {
  if (folder === undefined) return false;
  const plain = (path: string): string => `${path.normalize('NFC').toLowerCase().replaceAll('\\', '/')}/`;
  const isNamedAlike = places.some((place) => nameFor(folder).startsWith(nameFor(place).slice(0, LONGEST_NAME)));
  return isNamedAlike && !places.some((place) => plain(folder).startsWith(plain(place)));
}
