import { similarPairs, type SimilarPair } from '../../audit/overlap';
import { countShared, termsOf } from '../../changes/boundary/conflicts';
import { unique } from '../../collections';
import { listingEntryOf } from '../../loop/built-in-tools';
import { memoize } from '../../memoize';
import { canLoad } from '../../project/access';
import { textField } from '../../project/frontmatter';
import type { Project, Skill } from '../../project/types';
import { estimateTokens, listNames, oneLine, plural } from '../../text';
import { idOf, skillsNamed } from '../catalogue';
import { skillsLoadedBy, type TaskRuns } from '../inventory';
import type { LibraryAction, LibraryFinding } from '../types';
import { clustersOf } from './clusters';
import { stemsOf } from './stems';

const DUPLICATE_OVERLAP = 0.6;
/** Two short bodies can be alike by their form alone. */
const SHORTEST_BODY_TOKENS = 20;
const COMPETING = { candidate: 0.35, overlap: 0.6, terms: 3, ownTerms: 5 };
const FEWEST_MIX_UPS = 2;
/** What any description says, whatever its subject. */
const FRAME = `use used using when whenever user skill command ask asks asked want need request help handle about
  also include including like such into or if how what which can will should their them they has have
  使用 用于 用户 技能 当 时 的 和 与 或 在 了 需要 请求 适用 帮助 进行 处理 时使用`;

/** Plugins are installed apart, so what two of them share may be meant. */
function sharePlace(skills: Skill[]): boolean {
  return skills.some(({ plugin }) => !plugin) || unique(skills.map(({ plugin }) => plugin)).length < skills.length;
}

function describeAll(project: Project, skills: Skill[]): LibraryAction {
  return {
    kind: 'describe',
    descriptions: skills.map((skill) => ({ skill: idOf(project, skill), description: oneLine(skill.description) })),
  };
}

const duplicateGroups = memoize((project: Project): { skills: Skill[]; overlap: number }[] => {
  const skills = project.skills.filter(({ body }) => estimateTokens(body) >= SHORTEST_BODY_TOKENS);
  const pairs = similarPairs(
    skills.map(({ body }) => body),
    DUPLICATE_OVERLAP,
  );
  return clustersOf(pairs).map(({ members, overlap }) => ({
    // A copy is usually named after its original, with something added.
    skills: members
      .flatMap((index) => skills[index] ?? [])
      .sort((first, second) => first.callName.length - second.callName.length),
    overlap,
  }));
});

function duplicates(project: Project): LibraryFinding[] {
  return duplicateGroups(project).map(({ skills, overlap }) => {
    const ids = skills.map((skill) => idOf(project, skill));
    const isOnePlace = sharePlace(skills);
    const share = `${skills.length > 2 ? 'at least ' : ''}${Math.floor(overlap * 100)}%`;
    return {
      id: `duplicate:${ids[0]}`,
      kind: 'duplicate',
      severity: isOnePlace ? 'warning' : 'note',
      message: `${listNames(ids, 4)} ${overlap === 1 ? 'have the same text' : `share ${share} of their text`}.${
        isOnePlace ? '' : ' They are in different plugins, so a merge takes the skill out of all but one.'
      }`,
      skills: ids,
      evidence: skills.map(({ path }) => ({ path })),
      actions: [
        { kind: 'merge', skills: ids },
        { kind: 'prune', skills: ids.slice(1) },
      ],
    };
  });
}

/** The words that tell each description from the others: not the frame, nor what a third of a library says. */
function tellingTerms(descriptions: string[]): Set<string>[] {
  const frame = termsOf(FRAME);
  const all = descriptions.map((text) => [...stemsOf([...termsOf(text)].filter((term) => !frame.has(term)))]);
  const uses = Map.groupBy(all.flat(), (term) => term);
  const most = Math.max(8, descriptions.length / 3);
  return all.map((terms) => new Set(terms.filter((term) => (uses.get(term)?.length ?? 0) <= most)));
}

