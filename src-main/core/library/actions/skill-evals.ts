import { readSkillEvals, readTriggers } from '../../evals/formats/skill-evals';
import { joinPath, textAt } from '../../project/tree';
import type { Project, Skill } from '../../project/types';
import { withoutBom } from '../../text';
import { ownFolder, requireSkill } from '../catalogue';
import type { ActionOf } from '../types';
import { relativePath, supportingFiles } from './skill-files';
import { refuse, type Work } from './work';

interface Trigger {
  query: string;
  should_trigger: boolean;
}

interface EvalSet {
  evals: { id?: number | string; files?: string[] }[];
}

const TRIGGER_SET = /^evals\/[^/]*trigger[^/]*\.json$/;
const EVAL_SET = 'evals/evals.json';

function readChecked<Value>({ tree }: Project, path: string, check: typeof readTriggers): Value {
  let value: unknown;
  try {
    value = JSON.parse(withoutBom(textAt(tree, path) ?? ''));
  } catch {
    refuse('bad-task', 'This file is not valid JSON.', 'Correct it, then try again.', path);
  }
  check(value, path, { name: 'skill', folder: '' });
  return value as Value;
}

function writeJson({ draft }: Work, path: string, value: unknown): void {
  draft.write(path, `${JSON.stringify(value, null, 2)}\n`);
}

function triggerFiles(project: Project, skill: Skill): string[] {
  return supportingFiles(project, skill).filter((path) => TRIGGER_SET.test(relativePath(skill.path, path)));
}

export function evalFiles(project: Project, skill: Skill): string[] {
  const evals = supportingFiles(project, skill).filter((path) => relativePath(skill.path, path) === EVAL_SET);
  return [...triggerFiles(project, skill), ...evals];
}

function folderFor(skill: Skill): string {
  return (
    ownFolder(skill) ??
    refuse(
      'no-folder',
      `\`${skill.callName}\` has no folder of its own for evals.`,
      'Add tasks to the shared set instead.',
    )
  );
}

/** A request that any set wants to load the skill should load it. */
function addToTriggers(work: Work, skill: Skill, added: Trigger[]): void {
  const [existing] = triggerFiles(work.project, skill);
  const all = [...(existing ? readChecked<Trigger[]>(work.project, existing, readTriggers) : []), ...added];
  const triggers = [...Map.groupBy(all, ({ query }) => query).values()].map(
    (copies) => copies.find((copy) => copy.should_trigger) ?? copies[0],
  );
  writeJson(work, existing ?? `${folderFor(skill)}/evals/triggers.json`, triggers);
}

export function addTriggers(work: Work, { skill: id, shouldLoad, shouldNotLoad }: ActionOf<'add-triggers'>): string {
  const skill = requireSkill(work.project, id);
  const triggersOf = (queries: string[], loads: boolean): Trigger[] =>
    queries.flatMap((query) => (query.trim() === '' ? [] : [{ query: query.trim(), should_trigger: loads }]));
  if (triggersOf(shouldLoad, true).length === 0)
    refuse(
      'text-needed',
      'No request is given that should load the skill.',
      'Write one, or let the model propose some.',
    );
  addToTriggers(work, skill, [...triggersOf(shouldLoad, true), ...triggersOf(shouldNotLoad, false)]);
  return `Add trigger tasks to ${skill.name}`;
}

/** Joins the others' trigger sets and evals to the heir's, so that every task still runs. */
export function mergeEvals(work: Work, heir: Skill, others: Skill[], moves: ReadonlyMap<string, string>): void {
  const { project, draft } = work;
  const triggers = others.flatMap((skill) => triggerFiles(project, skill));
  if (triggers.length > 0)
    addToTriggers(
      work,
      heir,
      triggers.flatMap((path) => readChecked<Trigger[]>(project, path, readTriggers)),
    );
  const setOf = (skill: Skill): EvalSet | undefined => {
    const path = `${ownFolder(skill)}/${EVAL_SET}`;
    return project.tree.files.has(path) ? readChecked<EvalSet>(project, path, readSkillEvals) : undefined;
  };
  const added = others.flatMap((skill) => {
    const moved = (file: string): string => {
      const path = joinPath(ownFolder(skill) ?? '', file);
      return relativePath(heir.path, moves.get(path) ?? path);
    };
    return (setOf(skill)?.evals ?? []).map((entry) => ({ ...entry, files: entry.files?.map(moved) }));
  });
  if (added.length > 0) {
    const own = setOf(heir) ?? { skill_name: heir.name, evals: [] };
    const last = own.evals.reduce((most, { id }) => Math.max(most, Number(id) || 0), own.evals.length);
    const evals = [...own.evals, ...added.map((entry, index) => ({ ...entry, id: last + index + 1 }))];
    writeJson(work, `${folderFor(heir)}/${EVAL_SET}`, { ...own, evals });
  }
  for (const path of others.flatMap((skill) => evalFiles(project, skill))) draft.remove(path);
}
