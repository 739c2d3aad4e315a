import { setField } from '../../changes/editing/frontmatter-edits';
import { parseFrontmatter } from '../../project/frontmatter';
import type { Skill } from '../../project/types';
import { lineEndingOf, listWords, oneLine, withLineEnding, withoutBom } from '../../text';
import { LONGEST_DESCRIPTION, requireSkill } from '../catalogue';
import type { ActionOf } from '../types';
import { refuse, type Work } from './work';

export function checkedDescription(written: string): string {
  const description = oneLine(written);
  if (description === '')
    refuse('text-needed', 'The description is empty.', 'Say what the skill does and when to use it.');
  if (description.length > LONGEST_DESCRIPTION)
    refuse(
      'bad-description',
      `The description has ${description.length.toLocaleString('en')} characters, and the limit is 1,024.`,
      'Shorten it.',
    );
  return description;
}

/** Gives a file that has no frontmatter the least that its kind needs. */
export function withFrontmatter(text: string, { kind, name }: Skill): string {
  if (parseFrontmatter(text)) return text;
  const empty = withLineEnding('---\n---\n\n', lineEndingOf(text)) + withoutBom(text);
  return kind === 'skill' ? setField(empty, 'name', name) : empty;
}

export function describe({ project, draft }: Work, { descriptions }: ActionOf<'describe'>): string {
  const changed = descriptions.flatMap(({ skill: id, description }) => {
    const skill = requireSkill(project, id);
    if (skill.fields.description && oneLine(description) === oneLine(skill.description)) return [];
    const checked = checkedDescription(description);
    draft.update(skill.path, (text) => setField(withFrontmatter(text, skill), 'description', checked));
    return [skill.name];
  });
  if (changed.length === 0)
    refuse('text-needed', 'No description has been changed yet.', 'Write a new one, or let the model propose it.');
  return `Rewrite the description of ${listWords(changed, 2)}`;
}
