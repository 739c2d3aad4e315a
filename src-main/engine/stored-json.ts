import { writeFileSync } from 'atomically';
import { existsSync } from 'node:fs';
import type { z } from 'zod';
import { LoopfoldError, messageOf } from '../core/problem';
import { isRecord } from '../core/project/frontmatter';
import { withoutBom } from '../core/text';
import { readText } from './workspace/read-text';

const VERSION = 1;

export function parseStored<Schema extends z.ZodType>(
  file: string,
  text: string | null,
  schema: Schema,
): z.output<Schema> {
  const refuse = (
    cause: string,
    nextStep = 'Correct the file, or restore it from git or a backup. It has not been changed.',
  ): never => {
    throw new LoopfoldError({ code: 'bad-stored-file', message: `The file cannot be used: ${cause}.`, file, nextStep });
  };
  let value: unknown;
  try {
    value = text === null ? {} : JSON.parse(withoutBom(text));
  } catch (error) {
    refuse(`it is not valid JSON (${messageOf(error)})`);
  }
  const { version, ...content } = isRecord(value) ? value : refuse('it does not hold a JSON object');
  if (Number(version) > VERSION)
    refuse(`it is in format ${Number(version)}, from a newer Loopfold`, 'Update Loopfold.');
  const { data, error } = schema.safeParse(content);
  const issue = error?.issues[0];
  return issue
    ? refuse(`${issue.path.join('.') || 'its content'} is invalid (${issue.message})`)
    : (data as z.output<Schema>);
}

export function textIfPresent(file: string): string | null {
  return existsSync(file) ? readText(file) : null;
}

/** One of Loopfold's own versioned files. A missing one reads as empty. */
export function readStored<Schema extends z.ZodType>(file: string, schema: Schema): z.output<Schema> {
  return parseStored(file, textIfPresent(file), schema);
}

export function renderStored(content: object): string {
  return `${JSON.stringify({ version: VERSION, ...content }, null, 2)}\n`;
}

/** Writes a file in the user's own folder, which only they may read. */
export function writePrivate(file: string, content: object): void {
  writeFileSync(file, renderStored(content), { mode: 0o600 });
}
