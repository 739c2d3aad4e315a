// The rules by which the Messages API answers 400. Each returns what is wrong, or nothing.
import type Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';

type Request = Anthropic.MessageCreateParams;

const MAX_BREAKPOINTS = 4;
const UNCHECKED_FIELDS =
  'cache_control container diagnostics inference_geo metadata output_config service_tier speed stop_sequences thinking tool_choice user_profile_id workspace_id'.split(
    ' ',
  );

const toolName = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);
const toolUseId = z.string().regex(/^[a-zA-Z0-9_-]+$/);
const nonBlank = z.string().regex(/\S/, 'text content must contain non-whitespace text');
const text = z.looseObject({ type: z.literal('text'), text: nonBlank });
const media = z.looseObject({ type: z.enum(['image', 'document', 'search_result', 'tool_reference']) });

/** Branching on the type, where a union would hide which block is at fault. */
const textOrBlocks = (blocks: z.ZodType, plain: z.ZodType = z.string()) =>
  z.unknown().superRefine((value, context) => {
    const { error } = (typeof value === 'string' ? plain : blocks).safeParse(value);
    for (const { path, message } of error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
  });

const block = z.discriminatedUnion('type', [
  text,
  media,
  z.looseObject({ type: z.literal('tool_use'), id: toolUseId, name: z.string().min(1), input: z.looseObject({}) }),
  z.strictObject({
    type: z.literal('tool_result'),
    tool_use_id: toolUseId,
    content: textOrBlocks(z.array(z.discriminatedUnion('type', [text, media]))).optional(),
    is_error: z.boolean().optional(),
    cache_control: z.unknown().optional(),
  }),
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.looseObject({ type: z.enum(['server_tool_use', 'tool_search_tool_result']) }),
]);

const tool = z
  .looseObject({
    name: toolName,
    type: z.string().nullish(),
    input_schema: z.looseObject({ type: z.literal('object') }).optional(),
  })
  .refine((given) => given.input_schema ?? (given.type ?? 'custom') !== 'custom', 'input_schema is required');

const requestSchema = z.strictObject({
  ...Object.fromEntries(UNCHECKED_FIELDS.map((field) => [field, z.unknown().optional()])),
  model: z.string().min(1),
  max_tokens: z.int().min(0),
  stream: z.boolean().optional(),
  system: textOrBlocks(z.array(text)).optional(),
  tools: z.array(tool).optional(),
  messages: z
    .array(
      z.strictObject({
        role: z.enum(['user', 'assistant', 'system']),
        content: textOrBlocks(z.array(block).min(1, 'content must not be empty'), nonBlank),
      }),
    )
    .min(1),
});

export function blocksOf(message: Anthropic.MessageParam | undefined): Anthropic.ContentBlockParam[] {
  const content = message?.content ?? [];
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

const usedIds = (message?: Anthropic.MessageParam) =>
  blocksOf(message).flatMap((given) => (given.type === 'tool_use' ? [given.id] : []));

const duplicateIn = (values: string[]) => values.find((value, index) => values.indexOf(value) !== index);

function prefill({ messages }: Request) {
  if (messages.at(-1)?.role === 'assistant') return 'messages: prefill is not supported; end with a user message';
}

function duplicates({ tools = [], messages }: Request) {
  const name = duplicateIn(tools.flatMap((given) => ('name' in given ? [given.name] : [])));
  if (name) return `tools: tool names must be unique, and ${name} is repeated`;
  const id = duplicateIn(messages.flatMap(usedIds));
  if (id) return `messages: tool_use ids must be unique, and ${id} is repeated`;
}

function toolResults({ messages }: Request) {
  for (const [index, message] of messages.entries()) {
    const asked = usedIds(messages[index - 1]);
    const blocks = blocksOf(message);
    const answered = blocks.flatMap((given) => (given.type === 'tool_result' ? [given.tool_use_id] : []));
    const unknown = answered.find((id) => !asked.includes(id)) ?? duplicateIn(answered);
    if (unknown) return `messages.${index}: unexpected tool_use_id ${unknown} in a tool_result block`;
    const unanswered = asked.find((id) => message.role !== 'user' || !answered.includes(id));
    if (unanswered) return `messages.${index}: tool_use id ${unanswered} has no tool_result in the next message`;
    if (blocks.slice(0, answered.length).some((given) => given.type !== 'tool_result')) {
      return `messages.${index}: tool_result blocks must come first`;
    }
  }
}

function breakpoints(request: Request) {
  const system = Array.isArray(request.system) ? request.system : [];
  const holders = [request, ...(request.tools ?? []), ...system, ...request.messages.flatMap(blocksOf)];
  const count = holders.filter((holder) => 'cache_control' in holder && holder.cache_control).length;
  if (count > MAX_BREAKPOINTS) return `At most ${MAX_BREAKPOINTS} blocks may have cache_control, and ${count} do`;
}

/** A turn that was paused is sent again with the assistant's message last. */
export function findRequestFault(body: unknown, mayResume = false): string | undefined {
  const issue = requestSchema.safeParse(body).error?.issues[0];
  if (issue) return `${issue.path.join('.') || 'body'}: ${issue.message}`;
  return [...(mayResume ? [] : [prefill]), duplicates, toolResults, breakpoints]
    .map((rule) => rule(body as Request))
    .find(Boolean);
}
