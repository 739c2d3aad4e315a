import { watch } from 'chokidar';
import { relative, sep } from 'node:path';
import { readProject } from '../../core/project/read-project';
import { type FileTree, foldersAbove } from '../../core/project/tree';
import { isGitIgnored } from './git-ignore';

const SETTLE_MS = 120;
/** Up to this many files, every folder and all code is watched. */
const SMALL_PROJECT = 3000;
const OWN_FILES = /^\.loopfold(\/(plan\.json|(private-)?tasks\.yaml|settings\.json|golden\.jsonl))?$/;
const DEFINING = /\.(md|jsonl?|ya?ml)$|CODEOWNERS$|\.gitignore$/i;
const MAY_DEFINE = /\.(py|[cm]?[jt]sx?|txt|prompt|j2|toml)$/;

/** The code and prompt files that agents and tools were read from. */
function sourcePaths(tree: FileTree): Set<string> {
  const { agents, tools } = readProject(tree);
  const places = agents.flatMap(({ origin }) =>
    !origin || origin.kind === 'user'
      ? []
      : [origin.promptAt ?? {}, ...(origin.kind === 'manifest' ? origin.callers : [])],
  );
  return new Set(
    [...agents, ...tools, ...places].flatMap((place) =>
      'path' in place && typeof place.path === 'string' ? place.path : [],
    ),
  );
}

/** Tells of outside edits to the files that can define a project. Anything else is caught up with before it is used. */
export function watchProject(dir: string, tree: FileTree, onChange: () => void): () => Promise<void> {
  const isSmall = tree.files.size <= SMALL_PROJECT;
  const sources = sourcePaths(tree);
  const known = foldersAbove(tree.files.keys());
  const defining = [...tree.files].flatMap(([path, { ignored }]) =>
    ignored || /\.md$|\.claude/i.test(path) ? path : [],
  );
  const watched = isSmall ? known : foldersAbove([...defining, ...sources]);
  const isWatchedFolder = (path: string): boolean =>
    watched.has(path) ||
    /(^|\/)(\.claude|agents|skills|commands)/.test(path) ||
    (!known.has(path) && !isGitIgnored(dir, `${path}/x.md`));
  const watcher = watch(dir, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: false,
    ignored: (absolute, stats) => {
      const path = relative(dir, absolute).replaceAll(sep, '/');
      if (path.startsWith('.loopfold')) return !OWN_FILES.test(path);
      if (/(^|\/)(\.git|node_modules|worktrees)$/.test(path)) return true;
      if (!stats) return false;
      if (stats.isDirectory()) return !isWatchedFolder(path);
      return !DEFINING.test(path) && !sources.has(path) && !(isSmall && MAY_DEFINE.test(path));
    },
  });
  let timer: NodeJS.Timeout | undefined;
  // A later event does not put the report off, or a busy folder would never be reported.
  watcher.on('all', () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      onChange();
    }, SETTLE_MS);
  });
  // Running out of watches costs only promptness.
  watcher.on('error', () => {});
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
