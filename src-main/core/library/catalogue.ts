import { type NodeId, nodeName } from '../graph/types';
import { memoize } from '../memoize';
import { LoopfoldError } from '../problem';
import { isRecord, listField } from '../project/frontmatter';
import { ownersOf } from '../project/owners';
import { foldedFrom } from '../project/skills';
import { folderOf } from '../project/tree';
import type { Agent, Project, Skill } from '../project/types';
import { listNames, listWords, plural } from '../text';

export const MERGED_FROM = 'merged-from';
export const LONGEST_DESCRIPTION = 1024;

const byCallName = memoize((project: Project) => Map.groupBy(project.skills, ({ callName }) => callName));
const byName = memoize((project: Project) => Map.groupBy(project.skills, ({ name }) => name));
const byPath = memoize((project: Project) => new Map(project.skills.map((skill) => [skill.path, skill])));

export function idOf(project: Project, skill: Skill): string {
  return byCallName(project).get(skill.callName)?.length === 1 ? skill.callName : skill.path;
}

/** The skills that a written name can mean. A plugin's own go by their short names inside it. */
export function skillsNamed(project: Project, name: string, from?: Pick<Agent, 'plugin'>): Skill[] {
  const own = from?.plugin && byCallName(project).get(`${from.plugin.name}:${name}`);
  return own ?? byCallName(project).get(name) ?? byName(project).get(name) ?? [];
}

export function requireSkill(project: Project, id: string): Skill {
  const atPath = byPath(project).get(id);
  const [skill, ...namesakes] = atPath ? [atPath] : skillsNamed(project, id);
  if (skill && namesakes.length === 0) return skill;
  throw new LoopfoldError({
    code: skill ? 'ambiguous-skill' : 'unknown-skill',
    message: skill ? `Several skills are named "${id}".` : `The project has no skill "${id}".`,
    nextStep: skill
      ? `Name it by its path: ${listNames([skill, ...namesakes].map(({ path }) => path))}.`
      : 'Use a name from the Library, or from `loopfold doctor --inventory`.',
  });
}

function metadataOf({ fields }: Skill): Record<string, unknown> {
  return isRecord(fields.metadata) ? fields.metadata : {};
}

/** The names of the skills that were merged into this one, and of the subagents that those used to be. */
export function mergedFrom(skill: Skill): string[] {
  return listField(metadataOf(skill)[MERGED_FROM]);
}

/** The names that its work had before, which older tasks and traffic still use. */
export function formerNames(skill: Skill): string[] {
  return [foldedFrom(skill) ?? [], mergedFrom(skill)].flat();
}

/** CODEOWNERS decides. A project without it may name an owner in the frontmatter. */
export function skillOwners({ tree }: Project, skill: Skill): string[] {
  const owners = ownersOf(tree, skill.path);
  const written = metadataOf(skill).owner ?? skill.fields.owner;
  return owners.length > 0
    ? owners
    : [written].flat().filter((owner): owner is string => typeof owner === 'string' && owner !== '');
}

/** The agents that start with each skill already loaded. */
export const preloadersOf = memoize((project: Project): Map<Skill, { agent: Agent }[]> =>
  Map.groupBy(
    project.agents.flatMap((agent) =>
      agent.skills.flatMap((name) => skillsNamed(project, name, agent).map((skill) => ({ agent, skill }))),
    ),
    ({ skill }) => skill,
  ),
);

/** The folder that is the skill's alone. A command has none, nor has a skill that is a whole plugin or project. */
export function ownFolder({ kind, path, plugin }: Skill): string | null {
  const folder = folderOf(path);
  return kind === 'command' || folder === plugin?.root || /(^|\/)skills$|^$/.test(folder) ? null : folder;
}

const heirs = memoize(
  (project: Project) => new Map(project.skills.flatMap((skill) => mergedFrom(skill).map((name) => [name, skill]))),
);

/** The skill that a node was merged into. Undefined while the node itself exists. */
export function heirOf(project: Project, node: NodeId): Skill | undefined {
  const name = nodeName(node);
  const heir = heirs(project).get(name);
  const namesakes: { callName: string }[] = node.startsWith('agent:') ? project.agents : project.skills;
  return heir && !namesakes.some(({ callName }) => callName === name) ? heir : undefined;
}

/** "3 skills and 1 command" */
export function countByKind(skills: readonly Pick<Skill, 'kind'>[]): string {
  const commands = skills.filter(({ kind }) => kind === 'command').length;
  const others = commands === 0 || commands < skills.length ? [plural(skills.length - commands, 'skill')] : [];
  return listWords([...others, ...(commands > 0 ? [plural(commands, 'command')] : [])]);
}
