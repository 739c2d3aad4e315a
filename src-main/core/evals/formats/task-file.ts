import { isNode, isSeq, LineCounter, parseDocument } from 'yaml';
import { messageOf } from '../../problem';
import { isRecord } from '../../project/frontmatter';
import { withoutBom } from '../../text';
import type { Task } from '../task';
import { csvSeparator, readCsv } from './csv';
import { badTask, jsonLines, parseTask, withinLimit, withNormalKeys, withoutLoneCr } from './reading';
import { readSkillEvals, readTriggers, type SkillHome } from './skill-evals';
import { findCutText, keepWrittenText } from './yaml-scalars';

export const TASKS_VERSION = 1;

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fromDocument(
  written: unknown,
  file: string,
  skill: SkillHome | undefined,
  lineOf: (index: number) => number | undefined,
): Task[] {
  const value = withNormalKeys(written) ?? [];
  if (isRecord(value) && 'evals' in value) return readSkillEvals(value, file, skill);
  if (isRecord(value) && 'turns' in value) return [parseTask(value, { file, line: 1 })];
  if (Array.isArray(value) && isRecord(value[0]) && 'should_trigger' in value[0])
    return readTriggers(value, file, skill);
  if (isRecord(value) && Number(value.version) > TASKS_VERSION) {
    badTask({ file }, `These tasks are in format ${Number(value.version)}, from a newer Loopfold.`, 'Update Loopfold.');
  }
  const rows = isRecord(value)
    ? (value.tasks ?? ('version' in value && Object.keys(value).length === 1 ? [] : null))
    : value;
  if (!Array.isArray(rows)) {
    return badTask(
      { file },
      'This file holds no list of tasks.',
      'Give YAML with a `tasks` list, the kit’s JSON lines, an `evals.json`, or CSV with a `prompt` column.',
    );
  }
  return withinLimit(rows, file).map((row: unknown, index) => parseTask(row, { file, line: lineOf(index) }));
}

function readYaml(text: string, file: string, skill?: SkillHome): Task[] {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, logLevel: 'silent', merge: true });
  const [error] = document.errors;
  if (error) {
    const cause = error.message.replace(/ at line [\s\S]*/, '');
    badTask(
      { file, line: error.linePos?.[0].line },
      `This is not valid YAML: ${cause}.`,
      'Correct that line. Text that holds ": " needs quotes.',
    );
  }
  const cut = findCutText(document);
  if (cut)
    badTask(
      { file, line: lineCounter.linePos(cut.range?.[0] ?? 0).line },
      `YAML takes "#${cut.comment?.split('\n')[0]}" for a comment, and leaves it out of the text.`,
      'Put the text in quotes. For a comment, put a space after the #.',
    );
  keepWrittenText(document);
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: 10_000 });
  } catch (aliasError) {
    badTask({ file }, `The YAML cannot be read: ${messageOf(aliasError)}.`, 'Write the repeated parts out.');
  }
  const list = isSeq(document.contents) ? document.contents : document.get('tasks');
  return fromDocument(value, file, skill, (index) => {
    const item: unknown = isSeq(list) ? list.items[index] : undefined;
    return isNode(item) ? lineCounter.linePos(item.range?.[0] ?? 0).line : undefined;
  });
}

function readAnyFormat(text: string, file: string, skill?: SkillHome): Task[] {
  const whole = /^\s*[[{]/.test(text) ? tryJson(text) : undefined;
  if (whole !== undefined) return fromDocument(whole, file, skill, () => undefined);
  const isJsonLines = /^\s*\{.*"/.test(text) || /^\{.*\}\s*$/m.test(text);
  if (isJsonLines) return withinLimit(jsonLines(text, file), file).map(({ value, place }) => parseTask(value, place));
  const separator =
    /^\s*(-\s|[[{])|^tasks\s*:/im.test(text) && !/\.[ct]sv$/i.test(file) ? undefined : csvSeparator(text);
  return separator ? readCsv(text, file, separator) : readYaml(text, file, skill);
}

export function refuseRepeatedIds(entries: readonly { task: Task; file: string }[]): void {
  for (const [id, copies] of Map.groupBy(entries, ({ task }) => task.id)) {
    if (copies[1])
      badTask({ file: copies[1].file }, `${copies.length} tasks have the id "${id}".`, 'Give each task its own id.');
  }
}

/** Reads tasks in any of the formats, which are told apart by content and not by file name. */
export function readTasks(text: string, file: string, skill?: SkillHome): Task[] {
  const tasks = readAnyFormat(withoutLoneCr(withoutBom(text)), file, skill);
  refuseRepeatedIds(tasks.map((task) => ({ task, file })));
  return tasks;
}

/** Whether a project's file holds tasks, and so their answers, which the model must not read. */
export function looksLikeTasks(path: string, text: () => string | undefined): boolean {
  if (/(^|\/)evals\/[^/]*\.json$/.test(path)) return true;
  return (
    /\.(jsonl?|ya?ml)$/.test(path) &&
    /"turns"\s*:[\s\S]*"checks"\s*:|^\s+(- )?turns:[\s\S]*^\s+checks:/m.test(text()?.slice(0, 4000) ?? '')
  );
}
