import { fencedLines, splitSections } from '../../changes/editing/markdown';
import { oneLine } from '../../text';

/** Paragraphs, code blocks and top-level bullet points, each with the blank lines after it. A table or numbered list stays whole. */
function passagesOf(lines: string[]): string[][] {
  const fenced = fencedLines(lines);
  const passages: string[][] = [];
  lines.forEach((line, index) => {
    const isInCode = fenced[index] && fenced[index - 1];
    const previous = lines[index - 1] ?? '';
    const opens = !isInCode && /^\S/.test(line) && (previous.trim() === '' || /^[-*] /.test(line));
    if (opens || passages.length === 0) passages.push([]);
    passages.at(-1)?.push(line);
  });
  return passages;
}

function partsOf(body: string): { title: string; heading: string[]; passages: string[][] }[] {
  return splitSections(body.split(/\r?\n/), 6).map(({ title, lines }) => ({
    title,
    heading: title === '' ? [] : lines.slice(0, 1),
    passages: passagesOf(lines.slice(title === '' ? 0 : 1)),
  }));
}

/**
 * What a body says that another does not, under its own headings. Empty where it adds nothing.
 * A passage counts as said only under the same heading, since "Do" and "Don't" can list the same words.
 */
export function whatItAdds(body: string, known: string): string {
  const keyOf = (title: string, index: number, passage: string[]): string =>
    `${index <= 1 ? '' : title.toLowerCase()}\n${oneLine(passage.join(' '))}`;
  const knownParts = partsOf(known);
  const said = new Set(
    knownParts.flatMap(({ title, passages }, index) => passages.map((own) => keyOf(title, index, own))),
  );
  const titles = new Set(knownParts.map(({ title }) => title));
  const parts = partsOf(body).map(({ title, heading, passages }, index) => {
    const isNew = passages.map((own) => own.join('').trim() !== '' && !said.has(keyOf(title, index, own)));
    // A line that introduces a list goes where the list goes.
    const fresh = passages.filter(
      (own, at) => isNew[at] || (/[:：]$/.test(own.join('').trim()) && isNew.includes(true, at)),
    );
    return { title, heading, text: fresh.flat().join('\n').trimEnd() };
  });
  return parts
    .flatMap(({ title, heading, text }) => (text === '' && titles.has(title) ? [] : [...heading, text]))
    .filter((text) => text !== '')
    .join('\n\n');
}
