import type { Rewrite } from './text-calls';

const MARKS = '[`*"\'“”「」]*';
const CLOSING = new RegExp(`^(${MARKS})(\\s*(?:(?:sub-?)?agent\\b|specialist\\b|子?代理|智能体))?`, 'i');
const VERBS = 'ask|call|invoke|launch|spawn|consult|dispatch|delegate to|hand (?:off|over) to';
const DELEGATING_VERB = new RegExp(`\\b(${VERBS})(\\s+)(?:the |an? |our )?(${MARKS})$`, 'i');
const TYPE_KEY = new RegExp(`subagent[_ ]?type(${MARKS}\\s*[:=]?\\s*${MARKS})$`, 'i');
/** The nearest `Task` or `Agent` that opens this call: on its line, or alone at the end of a line just above. */
const CALL_OPENER =
  /\b(?:Task|Agent)\b(?=(?:(?!\bTask\b|\bAgent\b|subagent_type).)*$|\s*[:({]+\s*\n(?:(?!subagent_type).*\n){0,2}.*$)/;
const PROMPT_KEY = /^((?:(?!subagent_type).*\n){0,2}?(?:(?!subagent_type).)*?\b)prompt(?=["']?\s*[:=])/;
const POSITIONAL_CALL = /\b(?:Task|Agent)\("([^"]*)",\s*"([^"]*)",\s*"$/;

/** Only the text just before a name can belong to its call, and searching all of a file would be quadratic. */
function replaceAtEnd(text: string, rewrite: (tail: string) => string): string {
  const cut = Math.max(0, text.length - 600);
  return text.slice(0, cut) + rewrite(text.slice(cut));
}

function withVerb(before: string, verb: string): string {
  return replaceAtEnd(before, (tail) =>
    tail.replace(DELEGATING_VERB, (_, old: string, space: string, marks: string) => {
      const cased = /^[A-Z]/.test(old) ? verb.charAt(0).toUpperCase() + verb.slice(1) : verb;
      return `${cased}${space}the ${marks}`;
    }),
  );
}

function syntaxAsSkill(before: string, after: string, skill: string): string {
  if (/@(agent-)?$/.test(before.slice(-7))) {
    const opening = replaceAtEnd(before, (tail) => tail.replace(/`?@(agent-)?$/, '`'));
    return `${withVerb(opening, 'use')}${skill}\` skill${after.replace(/^`?( (sub)?agent\b)?/, '')}`;
  }
  const positional = POSITIONAL_CALL.exec(before);
  if (positional) {
    const [, label, prompt] = positional;
    return `${before.slice(0, positional.index)}Skill(skill: "${skill}", args: "${label}: ${prompt}${after}`;
  }
  const opening = replaceAtEnd(before, (tail) => tail.replace(TYPE_KEY, 'skill$1').replace(CALL_OPENER, 'Skill'));
  return opening + skill + after.replace(PROMPT_KEY, '$1args');
}

/** "Ask the `returns` subagent" becomes "Use the `returns` skill". */
export function asSkill(skill: string): Rewrite {
  return (text, { start, end, kind }) => {
    const [before, after] = [text.slice(0, start), text.slice(end)];
    if (kind === 'syntax') return syntaxAsSkill(before, after, skill);
    if (kind !== 'prose') return null;
    const isChinese = /\p{Script=Han}[`*\s]*$/u.test(before.slice(-4));
    return withVerb(before, 'use') + skill + after.replace(CLOSING, isChinese ? '$1技能' : '$1 skill');
  };
}

/** A new name means the same in any sentence, so a plain mention is renamed too where it is marked as a name. */
export function asAgent(name: string): Rewrite {
  return (text, { start, end, kind }) => {
    const isMarked = CLOSING.exec(text.slice(end))?.[0] !== '';
    return kind === 'mention' && !isMarked ? null : text.slice(0, start) + name + text.slice(end);
  };
}

/** Inside a merged prompt, a call to another member becomes a pointer to that member's part. */
export const asOwnPart: Rewrite = (text, { name, start, end, kind }) => {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  if (kind === 'prose')
    return withVerb(before, 'follow') + name + after.replace(CLOSING, '$1 part of these instructions');
  if (kind !== 'syntax') return null;
  const opening = replaceAtEnd(before, (tail) =>
    tail
      .replace(/@(agent-)?$/, 'your own part ')
      .replace(TYPE_KEY, 'your own part$1')
      .replace(CALL_OPENER, 'Self'),
  );
  return opening + name + after;
};
