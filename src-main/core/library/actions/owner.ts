import { codeownersPath } from '../../project/owners';
import type { Skill } from '../../project/types';
import { lineEndingOf, listWords, plural, withLineEnding } from '../../text';
import { ownFolder, requireSkill } from '../catalogue';
import type { ActionOf } from '../types';
import { refuse, type Work } from './work';

const OWNER = /^(@[\w.-]+(\/[\w.-]+)*|[^\s@#]+@[^\s@#]+\.[^\s@#]+)$/;

/** The last rule that matches wins, so new rules go at the end. A place is a file, or a folder that ends in `/`. */
export function writeOwnerRules({ project, draft }: Work, places: string[], owners: string[]): void {
  const path = codeownersPath(project.tree) ?? '.github/CODEOWNERS';
  const text = draft.text(path) ?? '';
  const rules = places.map((place) => `/${place.replace(/[ *?[\]#\\]/g, '\\$&')} ${owners.join(' ')}\n`).join('');
  draft.write(
    path,
    text + withLineEnding(`${text === '' || text.endsWith('\n') ? '' : '\n'}${rules}`, lineEndingOf(text)),
  );
}

export function assignOwner(work: Work, action: ActionOf<'assign-owner'>): string {
  const { project } = work;
  const owners = action.owner.split(/[\s,]+/).filter(Boolean);
  const wrong = owners.find((owner) => !OWNER.test(owner));
  if (owners.length === 0 || wrong !== undefined)
    refuse(
      wrong === undefined ? 'text-needed' : 'bad-owner',
      wrong === undefined ? 'No owner is given.' : `CODEOWNERS does not accept "${wrong}" as an owner.`,
      'Give @user, @organisation/team or an email address.',
    );
  const skills = new Set(action.skills.map((id) => requireSkill(project, id)));
  const placeOf = (skill: Skill): string => (ownFolder(skill) === null ? skill.path : `${ownFolder(skill)}/`);
  writeOwnerRules(work, [...skills].map(placeOf), owners);
  const subject = skills.size > 2 ? plural(skills.size, 'skill') : listWords([...skills].map(({ name }) => name));
  return `Assign ${subject} to ${listWords(owners)}`;
}
