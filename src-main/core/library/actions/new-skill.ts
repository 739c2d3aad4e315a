import { renderFields } from '../../changes/editing/frontmatter-edits';
import { BUILT_IN_COMMANDS, validName } from '../../changes/fold/skill-place';
import { specFaults } from '../../export/skill-spec';
import { joinPath } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { freeName, listWords, withLineEnding } from '../../text';
import { skillsNamed } from '../catalogue';
import type { ActionOf } from '../types';
import { checkedDescription } from './describe';
import { refuse, type Work } from './work';

/** A plugin's agent gets its skill in that plugin. */
export function newSkillPath(name: string, user: Agent | null): string {
  return joinPath(user?.plugin?.root ?? '.claude', 'skills', name, 'SKILL.md');
}

function isTaken(project: Project, name: string, user: Agent | null): boolean {
  return (
    BUILT_IN_COMMANDS.has(name) ||
    project.tree.files.has(newSkillPath(name, user)) ||
    skillsNamed(project, name).some(({ plugin }) => plugin === (user?.plugin ?? null))
  );
}

export function freeSkillName(project: Project, wanted: string, user: Agent | null): string {
  return freeName(validName(wanted) || 'reference', (name) => isTaken(project, name, user));
}

/** Returns the path of its `SKILL.md`. */
export function writeSkill(
  { project, draft }: Work,
  { name, description, body }: Omit<ActionOf<'create'>, 'kind'>,
  user: Agent | null,
): string {
  const text = `---\n${renderFields({ name, description: checkedDescription(description) })}---\n\n${withLineEnding(body.trim(), '\n')}\n`;
  const faults = specFaults(name, text);
  if (faults.length > 0)
    refuse(
      'bad-skill',
      `This would not be a valid skill: ${listWords(faults)}.`,
      'Use a name such as `return-policy`.',
    );
  if (isTaken(project, name, user)) refuse('name-taken', `The name "${name}" is taken.`, 'Choose another name.');
  if (body.trim() === '') refuse('text-needed', 'The skill has no instructions yet.', 'Write its body.');
  draft.write(newSkillPath(name, user), text);
  return newSkillPath(name, user);
}

export function create(work: Work, action: ActionOf<'create'>): string {
  writeSkill(work, action, work.project.agents.find(({ skills }) => skills.includes(action.name)) ?? null);
  return `Create the ${action.name} skill`;
}
