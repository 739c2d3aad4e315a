import { parseMcpName } from '../../src-main/api/trace-context';
import type { AgentEvent, SkillEvent, ToolEvent, TraceEvent } from '../../src-main/core/trace/events';

export type CallEvent = ToolEvent | AgentEvent | SkillEvent;

export interface Step {
  event: TraceEvent;
  /** The subagent call, verification or compaction that it happened inside. */
  parent: Step | undefined;
  depth: number;
  /** Its place in its own trace, from 1. */
  number: number;
  /** How many of the steps that follow happened inside it. */
  inside: number;
  /** It is what the user was told. */
  isReply: boolean;
}

export function isCall(event: TraceEvent): event is CallEvent {
  return event.kind === 'tool' || event.kind === 'agent' || event.kind === 'skill';
}

export function wentWrong(event: TraceEvent): boolean {
  return event.kind === 'stop' || (isCall(event) && event.isError);
}

/** Each subagent's events follow its call, even where subagents ran at once. */
export function toSteps(events: TraceEvent[]): Step[] {
  const children = new Map<number | null, TraceEvent[]>();
  for (const event of events) {
    if (!children.has(event.parent)) children.set(event.parent, []);
    children.get(event.parent)!.push(event);
  }
  // Another runner records its replies apart from its model calls.
  const hasReplyEvents = events.some((event) => event.kind === 'reply');
  const steps: Step[] = [];
  const visit = (parent: Step | undefined): void => {
    for (const event of children.get(parent?.event.id ?? null) ?? []) {
      const isAnswer = !parent && event.kind === 'model' && event.calls.length === 0 && !event.sentBack;
      const isReply = hasReplyEvents ? event.kind === 'reply' : isAnswer;
      const step = {
        event,
        isReply,
        parent,
        depth: parent ? parent.depth + 1 : 0,
        number: steps.length + 1,
        inside: 0,
      };
      steps.push(step);
      visit(step);
      step.inside = steps.length - step.number;
    }
  };
  visit(undefined);
  return steps;
}

export function stepsInside(steps: Step[], { number, inside }: Step): Step[] {
  return steps.slice(number, number + inside);
}

/** The subagent whose loop a step belongs to, or none in the main loop. */
export function ownerOf({ parent }: Step): Step | undefined {
  return !parent || parent.event.kind === 'agent' ? parent : ownerOf(parent);
}

/** The canvas's nodes that a step involves: whoever took it, and whatever it called. */
export function nodesOf(step: Step): string[] {
  const nodeOf = (event: TraceEvent): string[] => {
    if (event.kind !== 'tool') return isCall(event) ? [`${event.kind}:${event.name}`] : [];
    const server = parseMcpName(event.name)?.server;
    return server ? [`server:${server}`] : [];
  };
  const owner = ownerOf(step);
  return [...(owner ? nodeOf(owner.event) : ['main']), ...nodeOf(step.event)];
}
