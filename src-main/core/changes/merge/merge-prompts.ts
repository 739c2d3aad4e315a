import { listWords, oneLine } from '../../text';
import { fencedLines, trimBlankLines } from '../editing/markdown';

export interface Part {
  name: string;
  prompt: string;
}

interface Passage {
  part: string;
  heading: string;
  lines: string[];
  /** Equal for passages that differ only in spacing. Null for text that only makes sense where it stands. */
  key: string | null;
}

const SHORTEST_SHARED = 20;
const HEADING = /^#{1,6}\s/;

/** Paragraphs, bullet points and code blocks, each with the blank lines that follow it. */
function passagesOf({ name, prompt }: Part): Passage[] {
  const lines = trimBlankLines(prompt).split(/\r?\n/);
  const fenced = fencedLines(lines);
  const passages: Passage[] = [];
  let heading = '';
  lines.forEach((line, index) => {
    const previous = lines[index - 1] ?? '';
    const continuesCode = fenced[index] && fenced[index - 1];
    const opens = HEADING.test(line) || /^[-*] /.test(line) || previous.trim() === '' || HEADING.test(previous);
    if (!fenced[index] && HEADING.test(line)) heading = line;
    if (passages.length === 0 || (opens && !continuesCode && /^\S/.test(line)))
      passages.push({ part: name, heading, lines: [], key: null });
    passages.at(-1)?.lines.push(line);
  });
  for (const passage of passages) {
    const text = oneLine(passage.lines.join(' '));
    const isBound = HEADING.test(text) || /^(\d+\.|```|~~~)|:$/.test(text) || text.length < SHORTEST_SHARED;
    passage.key = isBound ? null : text;
  }
  return passages;
}

function render(lines: string[]): string {
  const fenced = fencedLines(lines);
  const spaced = lines.flatMap((line, index) =>
    !fenced[index] && HEADING.test(line) && lines[index - 1]?.trim() ? ['', line] : [line],
  );
  return trimBlankLines(spaced.join('\n'));
}

/** One prompt with a part for each member. Passages that members share stand once, ahead of the parts. */
export function mergePrompts(parts: Part[]): { prompt: string; sharedPassages: number } {
  const passages = parts.map(passagesOf);
  const shared = [...Map.groupBy(passages.flat(), ({ key }) => key)]
    .filter(([key, copies]) => key !== null && new Set(copies.map(({ part }) => part)).size > 1)
    .map(([, copies]) => copies);
  const moved = new Set(shared.flat());

  const audiences = Map.groupBy(shared, (copies) => listWords([...new Set(copies.map(({ part }) => part))], Infinity));
  const common = [...audiences].map(([audience, groups]) => {
    const firsts = groups.flatMap((copies) => copies.slice(0, 1));
    const lines = firsts.flatMap(({ heading, lines: own }, index) => [
      ...(heading !== '' && heading !== firsts[index - 1]?.heading ? [heading, ''] : []),
      ...own,
      ...(own.at(-1)?.trim() && !/^[-*] /.test(firsts[index + 1]?.lines[0] ?? '') ? [''] : []),
    ]);
    return `# For ${audience}\n\n${render(lines)}`;
  });

  const own = parts.map(({ name }, index) => {
    const all = passages[index] ?? [];
    const isEmptiedHeading = ({ heading, lines }: Passage): boolean => {
      const below = all.filter((other) => other.heading === heading && other.lines[0] !== heading);
      const standsInCommon = shared.some(([first]) => first?.heading === heading);
      return lines[0] === heading && standsInCommon && below.length > 0 && below.every((other) => moved.has(other));
    };
    const kept = all.filter((passage) => !moved.has(passage) && !isEmptiedHeading(passage));
    return `# Part: ${name}\n\n${render(kept.flatMap(({ lines }) => lines))}`.trimEnd();
  });

  const names = listWords(
    parts.map(({ name }) => name),
    Infinity,
  );
  const opening = `You do the work of ${names}. Follow each part that a request needs, and do all of them yourself.`;
  return { prompt: [opening, ...common, ...own].join('\n\n'), sharedPassages: shared.length };
}
