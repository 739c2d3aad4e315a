import type Anthropic from '@anthropic-ai/sdk';
import { textField } from '../project/frontmatter';
import type { ContextSize, ModelEvent } from '../trace/events';
import { type Context, estimatedSize } from './context';
import type { ModelReply, ModelRequest } from './host';
import { modelOf, promptTokens } from './pricing';
import type { RunState } from './run-state';
import { textOf } from './transcript';

/** How many blocks the API looks back from a breakpoint for an earlier cache entry. */
const CACHE_LOOKBACK = 20;
export const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;

export interface Step {
  reply: ModelReply;
  event: ModelEvent;
}

/** After a large batch the last request's entry is out of the API's reach, unless a breakpoint of its own marks it. */
function withLookbackMark(messages: Anthropic.MessageParam[]): Anthropic.MessageParam[] {
  const index = messages.findLastIndex(({ role }) => role === 'assistant') - 1;
  const ending = messages[index];
  const added = messages
    .slice(index + 1)
    .reduce((count, { content }) => count + (typeof content === 'string' ? 1 : content.length), 0);
  if (ending?.role !== 'user' || added < CACHE_LOOKBACK) return messages;
  const blocks =
    typeof ending.content === 'string' ? [{ type: 'text' as const, text: ending.content }] : ending.content;
  const marked = { ...blocks.at(-1), ...CACHE_MARK } as Anthropic.ContentBlockParam;
  return messages.with(index, { role: 'user', content: blocks.with(-1, marked) });
}

/** One traced model call, charged to the run's budgets. */
export async function callModel(
  run: RunState,
  parent: number | null,
  request: Omit<ModelRequest, 'maxTokens'>,
  size: ContextSize | null = null,
): Promise<Step> {
  const { host, settings, onText } = run.setup;
  run.takeTurn();
  const event = run.begin({
    kind: 'model',
    parent,
    model: request.model,
    text: '',
    calls: [],
    stopReason: null,
    usage: null,
    costUsd: null,
    waitedMs: 0,
    context: size,
    sent: run.requests.record(run.events.length, request),
  });
  const reply = await host.callModel({
    ...request,
    messages: withLookbackMark(request.messages),
    maxTokens: settings.budgets.outputTokens,
    onText: onText?.bind(null, event.id),
  });
  const { content, stopReason, usage, costUsd, waitedMs } = reply;
  run.charge(reply);
  run.end(event, {
    model: reply.model ?? request.model,
    stopReason,
    usage,
    costUsd,
    waitedMs,
    text: textOf(content),
    calls: content.flatMap((block) => (block.type === 'tool_use' ? [{ name: block.name, input: block.input }] : [])),
  });
  return { reply, event };
}

/** A skill may name the model and the effort for the rest of the turn. */
function skillChoice({ activeSkills }: Context, field: 'model' | 'effort'): string | null {
  return activeSkills.map(({ fields }) => textField(fields[field])).findLast(Boolean) ?? null;
}

export function currentModel(context: Context): string {
  return modelOf({ model: skillChoice(context, 'model') }, context.model);
}

/** Sends a context as it stands, with `extra` messages that it does not keep. */
export async function sendContext(
  context: Context,
  parent = context.parent,
  extra: Anthropic.MessageParam[] = [],
): Promise<Step> {
  const { system, tools, effort, size } = context.spec;
  const request = {
    model: currentModel(context),
    system,
    tools,
    effort: skillChoice(context, 'effort') ?? effort,
    messages: [...context.messages, ...extra],
  };
  const step = await callModel(context.run, parent, request, { ...size, messages: context.messageTokens });
  const counted = step.reply.usage && promptTokens(step.reply.usage);
  if (counted) context.undercount = counted - estimatedSize(context);
  return step;
}
