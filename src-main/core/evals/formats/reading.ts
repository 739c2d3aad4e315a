import { z } from 'zod';
import { compileSchema } from '../../json-schema';
import { LoopfoldError, messageOf } from '../../problem';
import { isRecord } from '../../project/frontmatter';
import { listNames } from '../../text';
import { checksSchema, type Task, taskSchema } from '../task';

export interface Place {
  file: string;
  line?: number;
}

export function badTask(place: Place, message: string, nextStep: string): never {
  throw new LoopfoldError({ code: 'bad-task', message, ...place, nextStep });
}

/** The kit's patterns are Python's, which spells inline flags and named groups differently. */
export function toRegExp(pattern: string): RegExp {
  const [, flags = '', rest = pattern] = /^\(\?([ims]+)\)([\s\S]*)$/.exec(pattern) ?? [];
  const source = rest
    .replace(/\(\?P(?=<)/g, '(?')
    .replace(/\(\?P=(\w+)\)/g, '\\k<$1>')
    .replace(/\\[\s\S]/g, (escape) => ({ '\\A': '(?<![^])', '\\Z': '(?![^])' })[escape] ?? escape);
  return new RegExp(source, `i${flags.replaceAll('i', '')}`);
}

/** `Answer Includes` and `answer-includes` both mean `answer_includes`. */
export function normalKey(key: string): string {
  return key
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, '_')
    .toLowerCase();
}

/** An empty value means that the key is not set. */
export function withNormalKeys(value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === null ? [] : [[normalKey(key), item]])),
  );
}

function explain(issue: z.core.$ZodIssue): [cause: string, nextStep: string] {
  const path = issue.path.join('.');
  if (issue.code !== 'unrecognized_keys')
    return [`\`${path || 'it'}\`: ${issue.message}`, 'Correct it. docs/tasks.md describes the format.'];
  const known = path === 'checks' ? checksSchema.shape : path === '' ? taskSchema.shape : null;
  return [
    `${listNames(issue.keys)} is not a known key${path && ` of \`${path}\``}`,
    known ? `Use ${listNames(Object.keys(known), 20)}.` : 'Remove it.',
  ];
}

export function parseTask(written: unknown, place: Place): Task {
  const row = withNormalKeys(written);
  if (!isRecord(row)) return badTask(place, 'A task must be an object with `id` and `turns`.', 'Correct or remove it.');
  const label = typeof row.id === 'string' || typeof row.id === 'number' ? `Task "${row.id}"` : 'A task';
  const missing = ['id', 'turns'].find((key) => row[key] === undefined);
  if (missing)
    badTask(
      place,
      `${label} has no \`${missing}\`.`,
      missing === 'id' ? 'Give it a short, unique `id`.' : 'Give it `turns`: what the user says.',
    );
  const parsed = taskSchema.safeParse({ ...row, checks: withNormalKeys(row.checks) });
  if (!parsed.success) {
    const [cause, nextStep] = explain(parsed.error.issues[0] as z.core.$ZodIssue);
    return badTask(place, `${label} is invalid: ${cause}.`, nextStep);
  }
  const {
    answer_contains = [],
    answer_lacks = [],
    answer_includes = [],
    answer_excludes = [],
    answer_schema,
  } = parsed.data.checks;
  if (
    [...answer_contains, ...answer_lacks].some((text) => text.trim() === '') ||
    [...answer_includes, ...answer_excludes].includes('')
  )
    badTask(
      place,
      `${label} checks the answer for a blank text, which every answer holds.`,
      'Fill it in, or remove it.',
    );
  try {
    for (const pattern of [...answer_includes, ...answer_excludes]) toRegExp(pattern);
    if (answer_schema) compileSchema(answer_schema);
  } catch (error) {
    badTask(
      place,
      `${label} has an invalid check: ${messageOf(error)}.`,
      'Correct it. For plain text use `answer_contains` or `answer_lacks`.',
    );
  }
  return parsed.data;
}

/** Some Mac programs end lines with a carriage return alone, and YAML would take the whole file for its first comment. */
export function withoutLoneCr(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** The JSON value on each line that is not blank. */
export function jsonLines(text: string, file: string): { value: unknown; place: Place }[] {
  return withoutLoneCr(text)
    .split('\n')
    .flatMap((source, index) => {
      const place = { file, line: index + 1 };
      try {
        return source.trim() === '' ? [] : [{ value: JSON.parse(source.trim()) as unknown, place }];
      } catch (error) {
        throw new LoopfoldError({
          code: 'bad-json-line',
          message: `This line is not valid JSON: ${messageOf(error)}.`,
          ...place,
          nextStep: 'Correct or remove the line. Each line holds one whole JSON object.',
        });
      }
    });
}

export const MOST_TASKS = 50_000;

export function withinLimit<Row>(rows: Row[], file: string): Row[] {
  if (rows.length <= MOST_TASKS) return rows;
  return badTask({ file }, 'That makes more than 50,000 tasks in one file.', 'Use a sample of them.');
}
