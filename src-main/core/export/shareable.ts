import { memoize } from '../memoize';
import { isPrivatePath } from '../project/private-paths';
import { folderOf, isWithin, realPathOf, type TreeFile } from '../project/tree';
import type { Project, Skill } from '../project/types';

const SHARED_CONFIG = /(^|\/)(\.mcp\.json|CLAUDE\.md|\.claude\/settings\.json|\.claude\/rules\/.*\.md)$/;

/** The files of a variant that may leave the project, by path. */
export const shareableFiles = memoize(({ tree, agents, skills }: Project): Map<string, TreeFile> => {
  const definitions = new Set([...agents, ...skills].map(({ path }) => path));
  const skillFiles = new Map(
    skills.filter(({ kind }) => kind === 'skill').map(({ path }) => [folderOf(path), path] as const),
  );
  const outward = [...tree.links].flatMap(([link, real]) => (real === null ? [link] : []));
  const isHidden = (path: string): boolean => {
    const real = realPathOf(tree, path);
    const isIgnored = tree.files.get(path)?.ignored || (tree.files.get(real)?.ignored ?? !tree.files.has(real));
    return isIgnored || outward.some((link) => isWithin(path, link) || isWithin(real, link));
  };
  // A skill that is ignored or linked as a whole keeps its files. One hidden file in an open skill stays hidden.
  const isPartOfHiddenSkill = (path: string): boolean => {
    let folder = folderOf(path);
    while (folder !== '' && !skillFiles.has(folder)) folder = folderOf(folder);
    const skillFile = skillFiles.get(folder);
    return skillFile !== undefined && isHidden(skillFile) && !tree.links.has(path);
  };
  return new Map(
    [...tree.files].filter(([path]) => {
      if (isPrivatePath(path) || isPrivatePath(realPathOf(tree, path))) return false;
      return !isHidden(path) || definitions.has(path) || SHARED_CONFIG.test(path) || isPartOfHiddenSkill(path);
    }),
  );
});

/** A skill's own files, by path within its folder. */
export function filesOfSkill(project: Project, skill: Skill): Map<string, TreeFile> {
  const folder = folderOf(skill.path);
  return new Map(
    [...shareableFiles(project)]
      .filter(([path]) => isWithin(path, folder))
      .map(([path, file]) => [path === skill.path ? 'SKILL.md' : path.slice(folder.length).replace(/^\//, ''), file]),
  );
}
