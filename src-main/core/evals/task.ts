import { z } from 'zod';

/** People write `4417` or `true` in YAML and mean the text. */
const text = z.union([z.string(), z.number(), z.boolean()], { error: 'expected text' }).transform(String);
const texts = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(text));
const args = z.record(z.string(), z.unknown());

/** String arguments match as case-blind substrings, others by equality. */
const expectedCall = z.preprocess(
  (value) => (typeof value === 'string' ? { name: value } : value),
  z.strictObject({ name: z.string().min(1), args: args.optional() }),
);

/** A superset of the checks in the migration kit's `golden.jsonl`, under the same names. */
export const checksSchema = z.strictObject({
  answer_contains: texts.optional(),
  answer_lacks: texts.optional(),
  answer_includes: texts.optional(),
  answer_excludes: texts.optional(),
  answer_schema: args.optional(),
  actions: z.array(expectedCall).optional(),
  forbidden_actions: texts.optional(),
  only_expected_writes: z.boolean().optional(),
  tools: z.array(expectedCall).optional(),
  tools_in_order: z.array(expectedCall).optional(),
  forbidden_tools: texts.optional(),
  agents: texts.optional(),
  forbidden_agents: texts.optional(),
  skills: texts.optional(),
  forbidden_skills: texts.optional(),
  judge: texts.optional(),
});

const fixture = z.strictObject({
  tool: z.string().min(1),
  args: args.optional(),
  result: z.unknown(),
  is_error: z.boolean().optional(),
});

export const taskSchema = z.strictObject({
  id: text.pipe(z.string().regex(/^[\p{L}\p{N}_./-]+$/u, 'use only letters, digits and _ . - /')),
  turns: texts.pipe(z.array(z.string().regex(/\S/, 'a turn cannot be blank')).min(1, 'give at least one turn')),
  tags: texts.default([]),
  customer: text.optional(),
  /** When the conversation takes place, for a task that is replayed from traffic. */
  time: text.optional(),
  repeats: z.int().min(1).max(10_000).optional(),
  /** Guards a rule: gets as many runs as a task that the change touches. */
  guard: z.boolean().optional(),
  /** One failure that the earlier variant never had makes the verdict worse. */
  never_break: z.boolean().optional(),
  fixtures: z.array(fixture).default([]),
  checks: checksSchema.default({}),
});

export type Task = z.output<typeof taskSchema>;
export type Checks = Task['checks'];
export type Fixture = z.output<typeof fixture>;
export type ExpectedCall = z.output<typeof expectedCall>;

/** All of a task that can alter a run. */
export function inputsOf({ turns, customer, time, fixtures }: Task): unknown {
  return [turns, customer, time, fixtures];
}
