import { sum } from '../../collections';
import { estimateTokens, freeName, slugOf } from '../../text';
import { fencedLines, type Section, splitSections } from '../editing/markdown';

/** The spec advises under 500 lines and 5,000 tokens. The margin is for the frontmatter and the notes that a fold adds. */
const ROOM = { lines: 470, tokens: 4600 };
const PROCEDURE =
  /workflow|process|procedure|steps?\b|phase|instructions|rules?\b|approach|when invoked|must|critical|important|constraints|流程|步骤|规则/i;
const REFERENCE =
  /example|reference|template|sample|pattern|appendix|knowledge|capabilit|glossary|catalog|table|faq|示例|参考|模板/i;
const SMALLEST_MOVE = 6;

export interface SplitBody {
  body: string;
  /** By path within the skill. */
  references: Map<string, string>;
}

function sizeOf(lines: readonly string[]): number {
  return Math.max(lines.length / ROOM.lines, estimateTokens(lines.join('\n')) / ROOM.tokens);
}

/** Higher for text that is looked up than for text that is followed. */
function referenceScore({ title, lines }: Section): number {
  const fenced = fencedLines(lines);
  const lookedUp = lines.filter((line, index) => fenced[index] || line.startsWith('|')).length;
  const steps = lines.filter((line, index) => !fenced[index] && /^\s*\d+\.\s/.test(line)).length;
  return (
    Number(REFERENCE.test(title)) -
    2 * Number(PROCEDURE.test(title)) +
    (lookedUp - steps) / lines.length +
    sizeOf(lines)
  );
}

/** The last line at which the text can be cut and still fit: between paragraphs if possible, never inside code. */
function cutPoint(lines: readonly string[]): number {
  const fenced = fencedLines(lines);
  let tokens = 0;
  const fitting = lines.findIndex(
    (line, index) => (tokens += estimateTokens(line) + 1) > ROOM.tokens - 100 || index > ROOM.lines - 5,
  );
  const candidates = [...lines.keys()].slice(0, fitting + 1).filter((index) => !fenced[index]);
  return candidates.findLast((index) => index > fitting / 2 && lines[index]?.trim() === '') ?? candidates.at(-1) ?? 0;
}

/** Moves reference sections of an oversized body to linked files. Every line lands in exactly one place. */
export function splitReferences(body: string): SplitBody {
  const references = new Map<string, string>();
  const lines = body.split('\n');
  if (sizeOf(lines) <= 1) return { body, references };
  const store = (title: string, moved: string[]): string => {
    const name = freeName(slugOf(title, 40) || 'notes', (candidate) => references.has(`references/${candidate}.md`));
    references.set(`references/${name}.md`, `${moved.join('\n').trimEnd()}\n`);
    return `[references/${name}.md](references/${name}.md)`;
  };

  for (const depth of [2, 3]) {
    const sections = splitSections(lines, depth);
    const movable = sections
      .filter(({ title, lines: own }) => title !== '' && own.length > SMALLEST_MOVE && !PROCEDURE.test(title))
      .filter(
        ({ lines: own }) =>
          !own[0]?.startsWith('# ') || sections.filter((other) => other.lines[0]?.startsWith('# ')).length > 1,
      )
      .sort((first, second) => referenceScore(second) - referenceScore(first));
    for (const section of movable) {
      if (sum(sections.map(({ lines: own }) => sizeOf(own))) <= 1) break;
      const [heading = ''] = section.lines;
      section.lines = [heading, '', `Read ${store(section.title, section.lines)} when you need this.`, ''];
    }
    lines.splice(0, lines.length);
    for (const section of sections) for (const line of section.lines) lines.push(line);
  }
  if (sizeOf(lines) > 1) {
    const rest = lines.splice(cutPoint(lines));
    lines.push('', `These instructions continue in ${store('continued', rest)}. Read it before you start.`);
  }
  return { body: lines.join('\n').trimEnd(), references };
}
