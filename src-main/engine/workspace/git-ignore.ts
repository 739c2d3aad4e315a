import ignore, { type Ignore } from 'ignore';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';

/** Read here and not asked of git, since git can run commands that a repository's config names. */
export interface IgnoreScope {
  /** The absolute folder that the patterns are relative to. */
  base: string;
  rules: Ignore;
}

function readScope(base: string, file: string): IgnoreScope[] {
  const isFile = existsSync(file) && statSync(file).isFile();
  return isFile ? [{ base, rules: ignore({ ignorecase: false }).add(readFileSync(file, 'utf8')) }] : [];
}

export function scopeOf(folder: string): IgnoreScope[] {
  return readScope(folder, join(folder, '.gitignore'));
}

function repositoryRoot(folder: string): string | null {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? null : repositoryRoot(dirname(folder));
}

export function isInGitRepository(dir: string): boolean {
  return repositoryRoot(dir) !== null;
}

/** The deepest file with a matching pattern decides. */
export function isIgnoredBy(scopes: readonly IgnoreScope[], absolute: string, isFolder: boolean): boolean {
  for (const { base, rules } of scopes.toReversed()) {
    const path = absolute
      .slice(base.length)
      .replace(/^[\\/]/, '')
      .replaceAll(sep, '/');
    if (!ignore.isPathValid(path)) continue;
    const { ignored, unignored } = rules.test(isFolder ? `${path}/` : path);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules that reach a folder from the repository above it, and from the user's global ignore file. */
export function outerScopes(dir: string): IgnoreScope[] {
  const root = repositoryRoot(dir);
  if (!root) return [];
  const globalFile = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'git', 'ignore');
  const steps = relative(root, dir).split(sep).filter(Boolean);
  const scopes = [
    ...readScope(root, globalFile),
    ...readScope(root, join(root, '.git', 'info', 'exclude')),
    ...steps.flatMap((_, depth) => scopeOf(join(root, ...steps.slice(0, depth)))),
  ];
  // A repository that ignores the whole project, as one of dotfiles does, says nothing about its files.
  return isIgnoredBy(scopes, dir, true) ? [] : scopes;
}

export function isGitIgnored(dir: string, path: string): boolean {
  const segments = path.split('/');
  const scopes = outerScopes(dir);
  return segments.some((_, depth) => {
    scopes.push(...scopeOf(join(dir, ...segments.slice(0, depth))));
    return isIgnoredBy(scopes, join(dir, ...segments.slice(0, depth + 1)), depth < segments.length - 1);
  });
}
