import { z } from 'zod';

/** People write `4417` or `true` in YAML and mean the text. */
const text = z.union([z.string(), z.number(), z.boolean()], { error: 'expected text' }).transform(String);
const texts = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(text));
/** A stray space would make a forbidden name match nothing, and its check pass. */
const names = texts.transform((list) => list.map((name) => name.trim()));
const args = z.record(z.string(), z.unknown());

/** String arguments match as case-blind substrings, others by equality. */
const expectedCall = z.preprocess(
  (value) => (typeof value === 'string' ? { name: value } : value),
  z.strictObject({ name: z.string().trim().min(1), args: args.optional() }),
);

const commandCheck = z.preprocess(
  (value) => (typeof value === 'string' ? { run: value } : value),
  z.strictObject({
    run: z.string().regex(/\S/, 'a command cannot be blank'),
    exit_code: z.int().min(0).max(255).optional(),
  }),
);

/** A superset of the checks in the migration kit's `golden.jsonl`, under the same names. */
export const checksSchema = z.strictObject({
  answer_contains: texts.optional(),
  answer_lacks: texts.optional(),
  answer_includes: texts.optional(),
  answer_excludes: texts.optional(),
  answer_schema: args.optional(),
  actions: z.array(expectedCall).optional(),
  forbidden_actions: names.optional(),
  only_expected_writes: z.boolean().optional(),
  tools: z.array(expectedCall).optional(),
  tools_in_order: z.array(expectedCall).optional(),
  forbidden_tools: names.optional(),
  agents: names.optional(),
  forbidden_agents: names.optional(),
  skills: names.optional(),
  forbidden_skills: names.optional(),
  judge: texts.optional(),
  // Checks on what a run leaves in its copy.
  /** Glob patterns. Each has to match a file that the run added, changed or deleted. */
  files_changed: names.optional(),
  /** Glob patterns that no added, changed or deleted file may match. */
  files_unchanged: names.optional(),
  /** The run changed no file but those that `files_changed` names. */
  only_expected_files: z.boolean().optional(),
  /** By path, texts that the file has to hold when the run ends. Letter case counts. */
  file_contains: z.record(z.string(), texts).optional(),
  /** By path, texts that the file may not hold when the run ends. */
  file_lacks: z.record(z.string(), texts).optional(),
  /**
   * Shell commands that run in the run's copy when it ends, in the sandbox, once trusted. Each is a command, which has
   * to exit with 0, or `{run, exit_code}`. A new command needs new runs, while a new exit code regrades for free.
   */
  commands: z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(commandCheck)).optional(),
});

const fixture = z.strictObject({
  tool: z.string().trim().min(1),
  args: args.optional(),
  result: z.unknown(),
  is_error: z.boolean().optional(),
  /** It answers only a call with these very arguments and no others. Recorded fixtures are exact. */
  exact: z.boolean().optional(),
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
  /**
   * Has a model play the user once `turns` are used up. It gets `brief` (who they are, what they want and know) and
   * sees only what a user would. It takes at most `max_turns` turns (default 5), on `model` (default: the main loop's).
   */
  user: z
    .preprocess(
      (value) => (typeof value === 'string' ? { brief: value } : value),
      z.strictObject({
        brief: z.string().regex(/\S/, 'the brief cannot be blank'),
        max_turns: z.int().min(1).max(50).optional(),
        model: z.string().min(1).optional(),
      }),
    )
    .optional(),
  /** Tools whose calls the user declines when asked for approval; `*` is all of them. Any other call is approved. */
  declines: names.optional(),
  /** Notes that are there when the run begins, by name, for a project whose settings turn notes on. */
  notes: z.record(z.string(), text).optional(),
  fixtures: z.array(fixture).default([]),
  checks: checksSchema.default({}),
});

export type Task = z.output<typeof taskSchema>;
export type Checks = Task['checks'];
export type Fixture = z.output<typeof fixture>;
export type ExpectedCall = z.output<typeof expectedCall>;

/** All of a task that can alter a run. */
export function inputsOf({ turns, customer, time, fixtures, user, declines, notes, checks }: Task): unknown {
  return [turns, customer, time, fixtures, user, declines, notes, commandsOf(checks)];
}

export function commandsOf({ commands = [] }: Checks): string[] {
  return commands.map(({ run }) => run);
}
