import { z } from 'zod';
import { LoopfoldError } from '../../problem';
import { isRecord } from '../../project/frontmatter';
import { jsonLines, type Place, withNormalKeys } from './reading';

const id = z.union([z.string(), z.number()]).transform(String).optional();
const figure = z.number().nonnegative().optional();
const rowSchema = z.object({
  prompt_id: id,
  id,
  case_id: id,
  rep: z.coerce.number().optional(),
  status: z.string().default('ok'),
  grade: z.unknown().optional(),
  latency_s: figure,
  in_tokens: figure,
  model_calls: figure,
  model: z.string().optional(),
  by_agent: z.record(z.string(), z.unknown()).optional(),
  actions: z.array(z.object({ name: z.string() })).optional(),
});

export interface ResultRow {
  taskId: string;
  /** Null for an attempt that ended in an error. */
  passed: boolean | null;
  isPartial: boolean;
  rep: number | undefined;
  latencyS: number | undefined;
  inputTokens: number | undefined;
  modelCalls: number | undefined;
  model: string | undefined;
  agents: string[];
  writes: string[];
}

function refuse(place: Place, message: string, nextStep: string): never {
  throw new LoopfoldError({ code: 'bad-results', message, ...place, nextStep });
}

/** The name of the grade that decides a file's rows unless another is asked for: the first one in it. */
export function firstMetric(text: string, file: string): string | undefined {
  const grades = jsonLines(text, file).map(({ value }) => (withNormalKeys(value) as { grade?: unknown } | null)?.grade);
  return Object.keys(grades.find((grade) => isRecord(grade) && Object.keys(grade).length > 0) ?? {})[0];
}

/** Reads the kit's `results.jsonl`. A run passes when its grade is 1. */
export function readResults(text: string, file: string, metric: string | undefined): ResultRow[] {
  const rows = jsonLines(text, file).map(({ value, place }): ResultRow => {
    const { data: row, error } = rowSchema.safeParse(withNormalKeys(value));
    if (!row)
      return refuse(
        place,
        `\`${error.issues[0]?.path.join('.') || 'The row'}\` is invalid: ${error.issues[0]?.message}.`,
        'Correct that row.',
      );
    const taskId =
      row.prompt_id ?? row.id ?? row.case_id ?? refuse(place, 'This row names no task.', 'Give it a `prompt_id`.');
    const isScored = row.status.trim().toLowerCase() === 'ok';
    const written = isRecord(row.grade) ? row.grade[metric ?? ''] : row.grade;
    const grade = typeof written === 'number' || typeof written === 'boolean' ? Number(written) : NaN;
    if (isScored && !(grade >= 0 && grade <= 1)) {
      refuse(
        place,
        `This row has no grade${metric ? ` "${metric}"` : ''} between 0 and 1.`,
        'Correct the row, or name another grade with --metric.',
      );
    }
    return {
      taskId,
      passed: isScored ? grade === 1 : null,
      isPartial: isScored && grade > 0 && grade < 1,
      rep: row.rep,
      latencyS: row.latency_s,
      inputTokens: row.in_tokens,
      modelCalls: row.model_calls,
      model: row.model,
      agents: Object.keys(row.by_agent ?? {}),
      writes: row.actions?.map(({ name }) => name) ?? [],
    };
  });
  if (rows.length === 0)
    refuse({ file }, 'The file holds no results.', 'Give a `results.jsonl` with one row for each run.');
  return rows.sort((first, second) => (first.rep ?? 0) - (second.rep ?? 0));
}
