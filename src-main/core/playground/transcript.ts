import { unique } from '../collections';
import { MAIN_NODE, type NodeId } from '../graph/types';
import { shortToolName } from '../project/tool-names';
import type { TraceEvent } from '../trace/events';
import { nodeOf } from '../trace/summary';

/** One line of a conversation as its user follows it. `id` is its event's. */
export type ChatItem = { id: number; isOpen: boolean } & (
  | { kind: 'user' | 'stop'; text: string }
  /** `speaker` is the subagent that has taken the conversation over. */
  | { kind: 'reply'; text: string; speaker: string | null }
  /** A reply that the verifier turned down, perhaps after it was streamed. */
  | { kind: 'sent-back' }
  | { kind: 'question'; text: string; answer: string | null }
  | { kind: 'approval'; name: string; approved: boolean }
  | {
      kind: 'step';
      of: 'agent' | 'skill' | 'tool';
      name: string;
      depth: number;
      /** `recorded` is a write that reached no server. `unanswered` is a call that needed a fixture and had none. */
      outcome: 'done' | 'failed' | 'recorded' | 'unanswered';
    }
);

/** A trace while it is being made. */
export interface LiveTrace {
  events: readonly TraceEvent[];
  open: ReadonlySet<number>;
  /** What each model call has said so far. */
  streamed: ReadonlyMap<number, string>;
}

function parentOf(events: readonly TraceEvent[], { parent }: TraceEvent): TraceEvent | undefined {
  return parent === null ? undefined : events[parent];
}

function depthOf(events: readonly TraceEvent[], event: TraceEvent): number {
  const parent = parentOf(events, event);
  return parent ? 1 + depthOf(events, parent) : 0;
}

function outcomeOf(
  event: Extract<TraceEvent, { kind: 'agent' | 'skill' | 'tool' }>,
): 'done' | 'failed' | 'recorded' | 'unanswered' {
  if (event.kind === 'tool' && (event.source === 'no-fixture' || event.source === 'unavailable'))
    return event.isAction ? 'recorded' : 'unanswered';
  if (event.isError) return 'failed';
  return event.kind === 'tool' && event.isAction && event.source === 'fixture' ? 'recorded' : 'done';
}

export function transcriptOf({ events, open, streamed }: LiveTrace): ChatItem[] {
  return events.flatMap((event): ChatItem[] => {
    const common = { id: event.id, isOpen: open.has(event.id) };
    const parent = parentOf(events, event);
    switch (event.kind) {
      case 'user':
        return [{ ...common, kind: 'user', text: event.text }];
      case 'stop':
        return parent ? [] : [{ ...common, kind: 'stop', text: event.text }];
      case 'model': {
        const speaker = parent?.kind === 'agent' && parent.handoff ? parent.name : null;
        const text = event.text || (streamed.get(event.id) ?? '');
        const isHeard = !parent || speaker !== null;
        if (event.sentBack) return [{ ...common, kind: 'sent-back' }];
        return isHeard && text.trim() !== '' ? [{ ...common, kind: 'reply', text, speaker }] : [];
      }
      case 'question':
        return [{ ...common, kind: 'question', text: event.text, answer: event.answer }];
      case 'approval':
        return [{ ...common, kind: 'approval', name: shortToolName(event.tool), approved: event.approved }];
      case 'agent':
      case 'skill':
      case 'tool': {
        const name = shortToolName(event.name);
        return [
          { ...common, kind: 'step', of: event.kind, name, depth: depthOf(events, event), outcome: outcomeOf(event) },
        ];
      }
      default:
        return [];
    }
  });
}

export function nodesOf({ events, open }: LiveTrace): { active: NodeId[]; used: NodeId[] } {
  const nodes = (own: readonly TraceEvent[]): NodeId[] =>
    own.length > 0 ? unique([MAIN_NODE, ...own.flatMap((event) => nodeOf(event) ?? [])]) : [];
  return { active: nodes(events.filter(({ id }) => open.has(id))), used: nodes(events) };
}

/** Streamed text without an ending that may yet turn out to be a secret, which could not be masked until it is whole. */
export function withoutSecretStart(text: string, secrets: readonly string[]): string {
  const held = secrets.map((secret) => {
    let length = Math.min(secret.length - 1, text.length);
    while (length > 0 && !text.endsWith(secret.slice(0, length))) length--;
    return length;
  });
  return text.slice(0, text.length - Math.max(0, ...held));
}
