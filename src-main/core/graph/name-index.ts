/** Words joined by hyphens, dots or colons, which is how most agents are named. */
const COMPOUND = '\\w+(?:(?:[-.]|::?)\\w+)+';
const IS_COMPOUND = new RegExp(`^${COMPOUND}$`);
const MENTION_PREFIX = 'agent-';
const AGENT_NOUN = /[`*]* (?:sub-?)?agent\b/gi;
const LONGEST_NAME = 64;

/** The same for `code-reviewer` and "Code Reviewer", and as long as either. */
function loosely(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/[_ ]/g, '-');
}

export interface NameMatch {
  name: string;
  start: number;
}

/** Finds any of a set of names as whole words, in one pass whose cost hardly grows with the set. */
export class NameIndex {
  private readonly names: Set<string>;
  private readonly byLooseSpelling: Map<string, string>;
  private readonly pattern: RegExp;

  constructor(names: Iterable<string>) {
    this.names = new Set(names);
    this.byLooseSpelling = new Map([...this.names].map((name) => [loosely(name), name]));
    const others = [...this.names]
      .filter((name) => name !== '' && !IS_COMPOUND.test(name))
      .sort((first, second) => second.length - first.length);
    const spelt =
      others.length > 0
        ? `(?<!\\w|\\w[-:.])(?:${others.map((part) => RegExp.escape(part)).join('|')})(?!\\w|(?:[-.]|::?)\\w)|`
        : '';
    this.pattern = new RegExp(`${spelt}\\b${COMPOUND}`, 'g');
  }

  find(text: string, from = 0): NameMatch[] {
    const found: NameMatch[] = [];
    this.pattern.lastIndex = from;
    for (let match = this.pattern.exec(text); match; match = this.pattern.exec(text)) {
      const { 0: word, index } = match;
      const isMention = !this.names.has(word) && text[index - 1] === '@' && word.startsWith(MENTION_PREFIX);
      const name = isMention ? word.slice(MENTION_PREFIX.length) : word;
      if (this.names.has(name)) found.push({ name, start: index + word.length - name.length });
    }
    const loose = this.findLoose(text, from);
    if (loose.length === 0) return found;
    const isCovered = ({ start }: NameMatch): boolean =>
      loose.some((match) => start >= match.start && start < match.start + match.name.length);
    return [...found.filter((match) => !isCovered(match)), ...loose].sort(
      (first, second) => first.start - second.start,
    );
  }

  /** Directly before the word "agent", a name may be written as prose: "the Code Reviewer agent". */
  private findLoose(text: string, from: number): NameMatch[] {
    return [...text.matchAll(AGENT_NOUN)].flatMap(({ index: end }) => {
      const words = text.slice(Math.max(0, end - LONGEST_NAME - 2), end);
      const spelling = loosely(words);
      for (const { index } of words.matchAll(/(?<![\w-]|\w[:.])\w/g)) {
        const [name, start] = [this.byLooseSpelling.get(spelling.slice(index)), end - words.length + index];
        if (name && start >= from) return name === words.slice(index) ? [] : [{ name, start }];
      }
      return [];
    });
  }
}
