/** The words round a name that say whether it is called. `before` and `after` are the rest of its line. */

export const MARKS = '[`*"\'“”「」]*';
export const AGENT_NOUN = '(?:(?:sub-?)?agent\\b|specialist\\b|子?代理|智能体)';

const ITEM = `${MARKS}\\w[\\w:.-]{0,80}(?<![:.-])${MARKS}`;
const SEPARATOR = '(?:, (?:and |or )?| (?:and|or|&) | ?[、和与及或] ?)';
const ITEMS_BEFORE = new RegExp(`(?<![\\w:.-])(?:${ITEM}${SEPARATOR}){1,12}${MARKS}$`);
const ITEMS_AFTER = new RegExp(`^${MARKS}(?:${SEPARATOR}${ITEM}){0,12}`);
const ENDS_WITH_SEPARATOR = new RegExp(`${SEPARATOR}$`);
const PLURAL_NOUN = /^ (?:(?:sub-?)?agents|specialists)\b/i;
const NOUN = new RegExp(`^${MARKS}\\s*${AGENT_NOUN}`, 'i');
const COUNT =
  '(?:\\d+(?:-\\d+)?|two|three|four|five|six|several|multiple|many|more|parallel|separate|both|all|up to|of) ';
const VERB = new RegExp(
  `(?:\\b(?:us(?:e|es|ing)|(?:ask|call|spawn|consult)(?:s|ing)?|invok(?:e|es|ing)|(?:launch|dispatch)(?:es|ing)?|run|start|escalate to|(?:hand|send|route|pass|delegate|forward|go)(?:s|es|d|ed|ing)?\\b[^.,;]{0,60}\\bto)\\s+(?:the |an? |our |${COUNT}){0,4}|(?:调用|使用|交给|交由|委托给?|派发给?|分配给|转给|转交给?|启动|派出|请|让)\\s*)$`,
  'i',
);
const VERB_AFTER = new RegExp(`^${MARKS}\\s*(に依頼|を呼|を使)`);
const NEGATION = "\\b(?:never|not|cannot|\\w+n['’]t|avoid|without|instead of|rather than|no need to|no longer)[*_]*";
const NEGATES_VERB = new RegExp(
  `${NEGATION}\\s+(?:(?:ever|just|also|\\w+ly|(?:need|try|have) to|to|\\w+ or)\\s+){0,2}$`,
  'i',
);
const NEGATES_NAME = new RegExp(`(?<!\\b(?:if|when|unless) )${NEGATION}(?:\\s+[\\w'-]+){0,3}\\s*$`, 'i');
const NEGATES_IN_CHINESE =
  /(不要|禁止|不得|无需|不能|不必|不应|不可|不用|[请切]勿|(?<![分特区识类])别)(?!忘)[^，。；：,;]{0,12}$/;
/** What can follow a name that is the object of its verb. Any other word makes it an adjective: "the `billing` table". */
const ENDS_OBJECT = new RegExp(
  `^${MARKS}(?:\\s*(?:$|[^\\w\\s\`*"'])|\\s+(?:to|for|with|when|whenever|if|and|or|on|in|at|about|as|after|before|first|next|last|then|again|only|once|instead|via|using|through|so|unless|until|which|whether|what|how|why|that|from|by|now|\\w+ly)\\b)`,
  'i',
);

/** A name, or a list of names that share a verb or a noun, as in "the review and billing agents". */
export interface Phrase {
  /** How far it reaches to either side of the name, marks included. */
  lead: number;
  trail: number;
  /** The list's items as written, this name among them. */
  items: string[];
  noun: 'singular' | 'plural' | null;
  hasVerb: boolean;
  isNegated: boolean;
  /** No other noun follows it. */
  isObject: boolean;
}

export function unmarked(item: string): string {
  return item.replace(/^[`*"'“”「」]+|[`*"'“”「」]+$/g, '');
}

function looksLikeName(item: string): boolean {
  return /[`*_-]/.test(item);
}

export function readPhrase(name: string, before: string, after: string): Phrase {
  const opening = /[`*"'“”「」]{0,4}$/.exec(before.slice(-4))?.[0] ?? '';
  const closing = /^[`*"'“”「」]*/.exec(after)?.[0] ?? '';
  const continuesList = ENDS_WITH_SEPARATOR.test(before.slice(-12, before.length - opening.length));
  const listBefore = (continuesList && ITEMS_BEFORE.exec(before)?.[0]) || opening;
  const listAfter = ITEMS_AFTER.exec(after)?.[0] ?? closing;
  const isPlural = PLURAL_NOUN.test(after.slice(listAfter.length));
  const itemsOf = (list: string): string[] => list.split(new RegExp(SEPARATOR));
  // Without a plural noun, only other names make a list: "use `a`, then stop" has none.
  const lead = isPlural || itemsOf(listBefore).slice(0, -1).every(looksLikeName) ? listBefore : opening;
  const trail = isPlural || itemsOf(listAfter).slice(1).every(looksLikeName) ? listAfter : closing;
  const clause = before.slice(0, before.length - lead.length);
  const verb = VERB.exec(clause);
  return {
    lead: lead.length,
    trail: trail.length,
    items: lead === opening && trail === closing ? [opening + name + closing] : itemsOf(lead + name + trail),
    noun: isPlural ? 'plural' : NOUN.test(after) ? 'singular' : null,
    hasVerb: verb !== null || VERB_AFTER.test(after),
    isNegated:
      NEGATES_IN_CHINESE.test(clause) ||
      (verb ? NEGATES_VERB.test(clause.slice(0, verb.index)) : NEGATES_NAME.test(clause)),
    isObject: ENDS_OBJECT.test(after),
  };
}

/** Part of a URL, path, package, address, flag, variable or tag, which no change may touch. */
export function isPartOfIdentifier(before: string, after: string): boolean {
  const word = /[^\s(\p{Script=Han}]*$/u.exec(before.slice(-120))?.[0] ?? '';
  return (
    /:\/\/|^www\./.test(word) ||
    /([/\\$#<=&?~%{]|--|[\w./]@|\]\([^\s)]*)$/.test(before.slice(-120)) ||
    /^([/\\][\w*.{<$]|\/(\s|`|$)|@\w|-\\?[*{<$]|=|\(\))/.test(after)
  );
}
