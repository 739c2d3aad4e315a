import type Anthropic from '@anthropic-ai/sdk';
import type { Agent, Skill } from '../project/types';
import { estimateTokens } from '../text';
import type { PlanEvent } from '../trace/events';
import type { ContextSpec } from './contexts';
import type { ToolOutput } from './host';
import type { RunState } from './run-state';
import { entriesOf, type Entry } from './transcript';

/** What the API charges for an image of the largest size that it does not scale down. */
const IMAGE_TOKENS = 1600;

export interface Call {
  name: string;
  input: Record<string, unknown>;
  requestedBy: number;
}

export type ToolRunner = (
  context: Context,
  call: Anthropic.ToolUseBlock,
  requestedBy: number,
) => Promise<Anthropic.ToolResultBlockParam>;

/** One conversation with the model: the main loop's, or a subagent's. */
export interface Context {
  run: RunState;
  spec: ContextSpec;
  runTool: ToolRunner;
  model: string;
  /** The subagent call that it serves. */
  parent: number | null;
  depth: number;
  /** Only ever appended to or replaced whole, since thinking blocks are bound to what precedes them. */
  messages: Anthropic.MessageParam[];
  messageTokens: number;
  /** How many more tokens the endpoint counted in the last request than were estimated. */
  undercount: number;
  /** What the messages held before they were compacted. */
  archive: Entry[];
  turns: number;
  /** Every loaded skill, with its text. */
  skills: Map<Skill, string>;
  /** Skills loaded since the last user message. Their tool rules and model hold until the next. */
  activeSkills: Skill[];
  plan: Pick<PlanEvent, 'revision' | 'text'> | null;
  /** Subagents that run in the background. `notice` is set once one has answered. */
  background: { ended: Promise<unknown>; notice?: string }[];
  /** The last call on the run's copy. Such calls run in the order asked, hooks and approvals included. */
  lastFileCall: Promise<unknown>;
  /** Who gets the conversation once this batch of calls ends. Null as the agent is the main loop. */
  handoff: { agent: Agent | null; note: string; call: Call } | null;
}

export function openContext(place: Pick<Context, 'run' | 'spec' | 'runTool' | 'model' | 'parent' | 'depth'>): Context {
  return {
    ...place,
    messages: [],
    messageTokens: 0,
    undercount: 0,
    archive: [],
    turns: 0,
    skills: new Map(),
    activeSkills: [],
    plan: null,
    background: [],
    lastFileCall: Promise.resolve(),
    handoff: null,
  };
}

function tokensOf(content: string | readonly { type: string }[]): number {
  if (typeof content === 'string') return estimateTokens(content);
  return content.reduce((total, block) => {
    if (block.type === 'image') return total + IMAGE_TOKENS;
    const inner = block.type === 'tool_result' && (block as Anthropic.ToolResultBlockParam).content;
    return total + tokensOf(inner || JSON.stringify(block));
  }, 0);
}

export function append(context: Context, message: Anthropic.MessageParam): void {
  context.messages.push(message);
  context.messageTokens += tokensOf(message.content);
}

export function estimatedSize({ spec: { size }, messageTokens }: Context): number {
  return size.system + size.tools + size.skills + messageTokens;
}

/** All that has been said and done. After a compaction the first message stands for the archive. */
export function historyOf({ archive, messages }: Context): Entry[] {
  return [...archive, ...entriesOf(archive.length > 0 ? messages.slice(1) : messages)];
}

/** A call that reached nothing. The model reads why, and can try again. */
export function refuse({ run, parent }: Context, call: Call, text: string): ToolOutput {
  run.note({ kind: 'tool', parent, ...call, result: text, isError: true, isAction: false, source: 'refused' });
  return { text, isError: true };
}

/** Waits for all, so that no call is still spending when the first failure ends the run. */
export async function settleAll<Result>(pending: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(pending);
  return Promise.all(pending);
}
