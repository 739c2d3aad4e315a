import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isGitIgnored } from '../workspace/git-ignore';
import { pathWithin } from './paths';

export interface Repository {
  /** From the repository's root to the project. Empty where they are the same, or there is no repository. */
  prefix: string;
  /** Whether git tracks a path of the project, or would once it is added. */
  tracks: (path: string) => boolean;
}

/** The index is read and git is not asked, since git can run commands that a repository's config names. */
function indexOf(root: string): Buffer {
  const marker = join(root, '.git');
  const elsewhere = existsSync(marker) && statSync(marker).isFile() ? readFileSync(marker, 'utf8') : '.git';
  const index = resolve(root, elsewhere.replace(/^gitdir:/, '').trim(), 'index');
  return existsSync(index) ? readFileSync(index) : Buffer.alloc(0);
}

export function repositoryOf(folder: string): Repository {
  const dir = realpathSync.native(folder);
  let root = dir;
  while (!existsSync(join(root, '.git')) && dirname(root) !== root) root = dirname(root);
  if (!existsSync(join(root, '.git'))) root = dir;
  const index = indexOf(root);
  const prefix = pathWithin(root, dir) ?? '';
  const isInIndex = (path: string): boolean => {
    // In an entry, the low byte of a path's length comes just before it.
    const name = Buffer.from(prefix ? `${prefix}/${path}` : path);
    return index.includes(Buffer.concat([Buffer.of(name.length), name, Buffer.of(0)]));
  };
  return { prefix, tracks: (path) => !isGitIgnored(dir, path) || isInIndex(path) };
}
