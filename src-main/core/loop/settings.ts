import { z } from 'zod';
import { compileSchema } from '../json-schema';
import { messageOf } from '../problem';

const words = z.string().trim().min(1);

function compiles<Value>(compile: (value: Value) => unknown): (value: Value, context: z.RefinementCtx) => void {
  return (value, context) => {
    try {
      compile(value);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  };
}

const jsonSchema = z.record(z.string(), z.unknown()).superRefine(compiles(compileSchema));
const pattern = z
  .string()
  .min(1)
  .superRefine(compiles((source) => new RegExp(source)));

/** `project` offers the tool where the agent's own tool list does, as Claude Code would. */
const offer = z.enum(['project', 'always', 'never']).default('project');

const guardrailSchema = z.strictObject({
  /** In full, by its last part, or by its server. */
  tool: words,
  /** The guardrail holds only for input that fits this JSON Schema. */
  when: jsonSchema.optional(),
  /** A JSON Schema that the input has to fit. */
  input: jsonSchema.optional(),
  /** Calls that must have succeeded first, with the same values for the arguments in `same`. */
  after: z.array(z.strictObject({ tool: words, same: z.array(words).default([]) })).default([]),
  /** The only customers who may make the call. */
  customers: z.array(words).optional(),
  /** The argument that has to name the signed-in customer. */
  customerArgument: words.optional(),
  approval: z.boolean().default(false),
  /** Added to a refusal, to tell the model what to do instead. */
  advice: words.optional(),
});

export const loopSettingsSchema = z.strictObject({
  /** Shared by a run's main loop and all its subagents. Reaching one fails the run. */
  budgets: z
    .strictObject({
      /** Model calls. */
      turns: z.int().positive().default(60),
      tokens: z.int().positive().default(3_000_000),
      costUsd: z.number().positive().default(3),
      /** For one reply. */
      outputTokens: z.int().positive().default(8192),
    })
    .prefault({}),
  /** Added to the system prompt of the main loop, and of every subagent. */
  prompt: z.strictObject({ main: words.optional(), subagents: words.optional() }).prefault({}),
  plan: offer,
  askUser: offer,
  verifier: z
    .strictObject({ rules: words.optional(), model: words.optional(), retries: z.int().min(1).max(10).default(1) })
    .optional(),
  toolSearch: z
    .strictObject({ above: z.int().min(0).default(30), mode: z.enum(['auto', 'api', 'local']).default('auto') })
    .prefault({}),
  /** A folder of the project, searched by the `Lookup` tool. */
  knowledge: words.optional(),
  notes: z.boolean().default(false),
  compaction: z
    .strictObject({
      /** `trim` shortens old results and calls no model. `summary` has the model write what to keep. */
      mode: z.enum(['trim', 'summary', 'off']).default('trim'),
      /** The share of the context window at which it happens. */
      at: z.number().min(0.1).max(0.95).default(0.85),
      /** In place of the model's own context window. */
      contextTokens: z.int().min(1000).optional(),
    })
    .prefault({}),
  guardrails: z.array(guardrailSchema).default([]),
  /** What happens to a call that Claude Code would ask about because no rule allows it. */
  unlistedTools: z.enum(['allow', 'ask']).default('allow'),
  hooks: z.boolean().default(true),
  firstStep: z
    .strictObject({ extract: z.record(z.string(), pattern).default({}), command: words.optional() })
    .prefault({}),
  /** Folders that sandboxed commands may read besides their copy, such as `node_modules`. */
  readable: z.array(words).default([]),
  /** Off, a read with no fixture reaches no server either. */
  liveReads: z.boolean().default(true),
  /** By test server, the tool that puts it back in its first state. Null where it keeps each session's state apart. */
  resetTools: z.record(z.string(), words.nullable()).default({}),
});

export type LoopSettings = z.output<typeof loopSettingsSchema>;
export type Guardrail = z.output<typeof guardrailSchema>;

export const DEFAULT_SETTINGS: LoopSettings = loopSettingsSchema.parse({});
