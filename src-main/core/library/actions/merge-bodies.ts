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

function partsOf(body: string): { title: string; topic: string; heading: string[]; passages: string[][] }[] {
  return splitSections(body.split(/\r?\n/), 6).map(({ title, lines }, index) => ({
    title,
    topic: index === 1 && lines[0]?.startsWith('# ') ? '' : title.toLowerCase(),
    heading: title === '' ? [] : lines.slice(0, 1),
    passages: passagesOf(lines.slice(title === '' ? 0 : 1)),
  }));
}

/**
 * A passage counts as said only under the same heading, since "Do" and "Don't" can list the same words.
 * A title only names the skill, so it does not count.
 */
function keyOf(topic: string, passage: string[]): string {
  return `${topic}\n${oneLine(passage.join(' '))}`;
}

/** Gives, for each body in turn, what none before it said, under its own headings. That is empty where it adds nothing. */
export function additions(): (body: string) => string {
  const said = new Set<string>();
  const titles = new Set<string>();
  return (body) => {
    const parts = partsOf(body);
    const added = parts.flatMap(({ title, topic, heading, passages }) => {
      const isNew = passages.map((own) => own.join('').trim() !== '' && !said.has(keyOf(topic, own)));
      // A line that introduces a list goes where the list goes.
      const fresh = passages.filter((own, at) => isNew[at] || (/[:：]$/.test(own.join('').trim()) && isNew[at + 1]));
      const text = fresh.flat().join('\n').trimEnd();
      return text === '' && titles.has(title) ? [] : [...heading, text];
    });
    for (const { title, topic, passages } of parts) {
      titles.add(title);
      for (const passage of passages) said.add(keyOf(topic, passage));
    }
    return added.filter((text) => text !== '').join('\n\n');
  };
}
