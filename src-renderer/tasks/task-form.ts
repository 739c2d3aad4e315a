import type { Checks, ExpectedCall, Fixture, Task } from '../../src-main/core/evals/task';
import { problemError } from '../state/problem';
import { splitList } from '../ui/format';

export type CheckKind = keyof Checks;

/** `call` takes a tool's name and arguments; `flag` takes nothing; the others take one value a row. */
export const CHECK_KINDS: Record<
  CheckKind,
  { label: string; shape: 'text' | 'call' | 'json' | 'flag'; example: string }
> = {
  answer_contains: { label: 'Answer contains', shape: 'text', example: 'Words that must appear' },
  answer_lacks: { label: 'Answer lacks', shape: 'text', example: 'Words that must not appear' },
  answer_includes: { label: 'Answer matches', shape: 'text', example: 'A regular expression' },
  answer_excludes: { label: 'Answer does not match', shape: 'text', example: 'A regular expression' },
  answer_schema: { label: 'Answer fits JSON schema', shape: 'json', example: '{"type": "object"}' },
  judge: { label: 'Model judge agrees', shape: 'text', example: 'A rubric, in a sentence' },
  actions: { label: 'Takes action', shape: 'call', example: 'Tool name' },
  forbidden_actions: { label: 'Never takes action', shape: 'text', example: 'Tool name' },
  only_expected_writes: { label: 'Makes no other write', shape: 'flag', example: '' },
  tools: { label: 'Calls tool', shape: 'call', example: 'Tool name' },
  tools_in_order: { label: 'Calls tool, in this order', shape: 'call', example: 'Tool name' },
  forbidden_tools: { label: 'Never calls tool', shape: 'text', example: 'Tool name' },
  agents: { label: 'Uses subagent', shape: 'text', example: 'Subagent name' },
  forbidden_agents: { label: 'Never uses subagent', shape: 'text', example: 'Subagent name' },
  skills: { label: 'Loads skill', shape: 'text', example: 'Skill name' },
  forbidden_skills: { label: 'Never loads skill', shape: 'text', example: 'Skill name' },
};

export interface CheckRow {
  kind: CheckKind;
  value: string;
  args: string;
}

export interface FixtureRow {
  tool: string;
  args: string;
  result: string;
  isJson: boolean;
  isError: boolean;
}

/** A task as text that can be half typed. */
export interface TaskForm extends Omit<Task, 'tags' | 'checks' | 'fixtures'> {
  tags: string;
  checks: CheckRow[];
  fixtures: FixtureRow[];
  /** Checks such as `actions: []`, which have no row and are saved as they came. */
  emptyChecks: Checks;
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
      message: `This is not JSON, in ${what}: ${text}`,
      nextStep: 'Write it like {"order_id": "4417"}.',
    });
  }
}

export function toCheckRows(checks: Checks): CheckRow[] {
  return (Object.entries(checks) as [CheckKind, unknown][]).flatMap(([kind, value]) => {
    if (!Array.isArray(value)) return value ? { kind, value: value === true ? '' : toJson(value), args: '' } : [];
    return value.map((item: string | ExpectedCall) =>
      typeof item === 'string' ? { kind, value: item, args: '' } : { kind, value: item.name, args: toJson(item.args) },
    );
  });
}

function fromCheckRows(rows: CheckRow[]): Checks {
  const checks: Record<string, unknown> = {};
  for (const { kind, value, args } of rows) {
    const { shape, label } = CHECK_KINDS[kind];
    if (shape === 'flag') checks[kind] = true;
    else if (!value.trim()) continue;
    else if (shape === 'json') checks[kind] = parseJson(value, `“${label}”`);
    else
      checks[kind] = [
        ...((checks[kind] ?? []) as unknown[]),
        shape === 'call' ? { name: value.trim(), args: parseJson(args, `the arguments of ${value}`) } : value,
      ];
  }
  return checks;
}

function toFixtureRow({ tool, args, result, is_error }: Fixture): FixtureRow {
  const isJson = typeof result !== 'string';
  return { tool, args: toJson(args), result: isJson ? toJson(result) : result, isJson, isError: is_error ?? false };
}

function fromFixtureRow({ tool, args, result, isJson, isError }: FixtureRow): Fixture {
  const what = `the fixture for ${tool}`;
  return {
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
    emptyChecks: Object.fromEntries(
      Object.entries(task.checks).filter(
        ([, value]) => value === false || (Array.isArray(value) && value.length === 0),
      ),
    ),
  };
}

export function fromForm({ emptyChecks, ...form }: TaskForm): Task {
  return {
    ...form,
    id: form.id.trim(),
    turns: form.turns.filter((turn) => turn.trim()),
    tags: splitList(form.tags),
    checks: { ...emptyChecks, ...fromCheckRows(form.checks) },
    fixtures: form.fixtures.map(fromFixtureRow),
  };
}

export function describeChecks(rows: CheckRow[]): string {
  return rows.map(({ kind, value }) => `${CHECK_KINDS[kind].label} ${value}`.trim()).join(' · ') || 'No checks';
}
