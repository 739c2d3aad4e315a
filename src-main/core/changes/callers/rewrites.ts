import { unique } from '../../collections';
import { AGENT_NOUN, MARKS, unmarked } from '../../graph/phrases';
import type { Reference } from '../../graph/references';
import type { Splice } from '../editing/splices';

/** A reference with the text that can belong to its call. */
export interface Site extends Reference {
  before: string;
  after: string;
  /** Whether a name means one of the agents that are being replaced. */
  isReplaced: (name: string) => boolean;
  isAgent: (name: string) => boolean;
}

/** The edits round one reference, or null to leave it to the user. */
export type Rewrite = (site: Site) => Splice[] | null;

const NOUN = new RegExp(`^(${MARKS})(\\s*${AGENT_NOUN})?`, 'i');
const VERBS = 'ask|call|invoke|launch|spawn|start|consult|dispatch|delegate to|hand (?:off|over) to';
const DELEGATING_VERB = new RegExp(`\\b(?:${VERBS})\\s+(?:the |an? |our )?(?=${MARKS}(?:@(?:agent-|")?)?$)`, 'i');
const TYPE_KEY = new RegExp(`subagent[_ ]?type(?=${MARKS}\\s*[:=]?\\s*${MARKS}$)`, 'i');
/** The nearest `Task` or `Agent` that opens this call: on its line, or alone at the end of a line just above. */
const CALL_OPENER =
  /\b(?:Task|Agent)\b(?=(?:(?!\bTask\b|\bAgent\b|subagent_type).)*subagent.?type.{0,12}$|\s*[:({]+\s*\n(?:(?!subagent_type).*\r?\n){0,2}.*$)/;
const PROMPT_KEY = /(?<=^(?:(?:(?!subagent_type).)*\r?\n){0,2}(?:(?!subagent_type).)*)\bprompt(?=["']?\s*[:=])/;
const POSITIONAL_CALL = /\b(?:Task|Agent)\("([^"]*)",\s*"([^"]*)",\s*"$/;
/** The delegation tool, named in the same sentence with no other agent between. */
const TOOL_BEFORE = /\b(?:Task|Agent)(?=[`*]* ?(?:tool\b|工具)(?:(?!agent|[.;。]\s).)*$)/;
const TOOL_AFTER = /(?<=^\S*(?: (?:sub-?)?agent)?(?:(?!agent|[.;。]\s).)*)\b(?:Task|Agent)(?=[`*]* ?(?:tool\b|工具))/;

type Wording = string | ((match: RegExpExecArray) => string);

function replaceIn(text: string, offset: number, pattern: RegExp, wording: Wording): Splice[] {
  const match = pattern.exec(text);
  if (!match) return [];
  const start = offset + match.index;
  return [{ start, end: start + match[0].length, text: typeof wording === 'string' ? wording : wording(match) }];
}

function inBefore({ before, start }: Site, pattern: RegExp, wording: Wording): Splice[] {
  return replaceIn(before, start - before.length, pattern, wording);
}

function inAfter({ after, end }: Site, pattern: RegExp, wording: Wording): Splice[] {
  return replaceIn(after, end, pattern, wording);
}

function rename({ start, end }: Site, text: string): Splice {
  return { start, end, text };
}

function withVerb(site: Site, verb: string): Splice[] {
  const capitalised = verb.charAt(0).toUpperCase() + verb.slice(1);
  return inBefore(site, DELEGATING_VERB, ([old]) => `${/^[A-Z]/.test(old) ? capitalised : verb} the `);
}

function isMention({ before }: Site): boolean {
  return /@(agent-|")?$/.test(before.slice(-7));
}

/** Rewrites "the a, b and c agents" as a whole, where every item is an agent. `next` follows the noun. */
function relist(site: Site, items: string[], next = ''): Splice[] | null {
  const { phrase, before, after } = site;
  const written = before.slice(before.length - phrase.lead) + after.slice(0, phrase.trail);
  const isCounted = /\b(both|all|two|three|four|five|\d+)( of)?( the)? $/i.test(
    before.slice(0, before.length - phrase.lead),
  );
  const [noun = ''] = /^ [\w-]+/.exec(after.slice(phrase.trail)) ?? [];
  const isChoice = /\bor\b/.test(written);
  if (isCounted || items.length === 0 || !phrase.items.map(unmarked).every(site.isAgent)) return null;
  const list = new Intl.ListFormat('en-GB', { type: isChoice ? 'disjunction' : 'conjunction' }).format(items);
  const text = `${list}${items.length > 1 ? noun : noun.slice(0, -1)}${next && ` ${isChoice ? 'or' : 'and'} ${next}`}`;
  return [{ start: site.start - phrase.lead, end: site.end + phrase.trail + noun.length, text }];
}

function othersIn({ phrase, isReplaced }: Site): string[] {
  return phrase.items.filter((item) => !isReplaced(unmarked(item)));
}

function syntaxAsSkill(site: Site, skill: string): Splice[] | null {
  if (isMention(site)) {
    if (site.isCode) return null;
    return [
      ...withVerb(site, 'use'),
      ...inBefore(site, /`?@(agent-|")?$/, '`'),
      rename(site, skill),
      ...inAfter(site, /^( \(agent\)")?`?( (sub)?agent\b)?/, '` skill'),
    ];
  }
  const positional = inBefore(
    site,
    POSITIONAL_CALL,
    ([, label, prompt]) => `Skill(skill: "${skill}", args: "${label}: ${prompt}`,
  );
  if (positional.length > 0) return [...positional, rename(site, '')];
  const opener = inBefore(site, CALL_OPENER, 'Skill');
  // With no call round it, this is some program's own field.
  if (site.isCode && opener.length === 0 && !/`[^`\n]*$/.test(site.before)) return null;
  return [...opener, ...inBefore(site, TYPE_KEY, 'skill'), rename(site, skill), ...inAfter(site, PROMPT_KEY, 'args')];
}

/** "Ask the `returns` subagent" becomes "Use the `returns` skill". */
export function asSkill(skill: string): Rewrite {
  return (site) => {
    const { kind, phrase, before } = site;
    if (kind === 'syntax') return syntaxAsSkill(site, skill);
    if (kind !== 'prose') return null;
    // One loop cannot be "three review agents", so a count is left to the user.
    if (phrase.noun === 'plural') return relist(site, othersIn(site), `use the \`${skill}\` skill`);
    if (phrase.items.length > 1) return null;
    const chinese = /^[`*]* /.test(site.after) ? ' 技能' : '技能';
    const noun = /\p{Script=Han}[`*\s]*$/u.test(before.slice(-4)) ? chinese : ' skill';
    const toolBefore = inBefore(site, TOOL_BEFORE, 'Skill');
    return [
      ...toolBefore,
      ...withVerb(site, toolBefore.length > 0 ? 'load' : 'use'),
      rename(site, skill),
      ...inAfter(site, NOUN, ([, marks]) => marks + noun),
      ...inAfter(site, TOOL_AFTER, 'Skill'),
    ];
  };
}

/** A new name means the same in any sentence, so a plain mention is renamed too where it is marked as a name. */
export function asAgent(name: string): Rewrite {
  return (site) => {
    const { kind, phrase, after, isReplaced } = site;
    const isPlainWord = /^[A-Za-z]+$/.test(site.name);
    const isNamed = phrase.noun === 'singular' || (!isPlainWord && (phrase.noun !== null || /^[`*"'”」]/.test(after)));
    if (kind === 'mention' && !isNamed) return null;
    if (phrase.items.length - othersIn(site).length < 2) return [rename(site, name)];
    const marks = /^[`*]*/.exec(phrase.items[0] ?? '')?.[0] ?? '';
    const items = unique(phrase.items.map((item) => (isReplaced(unmarked(item)) ? marks + name + marks : item)));
    return phrase.noun === 'plural' ? relist(site, items) : [rename(site, name)];
  };
}

/** Inside a merged prompt, a call to another member becomes a pointer to that member's part. */
export const asOwnPart: Rewrite = (site) => {
  if (site.kind === 'syntax') {
    if (isMention(site) && site.isCode) return null;
    if (isMention(site))
      return [...inBefore(site, /@(agent-|")?$/, 'your own part '), ...inAfter(site, /^ \(agent\)"/, '')];
    return [...inBefore(site, CALL_OPENER, 'Self'), ...inBefore(site, TYPE_KEY, 'your own part')];
  }
  if (site.kind !== 'prose' || site.phrase.noun === 'plural' || site.phrase.items.length > 1) return null;
  if (TOOL_BEFORE.test(site.before)) return null;
  return [
    ...withVerb(site, 'follow'),
    ...inAfter(
      site,
      new RegExp(`${NOUN.source}( (?:via|with|using|through) the \`?(?:Task|Agent)\`? tool)?`, 'i'),
      ([, marks]) => `${marks} part of these instructions`,
    ),
  ];
};
