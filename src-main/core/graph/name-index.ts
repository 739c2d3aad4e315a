import { escapeRegExp } from '../text';

/** Words joined by hyphens, dots or colons, which is how most agents are named. */
const COMPOUND = '\\w+(?:(?:[-.]|::?)\\w+)+';
const IS_COMPOUND = new RegExp(`^${COMPOUND}$`);
const MENTION_PREFIX = 'agent-';

export interface NameMatch {
  name: string;
  start: number;
}

/** Finds any of a set of names as whole words, in one pass whose cost hardly grows with the set. */
export class NameIndex {
  private readonly names: Set<string>;
  private readonly pattern: RegExp;

  constructor(names: Iterable<string>) {
    this.names = new Set(names);
    const others = [...this.names]
      .filter((name) => name !== '' && !IS_COMPOUND.test(name))
      .sort((first, second) => second.length - first.length);
    const spelt =
      others.length > 0 ? `(?<!\\w|\\w[-:.])(?:${others.map(escapeRegExp).join('|')})(?!\\w|(?:[-.]|::?)\\w)|` : '';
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
    return found;
  }
}
