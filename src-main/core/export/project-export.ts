import { folderOf, isWithin } from '../project/tree';
import type { Project } from '../project/types';
import type { Bundle, Entry } from './bundle';
import { filesAt } from './local-files';
import { shareableFiles } from './shareable';

function relativePath(fromFolder: string, to: string): string {
  return isWithin(to, fromFolder)
    ? to.slice(fromFolder.length).replace(/^\//, '') || '.'
    : `../${relativePath(folderOf(fromFolder), to)}`;
}

/** The whole variant. A link stays a link where its target comes along, and otherwise becomes a copy. */
export function projectBundle(project: Project): Bundle {
  const kept = [...project.tree.links].flatMap(([link, real]) => {
    const reached = filesAt(project, link);
    const isWhole =
      real !== null && reached.every((path) => shareableFiles(project).has(real + path.slice(link.length)));
    return isWhole && reached.length > 0 ? [{ link, real }] : [];
  });
  const entries = new Map<string, Entry>();
  const isLinked = (path: string): boolean => kept.some(({ link }) => isWithin(path, link));
  for (const [path, file] of shareableFiles(project)) if (!isLinked(path)) entries.set(path, { file });
  for (const { link, real } of kept) {
    if (!isLinked(folderOf(link))) entries.set(link, { link: relativePath(folderOf(link), real) });
  }
  return { entries, notes: [] };
}
