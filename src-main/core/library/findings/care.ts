import { codeownersPath } from '../../project/owners';
import type { Project, Skill } from '../../project/types';
import { listNames } from '../../text';
import { countByKind, preloadersOf, requireSkill } from '../catalogue';
import type { LibraryAction, LibraryFinding, SkillRow } from '../types';

/** Below the first count, never being loaded says nothing. Below the second it is only a hint. */
const OBSERVED = { hint: 20, firm: 50 };

type Wording = Pick<LibraryFinding, 'id' | 'kind' | 'severity'> & { predicate: string };

/** One finding for all the skills that share a fault, so that a large library does not drown the rest. */
function together(
  rows: SkillRow[],
  { predicate, ...finding }: Wording,
  action: (skills: string[]) => LibraryAction,
): LibraryFinding[] {
  if (rows.length === 0) return [];
  const skills = rows.map(({ id }) => id);
  return [
    {
      ...finding,
      message: `${predicate} ${rows.length > 3 ? `${countByKind(rows)}: ` : ''}${listNames(skills, 3)}.`,
      skills,
      evidence: rows.map(({ path }) => ({ path })),
      actions: [action(skills)],
    },
  ];
}

function unused(project: Project, rows: SkillRow[]): LibraryFinding[] {
  const prune = (skills: string[]): LibraryAction => ({ kind: 'prune', skills });
  const isSealed = (skill: Skill): boolean =>
    skill.fields['disable-model-invocation'] === true &&
    skill.fields['user-invocable'] === false &&
    !preloadersOf(project).has(skill);
  const unreachable = rows.filter(({ path }) => isSealed(requireSkill(project, path)));
  // A trace need not show what the user starts by hand, so only skills that the model chooses are judged.
  const idle = rows.filter(
    ({ kind, listingTokens, runs, traffic }) =>
      kind === 'skill' && listingTokens > 0 && !runs?.count && !traffic?.count,
  );
  const inTraffic = idle.filter(({ traffic }) => (traffic?.of ?? 0) >= OBSERVED.hint);
  const conversations = inTraffic[0]?.traffic?.of ?? 0;
  const inRuns = idle.filter(
    ({ runs, traffic }) => (runs?.of ?? 0) >= OBSERVED.hint && (traffic?.of ?? 0) < OBSERVED.hint,
  );
  const kind = 'unused';
  return [
    ...together(
      unreachable,
      { id: 'unreachable', kind, severity: 'warning', predicate: 'Neither the model nor the user may load' },
      prune,
    ),
    ...together(
      inTraffic,
      {
        id: kind,
        kind,
        severity: conversations >= OBSERVED.firm ? 'warning' : 'note',
        predicate: `None of ${conversations.toLocaleString('en')} imported conversations loaded`,
      },
      prune,
    ),
    ...together(
      inRuns,
      {
        id: 'unused-in-runs',
        kind,
        severity: 'note',
        predicate: `There is no traffic to judge by, and none of ${inRuns[0]?.runs?.of} stored runs loaded`,
      },
      prune,
    ),
  ];
}

/** Skills that nothing uses, nobody owns or no task tests. */
export function careFindings(project: Project, rows: SkillRow[]): LibraryFinding[] {
  const tracksOwners = codeownersPath(project.tree) !== undefined || rows.some(({ owners }) => owners.length > 0);
  return [
    ...unused(project, rows),
    ...together(
      rows.filter(({ owners }) => owners.length === 0),
      { id: 'ownerless', kind: 'ownerless', severity: tracksOwners ? 'warning' : 'note', predicate: 'Nobody owns' },
      (skills) => ({ kind: 'assign-owner', skills, owner: '' }),
    ),
    ...together(
      rows.filter(({ kind, evals, sharedTasks }) => kind === 'skill' && evals.tasks + sharedTasks === 0),
      { id: 'untested', kind: 'untested', severity: 'note', predicate: 'No task tests' },
      ([skill = '']) => ({ kind: 'add-triggers', skill, shouldLoad: [], shouldNotLoad: [] }),
    ),
  ];
}
