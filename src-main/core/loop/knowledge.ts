import { isWithin, joinPath, type TreeFile } from '../project/tree';
import { withoutBom } from '../text';
import { searchOver } from './search-index';

const LONGEST_PASSAGE = 1200;
const MOST_PASSAGES = 5;
/** A piece ends at a sentence or a space where it can, and counts whole characters. */
const PIECE = new RegExp(
  `.{1,${LONGEST_PASSAGE}}$|.{300,${LONGEST_PASSAGE}}[.!?。！？\\s]|.{1,${LONGEST_PASSAGE}}`,
  'gsu',
);

interface Passage {
  path: string;
  line: number;
  heading: string;
  text: string;
}

export type Knowledge = (query: string) => string;

function passagesOf(path: string, content: string): Passage[] {
  const passages: Passage[] = [];
  const headings: string[] = [];
  let open: Passage | undefined;
  let isInCode = false;
  for (const [index, line] of withoutBom(content)
    .split(/\r\n?|\n/)
    .entries()) {
    if (line.startsWith('```')) isInCode = !isInCode;
    const [, marks, title = ''] = (!isInCode && /^(#{1,6})\s+(.*)/.exec(line)) || [];
    if (marks) {
      headings.splice(marks.length - 1, Infinity, title);
      open = undefined;
    } else if (line.trim() === '') {
      if (open && open.text.length > LONGEST_PASSAGE / 2) open = undefined;
    } else
      for (const piece of line.match(PIECE) ?? []) {
        if (open && open.text.length + piece.length <= LONGEST_PASSAGE) open.text += `\n${piece}`;
        else passages.push((open = { path, line: index + 1, heading: headings.join(' > '), text: piece }));
      }
  }
  return passages;
}

export function knowledgeFiles(files: ReadonlyMap<string, TreeFile>, folder: string): [string, string][] {
  return [...files].flatMap(([path, file]) =>
    isWithin(path, joinPath(folder)) && file.text !== undefined ? [[path, file.text] as [string, string]] : [],
  );
}

export function knowledgeOf(files: readonly [path: string, text: string][]): Knowledge {
  const passages = files.flatMap(([path, text]) => passagesOf(path, text));
  const search = searchOver(passages, ({ path, heading, text }) => ({ title: `${path} ${heading}`, text }));
  return (query) =>
    search(query, MOST_PASSAGES)
      .map(({ path, line, heading, text }) => `${path}:${line}${heading && ` (${heading})`}\n${text}`)
      .join('\n\n') || 'Nothing matches. Try other words, or the language of the documents.';
}