const competingDescriptions = memoize((project: Project): LibraryFinding[] => {
  const copies = new Set(duplicateGroups(project).flatMap(({ skills }) => skills.slice(1)));
  const skills = project.skills.filter(
    (skill) => canLoad(project, null, skill) && textField(skill.fields.description) && !copies.has(skill),
  );
  const texts = skills.map((skill) => listingEntryOf(skill).slice(`- ${skill.callName}: `.length));
  const terms = tellingTerms(texts);
  const pointsTo = (from: number, to: number): boolean => {
    const { name } = skills[to] as Skill;
    return name !== skills[from]?.name && Boolean(texts[from]?.includes(name.includes('-') ? name : `\`${name}\``));
  };
  // Testing in Python and testing in JavaScript: each says much that the other does not, its own name among it.
  const standsApart = (from: number, to: number): boolean => {
    const own = new Set([...(terms[from] ?? [])].filter((term) => !terms[to]?.has(term)));
    return own.size >= COMPETING.ownTerms && countShared(stemsOf(termsOf(skills[from]?.name ?? '')), own) > 0;
  };
  const pairs = similarPairs(
    terms.map((own) => [...own].join(' ')),
    COMPETING.candidate,
    1,
  ).flatMap(({ first, second }): SimilarPair[] => {
    const [left, right] = [terms[first], terms[second]] as [Set<string>, Set<string>];
    const shared = countShared(left, right);
    const overlap = (2 * shared) / (left.size + right.size);
    const isAlike = overlap >= COMPETING.overlap && (shared >= COMPETING.terms || overlap === 1);
    // A description that names its neighbour has drawn the line between them.
    const isDrawn = pointsTo(first, second) || pointsTo(second, first);
    return isAlike && !isDrawn && !(standsApart(first, second) && standsApart(second, first))
      ? [{ first, second, overlap }]
      : [];
  });
  return clustersOf(pairs).map(({ members }) => {
    const rivals = members.flatMap((index) => skills[index] ?? []);
    const ids = rivals.map((skill) => idOf(project, skill));
    const [first = [], second] = members.map((index) => terms[index]);
    const shared = [...first].filter((term) => second?.has(term)).length;
    return {
      id: `competing:${ids[0]}`,
      kind: 'competing',
      // The user starts a command by its name, whatever its description says.
      severity: sharePlace(rivals) && rivals.some(({ kind }) => kind === 'skill') ? 'warning' : 'note',
      message: `The descriptions of ${listNames(ids, 4)} claim the same requests${
        rivals.length === 2 ? `: they share ${plural(shared, 'key word')}` : ''
      }.`,
      skills: ids,
      evidence: rivals.map(({ path, description }) => ({ path, text: oneLine(description) })),
      actions: [describeAll(project, rivals), { kind: 'merge', skills: ids }],
    };
  });
});

/** Runs that loaded another skill in place of the one that their task expects. */
function mixUps(project: Project, tasks: TaskRuns[]): LibraryFinding[] {
  const all = tasks.flatMap(({ expects, runs }) =>
    runs.flatMap(({ summary }) => {
      const loaded = unique(skillsLoadedBy(summary));
      const strays = loaded.filter((name) => !expects.includes(name));
      return expects.filter((name) => !loaded.includes(name)).flatMap((wanted) => strays.map((got) => [wanted, got]));
    }),
  );
  return [...Map.groupBy(all, (pair) => pair.join('\n')).values()].flatMap((own): LibraryFinding[] => {
    const rivals = (own[0] ?? []).flatMap((name) => skillsNamed(project, name).slice(0, 1));
    if (own.length < FEWEST_MIX_UPS || rivals.length < 2) return [];
    const ids = rivals.map((skill) => idOf(project, skill));
    return [
      {
        id: `mixed-up:${ids[0]}`,
        kind: 'competing',
        severity: 'warning',
        message: `${plural(own.length, 'run')} loaded \`${ids[1]}\` where the task expects \`${ids[0]}\`.`,
        skills: ids,
        evidence: rivals.map(({ path, description }) => ({ path, text: oneLine(description) })),
        actions: [describeAll(project, rivals), { kind: 'merge', skills: ids }],
      },
    ];
  });
}

/** Skills that say the same, and descriptions that compete for the same requests. */
export function overlapFindings(project: Project, tasks: TaskRuns[]): LibraryFinding[] {
  return [...duplicates(project), ...mixUps(project, tasks), ...competingDescriptions(project)];
}
