import { editJsonList, setJsonValue } from '../../changes/editing/json-edits';
import { unique } from '../../collections';
import { LoopfoldError } from '../../problem';
import { citationsIn } from '../../project/citations';
import { isRecord } from '../../project/frontmatter';
import { readJsonObject } from '../../project/json-file';
import { isWithin, textAt } from '../../project/tree';
import type { Diagnostic, Project, Skill } from '../../project/types';
import { listNames, listWords, plural } from '../../text';
import { ownFolder, requireSkill } from '../catalogue';
import type { ActionOf } from '../types';
import { updateMentions } from './mentions';
import { updateReferrers } from './referrers';
import { supportingFiles } from './skill-files';
import type { Work } from './work';

const SHARED_SETTINGS = '.claude/settings.json';

/** The files that the rest of the project's instructions, hooks and servers cite. */
function citedByOthers(project: Project, gone: Set<Skill>): Set<string> {
  const { tree, skills, agents, memory, servers } = project;
  const others: { path: string; plugin?: Skill['plugin'] }[] = [
    ...skills.filter((skill) => !gone.has(skill)),
    ...agents,
    ...memory,
    ...servers,
    { path: SHARED_SETTINGS },
  ];
  return new Set(
    others.flatMap(({ path, plugin }) =>
      citationsIn(tree, path, textAt(tree, path) ?? '', plugin?.root).map((cited) => cited.path),
    ),
  );
}

/** What lies behind a linked folder may serve other projects too. */
export function refuseLinked({ tree }: Project, skill: Skill): void {
  const link = [...tree.links.keys()].find((path) => path !== skill.path && isWithin(skill.path, path));
  if (link === undefined || tree.links.get(link) !== null) return;
  throw new LoopfoldError({
    code: 'linked-skill',
    message: `\`${skill.callName}\` lies outside the project, behind a link.`,
    file: link,
    nextStep: 'Remove the link yourself.',
  });
}

export function prune(work: Work, { skills: ids, dropMentions }: ActionOf<'prune'>): string {
  const { project, draft, notes } = work;
  const skills = unique(ids.map((id) => requireSkill(project, id)));
  const cited = citedByOthers(project, new Set(skills));
  const staying: string[] = [];
  for (const skill of skills) {
    refuseLinked(project, skill);
    draft.remove(skill.path);
    const files = ownFolder(skill) === null ? [] : supportingFiles(project, skill);
    // A cited script may need its neighbours.
    const isNeeded = files.some((path) => cited.has(path));
    for (const path of files) {
      if (isNeeded || draft.text(path) === undefined) staying.push(path);
      else draft.remove(path);
    }
  }
  if (staying.length > 0)
    notes.push(`These stay, since other files use them or they are not text: ${listNames(staying, 5)}.`);
  updateReferrers(work, skills, null);
  updateMentions(work, skills, dropMentions ? 'drop' : 'list');
  return `Prune ${skills.length > 2 ? plural(skills.length, 'skill') : listWords(skills.map(({ name }) => name))}`;
}

/** A deny rule that names a whole tool takes its definition out of every context. */
export function pruneTools({ project, draft, notes }: Work, { tools }: ActionOf<'prune-tools'>): string {
  const faults: Diagnostic[] = [];
  const { permissions } = readJsonObject(project.tree, SHARED_SETTINGS, faults);
  if (faults[0]) throw new LoopfoldError({ ...faults[0], file: SHARED_SETTINGS });
  const listOf = (kind: string): unknown[] => (isRecord(permissions) ? [permissions[kind] ?? []].flat() : []);
  const withoutApprovals = editJsonList(
    draft.text(SHARED_SETTINGS) || '{}\n',
    ['permissions', 'allow'],
    listOf('allow'),
    (rule) => (tools.includes(String(rule)) ? undefined : rule),
  );
  draft.write(
    SHARED_SETTINGS,
    setJsonValue(withoutApprovals, ['permissions', 'deny'], unique([...listOf('deny'), ...tools])),
  );
  const losers = project.agents.filter((agent) => agent.tools?.some((rule) => tools.includes(rule)));
  if (losers.length > 0)
    notes.push(
      `Subagents lose these tools too. Some are listed by ${listNames(
        losers.map(({ name }) => name),
        5,
      )}.`,
    );
  return `Prune ${plural(tools.length, 'tool')}`;
}
