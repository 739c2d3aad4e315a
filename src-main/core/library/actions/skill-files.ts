import { memoize } from '../../memoize';
import { citationsIn } from '../../project/citations';
import { isPrivatePath } from '../../project/private-paths';
import { type FileTree, folderOf, textAt } from '../../project/tree';
import type { Project, Skill } from '../../project/types';
import { ownFolder } from '../catalogue';

const filesBySkill = memoize((project: Project): Map<Skill, string[]> => {
  const owners = new Map(project.skills.map((skill) => [ownFolder(skill), skill]));
  const files = new Map(project.skills.map((skill) => [skill, [] as string[]]));
  for (const path of project.tree.files.keys()) {
    let folder = folderOf(path);
    while (folder !== '' && !owners.has(folder)) folder = folderOf(folder);
    const owner = owners.get(folder);
    if (owner && owner.path !== path && !isPrivatePath(path)) files.get(owner)?.push(path);
  }
  return files;
});

/** The other files of a skill's folder, without those of any skill inside it. */
export function supportingFiles(project: Project, skill: Skill): string[] {
  return filesBySkill(project).get(skill) ?? [];
}

/** An edit carries text alone: not bytes, nor the bit that lets a script run. */
export function canMove(tree: FileTree, path: string): boolean {
  return textAt(tree, path)?.startsWith('#!') === false && !tree.links.has(path);
}

export function relativePath(fromFile: string, to: string): string {
  const [from, target] = [folderOf(fromFile).split('/').filter(Boolean), to.split('/')];
  const differing = from.findIndex((segment, index) => segment !== target[index]);
  const shared = differing === -1 ? from.length : differing;
  return [...from.slice(shared).map(() => '..'), ...target.slice(shared)].join('/');
}

interface Relocation {
  /** Where the text was, and where it will be. */
  from: string;
  to: string;
  /** Files that move too. */
  moves?: ReadonlyMap<string, string>;
  pluginRoot?: string;
}

/** Keeps the paths that a text cites true. */
export function repoint(tree: FileTree, text: string, { from, to, moves, pluginRoot }: Relocation): string {
  const renamed = new Map(
    citationsIn(tree, from, text, pluginRoot).flatMap(({ written, path, isRelative }) => {
      const target = moves?.get(path) ?? path;
      if (target === path && (!isRelative || folderOf(from) === folderOf(to))) return [];
      if (isRelative) return [[written, relativePath(to, target)] as const];
      const [variable = ''] = /^\$[^/]+\//.exec(written) ?? [];
      const root = variable.includes('PLUGIN') && pluginRoot ? `${pluginRoot}/` : '';
      return [[written, variable + relativePath(`${root}file`, target)] as const];
    }),
  );
  if (renamed.size === 0) return text;
  const cited = new RegExp(
    `(?<![\\w./-])(?:${[...renamed.keys()].map((part) => RegExp.escape(part)).join('|')})(?![\\w/])`,
    'g',
  );
  return text.replace(cited, (written) => renamed.get(written) ?? written);
}
