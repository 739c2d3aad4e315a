import type { FollowUp } from '../../changes/change';
import { Draft } from '../../changes/editing/draft';
import type { Project } from '../../project/types';
import { listNames } from '../../text';
import { actionSchema, type LibraryAction } from '../types';
import { describe } from './describe';
import { merge } from './merge';
import { create } from './new-skill';
import { assignOwner } from './owner';
import { dropRule, moveSection } from './prompt-edits';
import { prune, pruneTools } from './prune';
import { repair, split } from './reshape';
import { addTriggers } from './skill-evals';
import { refuse, type Work } from './work';

const PERSONAL_FILE = /(^|\/)(CLAUDE\.local\.md|settings\.local\.json)$/;

export interface PlannedAction extends Pick<FollowUp, 'title' | 'files'> {
  notes: string[];
}

function perform(work: Work, action: LibraryAction): string {
  switch (action.kind) {
    case 'create':
      return create(work, action);
    case 'merge':
      return merge(work, action);
    case 'split':
      return split(work, action);
    case 'prune':
      return prune(work, action);
    case 'assign-owner':
      return assignOwner(work, action);
    case 'describe':
      return describe(work, action);
    case 'move-section':
      return moveSection(work, action);
    case 'repair':
      return repair(work, action);
    case 'add-triggers':
      return addTriggers(work, action);
    case 'drop-rule':
      return dropRule(work, action);
    case 'prune-tools':
      return pruneTools(work, action);
  }
}

export function checkedAction(action: unknown): LibraryAction {
  const { data, error } = actionSchema.safeParse(action);
  if (data) return data;
  const [issue] = error.issues;
  const field = issue?.path.join('.') || 'action';
  return issue?.code === 'too_small' && issue.origin === 'array'
    ? refuse('text-needed', `Too few ${field} are chosen.`, `Choose at least ${issue.minimum}.`)
    : refuse('bad-action', `\`${field}\` is invalid: ${issue?.message}.`, 'Correct it, then try again.');
}

/** The file texts of the `edit` change that takes an action. It alters nothing. */
export function planAction(project: Project, action: LibraryAction): PlannedAction {
  const work: Work = { project, draft: new Draft(project.tree), notes: [] };
  const title = perform(work, checkedAction(action));
  const edits = work.draft.edits();
  const personal = edits.filter(({ path }) => PERSONAL_FILE.test(path)).map(({ path }) => path);
  const files = edits.filter(({ path }) => !personal.includes(path)).map(({ path, after }) => ({ path, text: after }));
  const advice = `Edit ${listNames(personal)} yourself: a plan is shared, and would quote it.`;
  if (files.length === 0)
    refuse(
      'no-change',
      'This action finds nothing that it can change.',
      personal.length > 0 ? advice : 'Edit the file yourself.',
    );
  if (personal.length > 0) work.notes.push(advice);
  return { title, files, notes: work.notes };
}
