import type { TaskRow } from '../../../api/contract';
import type { FileEdit } from '../../project/tree';
import { oneLine, plural, shorten } from '../../text';
import { printable, withNames } from './escape';
import type { ReportChange, ReportInput } from './report-input';
import * as wording from './wording';

/** GitHub takes 65,536 characters in a comment. */
const LIMIT = 64_000;
const LONGEST_TEXT = 1000;
const ROWS_PER_TABLE = 100;

/** When the report is too long, the blocks of the highest rank go first. */
const RANK = { always: 0, flips: 1, boundary: 2, tasks: 3, diffs: 4 };

interface Block {
  rank: number;
  text: string;
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 0);
}

/** A zero-width space keeps a mention, an issue number or an address from becoming a link. */
function escapeInline(text: string): string {
  return text.replace(/[\\`*_[\]<>|~&$#]/g, '\\$&').replace(/[@#]|:(?=\/\/)|www(?=\.)/gi, '$&\u200B');
}

function flatten(text: string): string {
  return printable(shorten(oneLine(text), LONGEST_TEXT));
}

/** Text at the start of a line must not open a list or a rule. */
function guardStart(markdown: string): string {
  return markdown.replace(/^(?=[-+=])|(?<=^\d+)(?=[.)] )/, '\\');
}

function plain(text: string): string {
  return guardStart(escapeInline(flatten(text)));
}

function sentence(text: string): string {
  return guardStart(withNames(flatten(text), escapeInline, (name) => `\`${name}\``));
}

function fenced(language: string, text: string): string {
  const fence = '`'.repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}${language}\n${printable(text)}\n${fence}`;
}

function table({ head, rows }: wording.Table): string {
  const lines = [head.map(plain), head.map(() => '---'), ...rows.map((cells) => cells.map(plain))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

function taskText(task: TaskRow): string {
  const { failure } = task;
  return [
    `**${plain(wording.taskName(task))}**: ${wording.findingOf(task)}, ${wording.taskScore(task)}`,
    `> ${plain(task.prompt)}`,
    ...wording.taskNotes(task).map(sentence),
    ...(failure
      ? [table({ head: ['Failed check', 'Expected', 'Got'], rows: [[failure.check, failure.expected, failure.got]] })]
      : []),
  ].join('\n\n');
}

function diffText(edit: FileEdit): string {
  return fenced('diff', [`=== ${oneLine(wording.editLabel(edit))}`, ...wording.diffLines(edit)].join('\n'));
}

function changeBlocks({ title, verdict, boundary, edits }: ReportChange, index: number): Block[] {
  const lines = wording
    .lostFirst(boundary)
    .map((line) => `- **${line.status}**: ${sentence(line.title)}. ${sentence(wording.boundaryText(line))}`);
  const diffs = folded(
    `Diff of change ${index + 1}: ${plural(edits.length, 'file')}`,
    edits.map(diffText).join('\n\n'),
  );
  return [
    {
      rank: RANK.boundary,
      text: [`#### ${index + 1}. ${plain(title)}: ${wording.verdictWord(verdict)}`, ...lines].join('\n'),
    },
    ...(edits.length > 0 ? [{ rank: RANK.diffs, text: diffs }] : []),
  ];
}

function taskTables({ head, rows }: wording.Table): Block[] {
  return Array.from({ length: Math.ceil(rows.length / ROWS_PER_TABLE) }, (_, page) => {
    const from = page * ROWS_PER_TABLE;
    const part = rows.slice(from, from + ROWS_PER_TABLE);
    const summary = `Tasks ${from + 1} to ${from + part.length} of ${rows.length}`;
    return { rank: RANK.tasks, text: folded(summary, table({ head, rows: part })) };
  });
}

/** Leaves out whole blocks, so that no fence or fold is cut open. */
function fit(blocks: Block[]): string {
  let room = LIMIT;
  const kept = new Set<Block>();
  for (const block of blocks.toSorted((first, second) => first.rank - second.rank)) {
    // However many tasks flipped, the changes keep some room.
    const reserve = block.rank === RANK.flips ? LIMIT / 3 : 0;
    if (block.text.length + 2 > room - reserve) continue;
    room -= block.text.length + 2;
    kept.add(block);
  }
  const texts = blocks.filter((block) => kept.has(block)).map(({ text }) => text);
  const missing = blocks.length - kept.size;
  if (missing > 0) texts.push(`Left out to fit a comment: ${plural(missing, 'part')}. The HTML report has them all.`);
  return `${texts.join('\n\n')}\n`;
}

export function renderMarkdown(input: ReportInput): string {
  const { evaluation } = input;
  const always = (text: string): Block => ({ rank: RANK.always, text });
  const section = (title: string, blocks: Block[]): Block[] =>
    blocks.length > 0 ? [always(`### ${title}`), ...blocks] : [];
  const figures = wording.figuresTable(evaluation);
  return fit([
    always(`## ${sentence(wording.verdictLine(evaluation))}`),
    ...wording.verdictSentences(evaluation).map((text) => always(sentence(text))),
    ...wording.warnings(evaluation).map((text) => always(`**${text}**`)),
    always(plain(`Loopfold report: ${input.projectName}. ${wording.provenance(input)}`)),
    ...wording.taskSections(evaluation).flatMap(({ title, tasks }) =>
      section(
        title,
        tasks.map((task) => ({ rank: task.flipped ? RANK.flips : RANK.tasks, text: taskText(task) })),
      ),
    ),
    ...section('Figures', figures ? [always(table(figures))] : []),
    ...section(
      'Errors, not counted as failures',
      wording.errorLines(evaluation).map((line) => ({ rank: RANK.boundary, text: `- ${plain(line)}` })),
    ),
    ...section('Changes', input.changes.flatMap(changeBlocks)),
    ...section('All tasks', taskTables(wording.tasksTable(evaluation))),
    ...section('Run it again', [always(fenced('sh', input.rerunCommand))]),
  ]);
}
