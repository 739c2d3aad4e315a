import { fencedLines } from '../changes/editing/markdown';
import { unique } from '../collections';
import { memoize } from '../memoize';
import { frontmatterOf } from '../project/markdown-file';
import { MAIN_NAME } from '../project/origin';
import { BUILT_IN_AGENTS } from '../project/tool-names';
import { isWithin, type TreeFile } from '../project/tree';
import type { Agent, Project } from '../project/types';
import { NameIndex } from './name-index';
import { isPartOfIdentifier, MARKS, type Phrase, readPhrase } from './phrases';

export interface Reference {
  /** The name as defined, and where it stands in the file. The text there may differ in letter case and hyphens. */
  name: string;
  start: number;
  end: number;
  line: number;
  /** `syntax` is a call that a program could read, such as `subagent_type: "x"`. `prose` asks for one in words. */
  kind: 'syntax' | 'prose' | 'mention' | 'negation';
  /** In a code block, or in a code span that holds more than the name. */
  isCode: boolean;
  phrase: Phrase;
}

const TYPE_BEFORE = new RegExp(
  `(subagent[_ ]?type${MARKS}\\s*[:=]?\\s*${MARKS}|\\b(Task|Agent)\\((?:"[^"]*",\\s*){2}")$`,
  'i',
);
const AT_BEFORE = /@(agent-)?$/;
/** How Claude Code's own completion writes a mention: `@"billing (agent)"`. */
const QUOTED_AT_AFTER = /^ \(agent\)"/;
const FLAG_BEFORE = /--agent[= ]+["']?$/;
/** Verbs that take an agent and hardly anything else, and those that may as well take a person or a department. */
const DELEGATES = /\b(?:(?:delegat\w+|rout(?:e|es|ing)|hand\w*(?: \w+)? (?:off|over))\b[^.,;]{0,60}\bto|spawns?) $/i;
const TURNS_TO = /\b(?:(?:ask|call|consult|invoke)s?|(?:escalate|send|forward|pass|hand)s?\b[^.,;]{0,60}\bto) $/i;
const ARROW = '(→|->|=>|⟶)';
const ARROW_BEFORE = new RegExp(`${ARROW}\\s*${MARKS}$`);
const ARROW_AFTER = new RegExp(`^${MARKS}\\s*-?${ARROW}`);
/** In "set the stage to `x` → pause", the stage of the chain is the whole clause and not the name. */
const OPENS_CHAIN = new RegExp(`(^|[^\\w\\s\`*])\\s*(\\* )?${MARKS}$`);
const AGENT_COLUMN = /agent|helper|specialist|delegate|route|handler|expert|\bwho\b|\brole\b|代理|智能体|角色|负责/i;
/** The most text on either side of a name that bears on its meaning. */
const CONTEXT_LENGTH = 200;

interface Surroundings {
  before: string;
  after: string;
  isCode: boolean;
  /** The heading of the table column that it stands in. */
  column: () => string;
  /** Another agent is named on its line. */
  hasCompany: boolean;
}

function classify(name: string, phrase: Phrase, around: Surroundings): Reference['kind'] | null {
  const { before, after, isCode } = around;
  if (TYPE_BEFORE.test(before)) return 'syntax';
  if (before.endsWith('@"') && QUOTED_AT_AFTER.test(after))
    return readPhrase(name, before.slice(0, -2), after).isNegated ? 'negation' : 'syntax';
  if (FLAG_BEFORE.test(before)) return 'mention';
  if (isPartOfIdentifier(before.replace(/@agent-$/, '@'), after) || /^[`*"']*\s*(skill\b|技能)/i.test(after))
    return null;
  const at = AT_BEFORE.exec(before.slice(-7));
  // In code, a bare `@name` is a decorator, a scope or a handle.
  if (at && isCode && !at[1]) return /^[A-Za-z]+$/.test(name) ? null : 'mention';
  if (at) return readPhrase(name, before.slice(0, -at[0].length), after).isNegated ? 'negation' : 'syntax';

  const isMarked = /(`|\*\*)$/.test(before) && /^(`|\*\*)/.test(after);
  const fillsCell = /\|\s*[`*]*$/.test(before) && /^[`*]*\s*\|/.test(after);
  const inChain =
    (ARROW_BEFORE.test(before) && (phrase.isObject || phrase.noun !== null)) ||
    (ARROW_AFTER.test(after) && OPENS_CHAIN.test(before));
  const inChinese = phrase.hasVerb && /\p{Script=Han}\s*$/u.test(before.slice(-3));
  // A plain word such as "writer" is a name only where the text marks it as one.
  const isPlainWord = /^[A-Za-z]+$/.test(name);
  const isDelegatedTo = phrase.isObject && DELEGATES.test(before);
  if (isPlainWord && !isMarked && !phrase.noun && !fillsCell && !inChain && !inChinese && !isDelegatedTo)
    return phrase.isObject && TURNS_TO.test(before) ? 'mention' : null;
  if (phrase.isNegated) return 'negation';
  const isRouted =
    (phrase.noun === 'singular' && /(^\s*([-*]|\d+\.)|:)\s*(the\s+)?[`*]*$/i.test(before)) ||
    (fillsCell && (!isPlainWord || AGENT_COLUMN.test(around.column()))) ||
    (inChain && (!isPlainWord || isMarked || phrase.noun !== null || around.hasCompany));
  return isRouted || (phrase.hasVerb && (phrase.noun !== null || phrase.isObject)) ? 'prose' : 'mention';
}

/** Inside a code span that holds more than the name, as in `npm run billing`. */
function isInLongerSpan(before: string, after: string): boolean {
  const isOpen = before.split('`').length % 2 === 0 && after.includes('`');
  return isOpen && !(/`(@(agent-)?)?$/.test(before) && after.startsWith('`'));
}

/** For each line, the first line of the table that it is a row of. */
function tableHeads(lines: readonly string[]): string[] {
  let head = '';
  return lines.map((line) => (head = line.includes('|') ? head || line : ''));
}

function bodyStart(file: TreeFile): number {
  const text = file.text ?? '';
  return text.length - (frontmatterOf(file)?.body ?? text).length;
}

/** Where a file's body refers to any of the names. */
export function findReferences(file: TreeFile, names: readonly string[] | NameIndex): Reference[] {
  const text = file.text ?? '';
  const matches = (names instanceof NameIndex ? names : new NameIndex(names)).find(text, bodyStart(file));
  if (matches.length === 0) return [];
  const lines = text.split('\n');
  const fenced = text.includes('```') || text.includes('~~~') ? fencedLines(lines) : [];
  let heads: string[] | undefined;
  let [row, lineStart] = [0, 0];
  return matches.flatMap(({ name, start }, index) => {
    while (lineStart + (lines[row]?.length ?? Infinity) < start) lineStart += (lines[row++]?.length ?? 0) + 1;
    const [end, lineEnd] = [start + name.length, lineStart + (lines[row]?.length ?? 0)];
    const before = text.slice(Math.max(lineStart, start - CONTEXT_LENGTH), start);
    const after = text.slice(end, Math.min(lineEnd, end + CONTEXT_LENGTH)).trimEnd();
    const phrase = readPhrase(name, before, after);
    const isCode = fenced[row] || isInLongerSpan(before, after);
    const kind = classify(name, phrase, {
      before,
      after,
      isCode,
      column: () => (heads ??= tableHeads(lines))[row]?.split('|')[before.split('|').length - 1] ?? '',
      hasCompany: [matches[index - 1], matches[index + 1]].some(
        (other) => other && other.name !== name && other.start >= lineStart && other.start < lineEnd,
      ),
    });
    // With no verb, "After: Code Reviewer agent" is a label and asks for nothing.
    const isLabel = kind === 'prose' && !phrase.hasVerb && !text.startsWith(name, start);
    return kind ? [{ name, start, end, line: row + 1, kind: isLabel ? 'mention' : kind, isCode, phrase }] : [];
  });
}

export function isCall({ kind }: Reference): boolean {
  return kind === 'syntax' || kind === 'prose';
}

export function namesOf(agent: Agent): string[] {
  if (agent.origin && agent.name === MAIN_NAME) return [];
  return agent.plugin ? [agent.callName, `${agent.plugin.name}::${agent.name}`, agent.name] : [agent.name];
}

const agentsByName = memoize((project: Project): Map<string, { agent: Agent }[]> =>
  Map.groupBy(
    project.agents.flatMap((agent) => namesOf(agent).map((name) => ({ name, agent }))),
    ({ name }) => name,
  ),
);

export const agentNameIndex = memoize((project: Project): NameIndex => new NameIndex(agentsByName(project).keys()));

export function agentNamesIn(project: Project, file: TreeFile): string[] {
  return unique(
    agentNameIndex(project)
      .find(file.text ?? '')
      .map(({ name }) => name),
  );
}

/** The agents that a name can mean in a file: its own plugin's first, then the project's, then the only one. */
export function resolveName(project: Project, name: string, fromPath: string): Agent[] {
  const candidates = (agentsByName(project).get(name) ?? []).map(({ agent }) => agent);
  const nearby = candidates.filter(({ plugin }) => plugin && plugin.root !== '' && isWithin(fromPath, plugin.root));
  const own = candidates.filter(({ plugin }) => !plugin);
  const inSameSource = own.filter(({ origin, path }) => origin?.kind === 'code' && path === fromPath);
  return [nearby, inSameSource, own].find((agents) => agents.length > 0) ?? (candidates.length === 1 ? candidates : []);
}

/** Calls by `subagent_type` to agents that neither the project nor Claude Code defines. */
export function unresolvedCalls(project: Project, text: string): { name: string; offset: number }[] {
  return [...text.matchAll(/subagent_type["']?\s*[:=]\s*["'`]([\w:.-]+)["'`]/g)]
    .map(({ 1: name = '', index }) => ({ name, offset: index }))
    .filter(({ name }) => !agentsByName(project).has(name) && !BUILT_IN_AGENTS.includes(name));
}
