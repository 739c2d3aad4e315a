import type Anthropic from '@anthropic-ai/sdk';
import { isRecord } from '../project/frontmatter';
import type { ModelEvent } from '../trace/events';
import { canCompact, compact, isNearLimit } from './compaction';
import { append, type Context, settleAll } from './context';
import { sendContext, type Step } from './model-step';
import { Stop } from './recorder';

const STOPS: Record<string, () => Stop> = {
  max_tokens: () => new Stop('output', 'The reply was cut off at the limit on output tokens.'),
  model_context_window_exceeded: () => new Stop('context', 'The conversation no longer fits the context window.'),
  refusal: () => new Stop('refusal', 'The model refused to go on.'),
};
/** The reply is unusable: none of its tools is run, and the request is sent again. */
const DISCARDED = new Set(['schema_enforcement_failed', 'server_timeout']);
/** The model has more to say, and goes on when its reply is sent back. */
const PAUSED = new Set(['pause_turn', 'compaction']);

async function askModel(context: Context): Promise<Step> {
  const { agent, maxTurns } = context.spec;
  if (context.turns++ >= maxTurns) throw new Stop('turns', `${agent?.name} used its ${maxTurns} turns.`);
  if (await isNearLimit(context)) await compact(context, true);
  const step = await sendContext(context);
  if (step.reply.stopReason !== 'model_context_window_exceeded' || !canCompact(context)) return step;
  await compact(context, false);
  return sendContext(context);
}

/** Other endpoints repeat ids or leave them out, and no endpoint takes those back. */
function withSoundIds({ messages }: Context, { reply, event }: Step): Anthropic.ContentBlock[] {
  const taken = new Set<string>();
  const isTaken = (id: string): boolean =>
    taken.has(id) ||
    messages.some(
      ({ content }) =>
        typeof content !== 'string' && content.some((block) => block.type === 'tool_use' && block.id === id),
    );
  return reply.content.map((block, index) => {
    if (block.type !== 'tool_use') return block;
    const isSound = /^[\w-]+$/.test(block.id ?? '') && !isTaken(block.id);
    taken.add(block.id);
    return isSound ? block : { ...block, id: `toolu_${event.id}_${index}` };
  });
}

/** The content unchanged, thinking included, but for what the API sends at times and refuses when it comes back. */
function sendable(content: Anthropic.ContentBlock[]): Anthropic.ContentBlock[] {
  return content.flatMap((block): Anthropic.ContentBlock | [] => {
    if (block.type === 'text' && block.text.trim() === '') return [];
    if (block.type !== 'tool_use' || (block.name && isRecord(block.input))) return block;
    return { ...block, name: block.name || 'unnamed', input: {} };
  });
}

function takeNotices(context: Context): string[] {
  const notices = context.background.flatMap(({ notice }) => notice ?? []);
  context.background = context.background.filter(({ notice }) => notice === undefined);
  return notices;
}

/** Runs a context until it answers, or gives null where it has passed the conversation on or asked in vain. Throws `Stop` when it cannot. */
export async function carryOn(
  context: Context,
  message: Anthropic.MessageParam['content'],
): Promise<ModelEvent | null> {
  append(context, { role: 'user', content: message } as Anthropic.MessageParam);
  try {
    for (;;) {
      const step = await askModel(context);
      const stopReason: string = step.reply.stopReason ?? '';
      if (Object.hasOwn(STOPS, stopReason)) throw STOPS[stopReason]?.();
      if (DISCARDED.has(stopReason)) continue;
      const content = withSoundIds(context, step);
      const kept = sendable(content);
      if (kept.length > 0) append(context, { role: 'assistant', content: kept });

      const calls = content.filter((block) => block.type === 'tool_use');
      if (calls.length > 0) {
        const results = await settleAll(calls.map((call) => context.runTool(context, call, step.event.id)));
        const notices = takeNotices(context).map((text) => ({ type: 'text' as const, text }));
        append(context, { role: 'user', content: [...results, ...notices] });
        if (context.handoff || (context.run.isOver && context.spec.talksToUser)) return null;
      } else if (PAUSED.has(stopReason)) continue;
      else if (context.background.length === 0) return step.event;
      else {
        await settleAll(context.background.map(({ ended }) => ended));
        append(context, { role: 'user', content: takeNotices(context).join('\n\n') });
      }
    }
  } finally {
    await settleAll(context.background.map(({ ended }) => ended));
  }
}
