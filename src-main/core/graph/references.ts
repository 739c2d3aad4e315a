import { groupBy } from '../collections';
import { memoize } from '../memoize';
import { frontmatterOf } from '../project/markdown-file';
import { BUILT_IN_AGENTS } from '../project/tool-names';
import { isWithin, type TreeFile } from '../project/tree';
import type { Agent, Project } from '../project/types';
import { escapeRegExp } from '../text';

export interface Reference {
  /** The name as written, and where it stands in the file. */
  name: string;
  start: number;
  end: number;
  line: number;
  /** `syntax` is a call that a program could read, such as `subagent_type: "x"`. `prose` asks for one in words. */
  kind: 'syntax' | 'prose' | 'mention' | 'negation';
}

const NAME_TOKEN = /[A-Za-z0-9_]+(?:[-:.][A-Za-z0-9_]+)*/g;
const MARK = '[`*"\'“”「」]*';
const SYNTAX_BEFORE = new RegExp(
  `(subagent[_ ]?type${MARK}\\s*[:=]?\\s*${MARK}|@(agent-)?|\\b(Task|Agent)\\((?:"[^"]*",\\s*){2}")$`,
  'i',
);
const VERB_BEFORE = new RegExp(
  `(\\b(use|uses|ask|asks|call|calls|invoke|invokes|launch|spawn|run|consult|dispatch|delegates? to|escalate to|(hand|send|route|pass|delegate|forward|go)\\w*\\b[^.]{0,60}\\bto)\\s+(the |an? |our )?|(调用|使用|交给|委托给?|派发给?|转给|启动)\\s*)${MARK}$`,
  'i',
);
const NOUN_AFTER = new RegExp(`^${MARK}\\s*((sub-?)?agent\\b|specialist\\b|子?代理|智能体)`, 'i');
const VERB_AFTER = new RegExp(`^${MARK}\\s*(に依頼|を呼|を使)`);
const NEGATION_BEFORE =
  /(\b(never|not|don't|avoid|without|instead of)\b(\s+\S+){0,3}\s*|(不要|禁止|不得|无需).{0,6})\W*$/i;
const ARROW = '(→|->|=>|⟶)';
const ARROW_BEFORE = new RegExp(`${ARROW}\\s*${MARK}$`);
const ARROW_AFTER = new RegExp(`^${MARK}\\s*${ARROW}`);
/** The most text on either side of a name that bears on its meaning. */
const CONTEXT_LENGTH = 200;

function classify(name: string, before: string, after: string): Reference['kind'] | null {
  if (SYNTAX_BEFORE.test(before)) return 'syntax';
  if (/[/\\]$/.test(before) || /^[/\\]\w/.test(after) || /^[`*"']*\s*skill\b/i.test(after)) return null;
  const isMarked = /(`|\*\*)$/.test(before) && /^(`|\*\*)/.test(after);
  const fillsCell = /\|\s*[`*]*$/.test(before) && /^[`*]*\s*\|/.test(after);
  const inChain = ARROW_BEFORE.test(before) || ARROW_AFTER.test(after);
  const hasNoun = NOUN_AFTER.test(after);
  // A plain word such as "writer" is a name only where the text marks it as one.
  if (/^[A-Za-z]+$/.test(name) && !isMarked && !hasNoun && !fillsCell && !inChain) return null;
  if (NEGATION_BEFORE.test(before)) return 'negation';
  const isRouted = hasNoun && /(^\s*([-*]|\d+\.)|:)\s*(the\s+)?[`*]*$/i.test(before);
  return VERB_BEFORE.test(before) || VERB_AFTER.test(after) || fillsCell || inChain || isRouted ? 'prose' : 'mention';
}

function bodyStart(file: TreeFile): number {
  const text = file.text ?? '';
  return text.length - (frontmatterOf(file)?.body ?? text).length;
}

/** The words of a file that could be names, so that most files are ruled out without another scan. */
const tokensOf = memoize(
  (file: TreeFile): Set<string> => new Set(file.text?.replaceAll('@agent-', '@').match(NAME_TOKEN) ?? []),
);

function isToken(name: string): boolean {
  return name.match(NAME_TOKEN)?.[0] === name;
}

function couldName(file: TreeFile, name: string): boolean {
  return isToken(name) ? tokensOf(file).has(name) : (file.text?.includes(name) ?? false);
}

/** Where a file's body refers to any of the names. */
export function findReferences(file: TreeFile, names: readonly string[]): Reference[] {
  if (names.length === 0) return [];
  const text = file.text ?? '';
  const longestFirst = names.toSorted((first, second) => second.length - first.length).map(escapeRegExp);
  const pattern = new RegExp(`(?:(?<=@agent-)|(?<!\\w|\\w[-:.]))(?:${longestFirst.join('|')})(?!\\w|[-:.]\\w)`, 'g');
  pattern.lastIndex = bodyStart(file);
  let line = 1;
  let lineStart = 0;
  return [...text.matchAll(pattern)].flatMap(({ 0: name, index: start }) => {
    for (let next = text.indexOf('\n', lineStart); next !== -1 && next < start; next = text.indexOf('\n', lineStart)) {
      lineStart = next + 1;
      line++;
    }
    const end = start + name.length;
    const before = text.slice(Math.max(lineStart, start - CONTEXT_LENGTH), start);
    const kind = classify(name, before, text.slice(end, end + CONTEXT_LENGTH).split('\n')[0] ?? '');
    return kind ? [{ name, start, end, line, kind }] : [];
  });
}

export function namesOf(agent: Agent): string[] {
  return agent.plugin ? [agent.callName, `${agent.plugin.name}::${agent.name}`, agent.name] : [agent.name];
}

const agentsByName = memoize((project: Project): Map<string, { agent: Agent }[]> =>
  groupBy(
    project.agents.flatMap((agent) => namesOf(agent).map((name) => ({ name, agent }))),
    ({ name }) => name,
  ),
);

const unusualNames = memoize((project: Project): string[] =>
  [...agentsByName(project).keys()].filter((name) => !isToken(name)),
);

export function agentNamesIn(project: Project, file: TreeFile): string[] {
  const known = agentsByName(project);
  const [few, many] = known.size < tokensOf(file).size ? [known, tokensOf(file)] : [tokensOf(file), known];
  return [
    ...[...few.keys()].filter((name) => many.has(name)),
    ...unusualNames(project).filter((name) => couldName(file, name)),
  ];
}

/** The agents that a name can mean in a file: its own plugin's first, then the project's, then the only one. */
export function resolveName(project: Project, name: string, fromPath: string): Agent[] {
  const candidates = (agentsByName(project).get(name) ?? []).map(({ agent }) => agent);
  const nearby = candidates.filter(({ plugin }) => plugin && plugin.root !== '' && isWithin(fromPath, plugin.root));
  const own = candidates.filter(({ plugin }) => !plugin);
  return [nearby, own].find((agents) => agents.length > 0) ?? (candidates.length === 1 ? candidates : []);
}

/** Calls by `subagent_type` to agents that neither the project nor Claude Code defines. */
export function unresolvedCalls(project: Project, text: string): { name: string; offset: number }[] {
  return [...text.matchAll(/subagent_type["']?\s*[:=]\s*["'`]([\w:.-]+)["'`]/g)]
    .map(({ 1: name = '', index }) => ({ name, offset: index }))
    .filter(({ name }) => !agentsByName(project).has(name) && !BUILT_IN_AGENTS.includes(name));
}
