import { existsSync, lstatSync, readFileSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** Where a path leads once links are followed, even if its last parts do not exist yet. */
export function realLocation(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute)
    ? realpathSync.native(absolute)
    : join(realLocation(dirname(absolute)), basename(absolute));
}

/** The path from a folder, with `/`. Null where it is outside. */
export function pathWithin(folder: string, absolute: string): string | null {
  const path = relative(folder, absolute).replaceAll(sep, '/');
  return /^\.\.(\/|$)/.test(path) || isAbsolute(path) ? null : path;
}

/** Undefined where there is nothing, also because a file stands in place of a folder above. */
export function entryAt(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** `a/b/c` has the folders `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  const segments = path.split('/');
  return segments.slice(1).map((_, depth) => segments.slice(0, depth + 1).join('/'));
}

/** Undefined where the file is missing or is not JSON. */
export function readJson(file: string): unknown {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
