import { bodyLine, promptOf } from '../../project/origin';
import type { Agent, Project } from '../../project/types';
import { sentencesOf } from '../../text';
import type { Evidence } from '../callers/text-calls';
import { fencedLines } from '../editing/markdown';

const FORBIDS = /\b(never|do not|don't|must not|may not|should not|avoid|no)\b|不要|禁止|不得|不能/i;
const DEMANDS = /\b(always|must|only|at most|at least|under|within|required)\b|必须|总是|始终|务必/i;
const FILLER = new Set(
  `a an the and or of to in on at by for with from as is are be it its this that you your any all always never must not
  do don t should may no avoid 不要 禁止 不得 不能 必须 总是 始终 务必`.split(/\s+/),
);
/** Made on first use, because it loads a dictionary. */
let words: Intl.Segmenter | undefined;

export interface Statement extends Required<Evidence> {
  forbids: boolean;
  isRule: boolean;
  terms: Set<string>;
  numbers: string;
}

/** In pieces, because each segment holds a copy of its whole input. */
function chineseWords(text: string): string[] {
  const segmenter = (words ??= new Intl.Segmenter('zh', { granularity: 'word' }));
  return (text.match(/.{1,500}/gsu) ?? []).flatMap((piece) =>
    [...segmenter.segment(piece)].flatMap(({ segment, isWordLike }) => (isWordLike ? segment : [])),
  );
}

/** The meaningful words of a text, crudely stemmed. */
export function termsOf(text: string): Set<string> {
  const lower = text.toLowerCase();
  const all = /\p{Script=Han}/u.test(lower) ? chineseWords(lower) : (lower.match(/\p{L}+/gu) ?? []);
  return new Set(
    all.filter((word) => !FILLER.has(word) && !/^\d/.test(word)).map((word) => word.replace(/(?<=...)s$/, '')),
  );
}

export function statementsOf(path: string, text: string): Statement[] {
  const lines = text.split('\n');
  const fenced = fencedLines(lines);
  return lines.flatMap((line, index) =>
    (fenced[index] || line.startsWith('#') ? [] : sentencesOf(line.replace(/^\s*([-*]|\d+\.)\s+/, ''))).map(
      (sentence) => ({
        path,
        line: index + 1,
        text: sentence.trim(),
        forbids: FORBIDS.test(sentence),
        isRule: FORBIDS.test(sentence) || DEMANDS.test(sentence),
        terms: termsOf(sentence),
        numbers: sentence.match(/\d+/g)?.join() ?? '',
      }),
    ),
  );
}

/** The sentences of an agent's prompt, with their lines in its file. */
export function statementsIn(project: Project, agent: Agent): Statement[] {
  const skipped = bodyLine(project, agent) - 1;
  return statementsOf(promptOf(project, agent).path, agent.body).map((statement) => ({
    ...statement,
    line: statement.line + skipped,
  }));
}

export function countShared(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of first) if (second.has(term)) shared++;
  return shared;
}

function contradicts(first: Statement, second: Statement): boolean {
  const differInNumber = first.numbers !== '' && second.numbers !== '' && first.numbers !== second.numbers;
  if (first.forbids === second.forbids && !differInNumber) return false;
  const shared = countShared(first.terms, second.terms);
  return shared >= 2 && shared / (first.terms.size + second.terms.size - shared) >= 0.6;
}

/** Pairs of sentences about the same thing, where one forbids what the other asks or their numbers differ. */
export function findConflicts(ours: Statement[], theirs: Statement[]): [Evidence, Evidence][] {
  const cite = ({ path, line, text }: Statement): Evidence => ({ path, line, text });
  const theirRules = theirs.filter(({ isRule }) => isRule);
  return ours.flatMap((first) => {
    const second = (first.isRule ? theirs : theirRules).find((other) => contradicts(first, other));
    return second ? [[cite(first), cite(second)] as [Evidence, Evidence]] : [];
  });
}
