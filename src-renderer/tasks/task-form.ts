import type { Checks, Fixture, Task } from '../../src-main/core/evals/task';
import { problemError } from '../state/problem';
import { splitList } from '../ui/format';
import { t } from '../ui/i18n';
import { CHECK_KINDS, type CheckKind } from './check-kinds';

export interface CheckRow {
  kind: CheckKind;
  value: string;
  /** The second value, for a check that takes two. */
  args: string;
  /** The call or command that the row came from, whose other fields are kept. */
  origin?: object;
}

export interface FixtureRow {
  tool: string;
  args: string;
  result: string;
  isJson: boolean;
  isError: boolean;
  origin?: Fixture;
}

/** A task as text that can be half typed. */
export interface TaskForm extends Omit<Task, 'tags' | 'checks' | 'fixtures'> {
  tags: string;
  checks: CheckRow[];
  fixtures: FixtureRow[];
  declinesText: string;
  /** What has no row or control is saved as it came from here. */
  origin: Task;
}

export const BLANK_TASK: Task = { id: '', turns: [], tags: [], fixtures: [], checks: {} };

function toJson(value: unknown): string {
  return value === undefined ? '' : JSON.stringify(value);
}

function parseJson(text: string, what: string): Record<string, unknown> | undefined {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw problemError({
      code: 'invalid-json',
      message: t('This is not JSON, in {{what}}: {{text}}', { what, text }),
      nextStep: t('Write it like {"order_id": "4417"}.'),
    });
  }
}

function rowsOf(kind: CheckKind, check: unknown): Omit<CheckRow, 'kind'>[] {
  switch (CHECK_KINDS[kind].shape) {
    case 'flag':
      return [{ value: '', args: '' }];
    case 'json':
      return [{ value: toJson(check), args: '' }];
    case 'text':
      return (check as string[]).map((value) => ({ value, args: '' }));
    case 'call':
      return (check as Checks['tools'] & {}).map((call) => ({
        value: call.name,
        args: toJson(call.args),
        origin: call,
      }));
    case 'command':
      return (check as Checks['commands'] & {}).map((command) => ({
        value: command.run,
        args: toJson(command.exit_code),
        origin: command,
      }));
    case 'file':
      return Object.entries(check as Record<string, string[]>).flatMap(([value, texts]) =>
        texts.map((args) => ({ value, args })),
      );
  }
}

export function toCheckRows(checks: Checks): CheckRow[] {
  return (Object.entries(checks) as [CheckKind, unknown][]).flatMap(([kind, check]) =>
    check && kind in CHECK_KINDS ? rowsOf(kind, check).map((row) => ({ ...row, kind })) : [],
  );
}

function checkOf(kind: CheckKind, rows: CheckRow[]): unknown {
  const { shape, label } = CHECK_KINDS[kind];
  switch (shape) {
    case 'flag':
      return true;
    case 'json':
      return parseJson(rows.at(-1)!.value, `“${label}”`);
    case 'text':
      return rows.map(({ value }) => value);
    case 'call':
      return rows.map(({ value, args, origin }) => ({
        ...origin,
        name: value.trim(),
        args: parseJson(args, t('the arguments of {{name}}', { name: value })),
      }));
    case 'command':
      return rows.map(({ value, args, origin }) => ({
        ...origin,
        run: value,
        exit_code: parseJson(args, t('the exit code of {{name}}', { name: value })),
      }));
    case 'file':
      return Object.fromEntries(
        rows.map(({ value }) => [value, rows.filter((row) => row.value === value).map(({ args }) => args)]),
      );
  }
}

function fromCheckRows(all: CheckRow[]): Checks {
  const rows = all.filter(({ kind, value }) => CHECK_KINDS[kind].shape === 'flag' || value.trim());
  return Object.fromEntries(
    rows.map(({ kind }) => [
      kind,
      checkOf(
        kind,
        rows.filter((row) => row.kind === kind),
      ),
    ]),
  );
}

function toFixtureRow(origin: Fixture): FixtureRow {
  const { tool, args, result, is_error } = origin;
  const isJson = typeof result !== 'string';
  return {
    tool,
    args: toJson(args),
    result: isJson ? toJson(result) : result,
    isJson,
    isError: is_error ?? false,
    origin,
  };
}

function fromFixtureRow({ tool, args, result, isJson, isError, origin }: FixtureRow): Fixture {
  const what = t('the fixture for {{tool}}', { tool });
  return {
    ...origin,
    tool,
    args: parseJson(args, what),
    result: isJson ? parseJson(result, what) : result,
    is_error: isError || undefined,
  };
}

export function toForm(task: Task): TaskForm {
  return {
    ...task,
    turns: task.turns.length > 0 ? task.turns : [''],
    tags: task.tags.join(', '),
    checks: toCheckRows(task.checks),
    fixtures: task.fixtures.map(toFixtureRow),
    declinesText: task.declines?.join(', ') ?? '',
    origin: task,
  };
}

/** A list that was not edited stays as it was, even where an item holds a comma. */
function listFrom<List extends string[] | undefined>(text: string, original: List): List | string[] {
  return text === (original ?? []).join(', ') ? original : splitList(text);
}

export function fromForm({ origin, declinesText, ...form }: TaskForm): Task {
  const shown = new Set<string>(toCheckRows(origin.checks).map(({ kind }) => kind));
  const rowless = Object.entries(origin.checks).filter(([kind]) => !shown.has(kind));
  return {
    ...form,
    id: form.id.trim(),
    turns: form.turns.filter((turn) => turn.trim()),
    tags: listFrom(form.tags, origin.tags),
    declines: listFrom(declinesText, origin.declines),
    user: form.user?.brief.trim() ? form.user : undefined,
    checks: { ...Object.fromEntries(rowless), ...fromCheckRows(form.checks) },
    fixtures: form.fixtures.map(fromFixtureRow),
  };
}

export function describeChecks(rows: CheckRow[]): string {
  return rows.map(({ kind, value }) => `${CHECK_KINDS[kind].label} ${value}`.trim()).join(' · ') || t('No checks');
}
