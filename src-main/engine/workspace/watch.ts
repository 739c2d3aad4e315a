import { watch } from 'chokidar';
import { relative, sep } from 'node:path';
import { type FileTree, folderOf } from '../../core/project/tree';

const SETTLE_MS = 120;
const OWN_FILES = /^\.loopfold(\/(plan\.json|(private-)?tasks\.yaml|settings\.json|golden\.jsonl))?$/;
const DEFINING = /\.(md|jsonl?|ya?ml)$|CODEOWNERS$|\.gitignore$/i;

/** Tells of outside edits to the files that can define a project. Anything else is caught up with before it is used. */
export function watchProject(dir: string, tree: FileTree, onChange: () => void): () => Promise<void> {
  const folders = new Set(['']);
  for (const [path, file] of tree.files) {
    if (!/\.md$|\.claude/i.test(path) && !file.ignored) continue;
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  const watcher = watch(dir, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: false,
    ignored: (absolute, stats) => {
      const path = relative(dir, absolute).replaceAll(sep, '/');
      if (path.startsWith('.loopfold')) return !OWN_FILES.test(path);
      if (/(^|\/)(\.git|node_modules|worktrees)$/.test(path)) return true;
      if (!stats) return false;
      return stats.isDirectory()
        ? !folders.has(path) && !/(^|\/)(\.claude|agents|skills|commands)/.test(path)
        : !DEFINING.test(path);
    },
  });
  let timer: NodeJS.Timeout | undefined;
  watcher.on('all', () => {
    clearTimeout(timer);
    timer = setTimeout(onChange, SETTLE_MS);
  });
  // Running out of watches costs only promptness.
  watcher.on('error', () => {});
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
