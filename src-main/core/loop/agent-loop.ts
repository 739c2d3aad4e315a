import type Anthropic from '@anthropic-ai/sdk';
import { estimateTokens } from '../text';
import type { ModelEvent } from '../trace/events';
import type { ContextSpec } from './contexts';
import type { ModelReply } from './host';
import { type RunState, Stop } from './run-state';

/** One conversation with the model: the main loop's, or a subagent's. */
export interface Context {
  run: RunState;
  spec: ContextSpec;
  model: string;
  /** The subagent call that it serves. */
  parent: number | null;
  depth: number;
  /** Only ever appended to, since thinking blocks are bound to what precedes them. */
  messages: Anthropic.MessageParam[];
  messageTokens: number;
  turns: number;
  /** Tools that a loaded skill takes away until the next user message. */
  suspended: string[];
  /** Replies of subagents that run in the background. */
  background: Promise<string>[];
}

export type ToolRunner = (
  context: Context,
  call: Anthropic.ToolUseBlock,
  requestedBy: number,
) => Promise<Anthropic.ToolResultBlockParam>;

const STOPS: Partial<Record<Anthropic.StopReason, () => Stop>> = {
  max_tokens: () => new Stop('output', 'The reply was cut off at the limit on output tokens.'),
  model_context_window_exceeded: () => new Stop('context', 'The conversation no longer fits the context window.'),
  refusal: () => new Stop('refusal', 'The model refused to go on.'),
};

export function openContext(
  run: RunState,
  spec: ContextSpec,
  model: string,
  parent: number | null,
  depth: number,
): Context {
  return { run, spec, model, parent, depth, messages: [], messageTokens: 0, turns: 0, suspended: [], background: [] };
}

function append(context: Context, message: Anthropic.MessageParam): void {
  context.messages.push(message);
  context.messageTokens += estimateTokens(JSON.stringify(message.content));
}

/** Waits for all, so that no call is still spending when the first failure ends the run. */
export async function settleAll<Result>(pending: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(pending);
  return Promise.all(pending);
}

async function askModel(context: Context): Promise<{ reply: ModelReply; event: ModelEvent }> {
  const { run, spec, model, parent } = context;
  if (context.turns++ >= spec.maxTurns) throw new Stop('turns', `${spec.agent?.name} used its ${spec.maxTurns} turns.`);
  run.takeTurn();
  const size = { ...spec.size, messages: context.messageTokens };
  const event = run.begin({
    kind: 'model',
    parent,
    model,
    text: '',
    calls: [],
    stopReason: null,
    usage: null,
    costUsd: null,
    waitedMs: 0,
    context: size,
  });
  const { system, tools, effort } = spec;
  const request = {
    model,
    system,
    tools,
    effort,
    messages: [...context.messages],
    maxTokens: run.setup.budgets.outputTokens,
    onText: run.setup.onText?.bind(null, event.id),
  };
  event.sent = run.requests.record(event.id, request);
  const reply = await run.setup.world.host.callModel(request);
  const { content, ...figures } = reply;
  run.charge(reply);
  run.end(event, {
    ...figures,
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    calls: content.flatMap((block) => (block.type === 'tool_use' ? [{ name: block.name, input: block.input }] : [])),
  });
  return { reply, event };
}

/** Gives a context a message and runs it until it answers. Throws `Stop` when it cannot. */
export async function answer(
  context: Context,
  message: Anthropic.MessageParam['content'],
  runTool: ToolRunner,
): Promise<string> {
  append(context, { role: 'user', content: message });
  context.suspended = [];
  try {
    for (;;) {
      const { reply, event } = await askModel(context);
      const stop = reply.stopReason && STOPS[reply.stopReason];
      if (stop) throw stop();
      if (reply.stopReason === 'schema_enforcement_failed') continue;
      // The API sends empty text blocks at times, and refuses them when they come back.
      const content = reply.content.filter((block) => block.type !== 'text' || block.text.trim() !== '');
      if (content.length > 0) append(context, { role: 'assistant', content });

      const calls = content.filter((block) => block.type === 'tool_use');
      if (calls.length > 0) {
        append(context, {
          role: 'user',
          content: await settleAll(calls.map((call) => runTool(context, call, event.id))),
        });
      } else if (context.background.length > 0) {
        append(context, { role: 'user', content: (await settleAll(context.background.splice(0))).join('\n\n') });
      } else if (reply.stopReason !== 'pause_turn') return event.text;
    }
  } finally {
    await Promise.allSettled(context.background);
  }
}
