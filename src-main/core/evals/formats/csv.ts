import { parse } from 'csv-parse/sync';
import { messageOf } from '../../problem';
import { listNames, slugOf } from '../../text';
import { checksSchema, type Task } from '../task';
import { badTask, MOST_TASKS, normalKey, parseTask, type Place, withinLimit } from './reading';

const SEPARATORS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 20;
const TURN_COLUMN = /^(turns?|prompt|input|question|query|request|message)(_?\d+)?$/;
const SYNONYMS: Record<string, string> = {
  name: 'id',
  task: 'id',
  task_id: 'id',
  expected: 'answer_contains',
  expected_answer: 'answer_contains',
  contains: 'answer_contains',
  rubric: 'judge',
  agent: 'agents',
  skill: 'skills',
  tool: 'tools',
  action: 'actions',
  tag: 'tags',
};
const NOTE_COLUMN = /^(notes?|comments?|description|owner|author|status|priority|date|)$/;
const NAME_LISTS = /^(tags|declines|(forbidden_)?(agents|skills|tools|actions)|tools_in_order)$/;
const FLAGS = ['guard', 'never_break', 'only_expected_writes', 'only_expected_files'];
const JSON_COLUMNS = ['fixtures', 'answer_schema', 'file_contains', 'file_lacks'];
const TASK_COLUMNS = ['id', 'tags', 'customer', 'time', 'repeats', 'guard', 'never_break', 'declines', 'fixtures'];

interface Row {
  record: string[];
  info: { lines: number };
}

function isHeader({ record }: Row): boolean {
  return record.some((cell) => TURN_COLUMN.test(normalKey(cell)));
}

function rowsOf(text: string, delimiter: string, toLine?: number): Row[] {
  const options = {
    delimiter,
    info: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
    // Enough to pass the limit, whatever stands above the header.
    to: MOST_TASKS + HEADER_WITHIN_LINES + 1,
    record_delimiter: ['\r\n', '\n', '\r'],
  };
  return parse(text, {
    ...options,
    to_line: toLine,
    skip_records_with_error: toLine !== undefined,
  }) as unknown as Row[];
}

/** The separator under which one of the first rows is a header, and has most columns. */
export function csvSeparator(text: string): string | undefined {
  const widths = SEPARATORS.map(
    (separator) => rowsOf(text, separator, HEADER_WITHIN_LINES).find(isHeader)?.record.length ?? 0,
  );
  return SEPARATORS.find((_, index) => widths[index] !== 0 && widths[index] === Math.max(...widths));
}

function cellValue(key: string, cell: string, place: Place): unknown {
  if (FLAGS.includes(key)) {
    if (/^(true|yes|y|x|1|false|no|n|0)$/i.test(cell)) return /^[tyx1]/i.test(cell);
    badTask(place, `\`${key}\` is "${cell}", which is neither true nor false.`, 'Write true or false.');
  }
  if (key === 'repeats') return Number(cell);
  if (key === 'id') return /^[\p{L}\p{N}_./-]+$/u.test(cell) ? cell : slugOf(cell) || cell;
  if (key === 'customer' || key === 'time') return cell;
  if (JSON_COLUMNS.includes(key) || (NAME_LISTS.test(key) && cell.startsWith('['))) {
    try {
      return JSON.parse(cell);
    } catch (error) {
      badTask(place, `\`${key}\` is not valid JSON: ${messageOf(error)}.`, 'Correct that cell.');
    }
  }
  return cell
    .split(NAME_LISTS.test(key) ? /[\n,;]/ : '\n')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** A table as a spreadsheet saves it: one task a row, with titles and empty rows passed over. */
export function readCsv(text: string, file: string, separator: string): Task[] {
  let rows: Row[];
  try {
    rows = rowsOf(text, separator);
  } catch (error) {
    return badTask(
      { file },
      `The table cannot be read: ${messageOf(error)}.`,
      'Save it again as CSV from the spreadsheet.',
    );
  }
  const headerAt = rows.findIndex(isHeader);
  const keys = (rows[headerAt]?.record ?? []).map(normalKey).map((key) => SYNONYMS[key] ?? key);
  const known = [...TASK_COLUMNS, ...Object.keys(checksSchema.shape)];
  const unknown = keys.filter((key) => !known.includes(key) && !TURN_COLUMN.test(key) && !NOTE_COLUMN.test(key));
  if (unknown.length > 0) {
    // Passing over a misspelt check would make its tasks pass without it.
    const nextStep = `Rename it to \`notes\`, \`prompt\` or one of ${listNames(known, 30)}.`;
    badTask({ file, line: rows[headerAt]?.info.lines }, `The column ${listNames(unknown)} is not known.`, nextStep);
  }

  // Tables without ids can then be added one after another.
  const stem =
    file
      .replace(/^.*[\\/]|\.\w+$/g, '')
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join('-') ?? 'row';
  return withinLimit(rows.slice(headerAt + 1), file).map(({ record, info }, index) => {
    const place = { file, line: info.lines };
    if (record.slice(keys.length).some((cell) => cell.trim() !== '')) {
      badTask(
        place,
        'This row has more cells than the header.',
        `Put text that holds "${separator}" in double quotes.`,
      );
    }
    const turns: string[] = [];
    const task: Record<string, unknown> = { id: `${stem}-${index + 1}` };
    const checks: Record<string, unknown> = {};
    keys.forEach((key, column) => {
      const cell = record[column]?.replace(/\r\n?/g, '\n').trim() ?? '';
      if (cell === '' || NOTE_COLUMN.test(key)) return;
      if (TURN_COLUMN.test(key)) {
        turns.push(cell);
        return;
      }
      const [target, value] = [TASK_COLUMNS.includes(key) ? task : checks, cellValue(key, cell, place)];
      target[key] = Array.isArray(value) && Array.isArray(target[key]) ? [...target[key], ...value] : value;
    });
    return parseTask({ ...task, turns: turns.length > 0 ? turns : null, checks }, place);
  });
}
