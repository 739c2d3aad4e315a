import { appendParagraph } from '../../changes/editing/draft';
import { setField } from '../../changes/editing/frontmatter-edits';
import { unique } from '../../collections';
import { isRecord, textField } from '../../project/frontmatter';
import { textAt } from '../../project/tree';
import type { Skill } from '../../project/types';
import { listNames, listWords, oneLine, sentencesOf, shorten } from '../../text';
import {
  formerNames,
  LONGEST_DESCRIPTION,
  MERGED_FROM,
  mergedFrom,
  ownFolder,
  requireSkill,
  skillOwners,
} from '../catalogue';
import type { ActionOf } from '../types';
import { checkedDescription, withFrontmatter } from './describe';
import { updateMentions } from './mentions';
import { additions } from './merge-bodies';
import { refuseLinked } from './prune';
import { updateReferrers } from './referrers';
import { evalFiles, mergeEvals } from './skill-evals';
import { canMove, relativePath, repoint, supportingFiles } from './skill-files';
import { refuse, type Work } from './work';

/** More would make a diff that nobody can review, and a skill that nothing can load. */
const MOST_MERGED = 50;
const CARRIED_FIELDS = ['name', 'description', 'when_to_use', 'metadata'];

function triggerTextOf({ fields }: Skill): string {
  return oneLine(`${textField(fields.description) ?? ''} ${textField(fields.when_to_use) ?? ''}`);
}

/** Every sentence of every description, once, as far as they fit. */
function joinedDescription([heir, ...others]: Skill[]): string {
  const sentences = unique(
    [oneLine(textField(heir?.fields.description) ?? ''), ...others.map(triggerTextOf)].flatMap(sentencesOf),
  );
  return sentences.reduce(
    (joined, sentence) => {
      const longer = `${joined}${/[。！？]$/.test(joined) ? '' : /[.!?]$/.test(joined) ? ' ' : '. '}${sentence}`;
      return longer.length <= LONGEST_DESCRIPTION ? longer : joined;
    },
    sentences.shift() ?? shorten(heir?.description ?? '', LONGEST_DESCRIPTION),
  );
}

/** Where each supporting file goes: beside the heir's own, unless one of them differs. */
function planMoves(
  { project, notes }: Work,
  heir: Skill,
  other: Skill,
  taken: Map<string, string | undefined>,
): [string, string][] {
  const { tree } = project;
  const evals = evalFiles(project, other);
  const files = supportingFiles(project, other).filter((path) => !evals.includes(path));
  const home = ownFolder(heir);
  if (files.length === 0) return [];
  if (home === null || !files.every((path) => canMove(tree, path))) {
    notes.push(`The other files of \`${ownFolder(other)}\` stay where they are, and the merged skill links to them.`);
    return [];
  }
  const under = (folder: string): [string, string][] =>
    files.map((path) => [path, `${folder}/${relativePath(other.path, path)}`]);
  const isFree = ([from, to]: [string, string]): boolean =>
    (!taken.has(to) && !tree.files.has(to)) || (taken.get(to) ?? textAt(tree, to)) === textAt(tree, from);
  const moves =
    [home, `${home}/${other.name}`, `${home}/${other.path.replaceAll('/', '-')}`]
      .map(under)
      .find((own) => own.every(isFree)) ?? [];
  for (const [from, to] of moves) taken.set(to, textAt(tree, from));
  return moves;
}

function noteDifferences({ project, notes }: Work, heir: Skill, other: Skill): void {
  const differing = unique([...Object.keys(other.fields), ...Object.keys(heir.fields)]).filter(
    (key) => !CARRIED_FIELDS.includes(key) && JSON.stringify(other.fields[key]) !== JSON.stringify(heir.fields[key]),
  );
  if (differing.length > 0)
    notes.push(
      `\`${other.callName}\` differs in ${listNames(differing)}. The values of \`${heir.callName}\` now hold for both.`,
    );
  const owners = skillOwners(project, other).filter((owner) => !skillOwners(project, heir).includes(owner));
  if (owners.length > 0)
    notes.push(`${listWords(owners)} owned \`${other.callName}\`, and will not own the merged skill.`);
  if (other.plugin && other.plugin !== heir.plugin)
    notes.push(`Whoever installs \`${other.plugin.name}\` alone no longer gets \`${other.name}\`.`);
}

export function merge(work: Work, action: ActionOf<'merge'>): string {
  const { project, draft } = work;
  const { tree } = project;
  const skills = unique(action.skills.map((id) => requireSkill(project, id)));
  const [heir, ...others] = skills;
  if (!heir || others.length === 0)
    return refuse('too-few-skills', 'A merge needs two different skills.', 'Name another.');
  for (const skill of skills) refuseLinked(project, skill);
  if (skills.length > MOST_MERGED)
    refuse(
      'too-many-skills',
      `One merge takes at most ${MOST_MERGED} skills, and ${skills.length} are chosen.`,
      'Choose fewer, or prune the copies.',
    );
  const description = checkedDescription(action.description ?? joinedDescription(skills));
  const taken = new Map<string, string | undefined>();
  const moves = new Map(others.flatMap((other) => planMoves(work, heir, other, taken)));
  const relocations = new Map([...moves, ...others.map(({ path }) => [path, heir.path] as const)]);

  for (const [from, to] of moves) {
    const text = textAt(tree, from) ?? '';
    draft.write(to, from.endsWith('.md') ? repoint(tree, text, { from, to, moves: relocations }) : text);
    draft.remove(from);
  }
  mergeEvals(work, heir, others, moves);
  for (const other of others) draft.remove(other.path);
  for (const { path, plugin } of [
    ...project.skills,
    ...project.agents,
    ...project.memory.map((file) => ({ ...file, plugin: null })),
  ])
    draft.update(path, (text) =>
      repoint(tree, text, { from: path, to: path, moves: relocations, pluginRoot: plugin?.root }),
    );

  let text = withFrontmatter(draft.text(heir.path) ?? '', heir);
  const whatItAdds = additions();
  whatItAdds(heir.body);
  const sections: string[] = [];
  for (const other of others) {
    const body = repoint(tree, other.body, {
      from: other.path,
      to: heir.path,
      moves: relocations,
      pluginRoot: other.plugin?.root,
    });
    const added = whatItAdds(body);
    // A description that the user wrote replaces the old ones. One that merely did not fit is kept.
    const unsaid =
      action.description === undefined
        ? sentencesOf(triggerTextOf(other)).filter((own) => !description.includes(own))
        : [];
    const parts = [unsaid.join(' '), added].filter((part) => part !== '');
    if (parts.length > 0) sections.push(`# From ${other.name}`, ...parts);
    noteDifferences(work, heir, other);
  }
  if (sections.length > 0) text = appendParagraph(text, sections.join('\n\n'));
  if (description !== oneLine(heir.description) || !heir.fields.description)
    text = setField(text, 'description', description);
  const names = unique([...mergedFrom(heir), ...others.flatMap((other) => [other.callName, ...formerNames(other)])]);
  const metadata = isRecord(heir.fields.metadata) ? heir.fields.metadata : {};
  draft.write(heir.path, text);
  updateReferrers(work, others, heir);
  updateMentions(work, others, heir);
  draft.update(heir.path, (merged) => setField(merged, 'metadata', { ...metadata, [MERGED_FROM]: names.join(', ') }));
  return `Merge ${listWords(
    others.map(({ name }) => name),
    2,
  )} into ${heir.name}`;
}
