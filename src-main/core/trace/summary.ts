import { sum, sumKnown, unique } from '../collections';
import { MAIN_NODE, nodeId, type NodeId } from '../graph/types';
import { promptTokens } from '../loop/pricing';
import { parseMcpName } from '../project/tool-names';
import type { ModelEvent, OutcomeEvent, ToolEvent, TraceEvent } from './events';

export type CallSummary = Pick<ToolEvent, 'name' | 'input' | 'isAction' | 'isError' | 'source'> & { by: NodeId };

export interface ModelUse {
  calls: number;
  inputTokens: number | null;
  outputTokens: number | null;
}

/** What grading and figures need of a trace. It is derived, and kept only so that traces need not be read. */
export interface RunSummary extends ModelUse {
  /** What the user was told or asked, by the main loop or by a subagent that had the conversation. */
  replies: string[];
  /** All that the user said, where a model played them for part of it. */
  userTurns?: string[];
  outcome?: Pick<OutcomeEvent, 'files' | 'commands'>;
  /** Why the run ended without an answer. */
  stop: string | null;
  latencyMs: number;
  costUsd: number | null;
  toolCalls: CallSummary[];
  /** One entry per call to a subagent, skill or server, in order. Agents go by call name. */
  hops: [from: NodeId, to: NodeId][];
  byNode: Record<NodeId, ModelUse>;
}

export function nodeOf(event: TraceEvent): NodeId | null {
  if (event.kind === 'agent' || event.kind === 'skill') return nodeId(event.kind, event.name);
  const server = event.kind === 'tool' && event.source !== 'refused' ? parseMcpName(event.name)?.server : undefined;
  return server === undefined ? null : nodeId('server', server);
}

/** Rate-limit waits that held a context up. Of parallel calls, only the effect on the slowest counts. */
function waitedWithin(children: Map<number | null, TraceEvent[]>, parent: number | null): number {
  const own = children.get(parent) ?? [];
  const batches = Map.groupBy(
    own.filter((event) => 'requestedBy' in event),
    (event) => event.requestedBy,
  );
  const inBatches = [...batches.values()].map((calls) => {
    const elapsed = calls.map(({ start, end }) => end - start);
    const working = calls.map(({ id }, index) => (elapsed[index] ?? 0) - waitedWithin(children, id));
    return Math.max(...elapsed) - Math.max(...working);
  });
  const inTurn = own.map((event) => {
    if (event.kind === 'model') return event.waitedMs;
    return event.kind === 'verifier' || event.kind === 'compaction' ? waitedWithin(children, event.id) : 0;
  });
  return sum(inBatches) + sum(inTurn);
}

function modelUse(calls: ModelEvent[]): ModelUse {
  return {
    calls: calls.length,
    inputTokens: sumKnown(calls.map(({ usage }) => usage && promptTokens(usage))),
    outputTokens: sumKnown(calls.map(({ usage }) => usage && usage.output)),
  };
}

/** After these the request is sent again, or the run ends, and the user sees nothing. */
const UNSEEN_STOPS = new Set<string | null>([
  'schema_enforcement_failed',
  'server_timeout',
  'model_context_window_exceeded',
]);

function repliesOf(events: readonly TraceEvent[]): string[] {
  const isExplicit = events.some(({ kind }) => kind === 'reply');
  const reachesUser = ({ parent }: TraceEvent): boolean => {
    const holder = parent === null ? null : events[parent];
    return holder === null || (holder?.kind === 'agent' && holder.handoff !== undefined);
  };
  return events.flatMap((event) => {
    if (event.kind === 'reply' || event.kind === 'question') return [event.text];
    const isAnswer =
      event.kind === 'model' && event.calls.length === 0 && !event.sentBack && !UNSEEN_STOPS.has(event.stopReason);
    return isAnswer && !isExplicit && reachesUser(event) ? [event.text] : [];
  });
}

function userTurnsOf(events: readonly TraceEvent[]): string[] {
  return events.flatMap((event) =>
    event.kind === 'user' ? event.text : event.kind === 'question' ? (event.answer ?? []) : [],
  );
}

export function summarise(events: readonly TraceEvent[]): RunSummary {
  const children = Map.groupBy(events, (event) => event.parent);
  const ownerOf = ({ parent }: TraceEvent): NodeId => {
    const call = parent === null ? undefined : events[parent];
    return call ? (nodeOf(call) ?? ownerOf(call)) : MAIN_NODE;
  };
  const main = children.get(null) ?? [];
  const modelCalls = events.filter((event) => event.kind === 'model');
  const outcome = main.find((event) => event.kind === 'outcome');
  const elapsed = events.reduce((latest, { end }) => Math.max(latest, end), 0);
  return {
    ...modelUse(modelCalls),
    replies: repliesOf(events),
    ...(events.some((event) => 'playedBy' in event && event.playedBy) && { userTurns: userTurnsOf(events) }),
    ...(outcome && { outcome: { files: outcome.files, commands: outcome.commands } }),
    stop: main.find((event) => event.kind === 'stop')?.text ?? null,
    latencyMs: Math.max(0, Math.round((elapsed - waitedWithin(children, null)) * 10) / 10),
    costUsd: sumKnown(modelCalls.map(({ costUsd }) => costUsd)),
    toolCalls: events
      .filter((event) => event.kind === 'tool')
      .map((event) => ({
        name: event.name,
        input: event.input,
        isAction: event.isAction,
        isError: event.isError,
        source: event.source,
        by: ownerOf(event),
      })),
    hops: events.flatMap((event): RunSummary['hops'] => {
      const target = nodeOf(event);
      return target ? [[ownerOf(event), target]] : [];
    }),
    byNode: Object.fromEntries([...Map.groupBy(modelCalls, ownerOf)].map(([node, calls]) => [node, modelUse(calls)])),
  };
}

export function usedNode({ hops }: RunSummary, node: NodeId): boolean {
  return node === MAIN_NODE || hops.some(([, to]) => to === node);
}

/** The subagents and skills that a run used, in order of first use. */
export function routeOf({ hops }: RunSummary): NodeId[] {
  return unique(hops.map(([, to]) => to).filter((node) => !node.startsWith('server:')));
}

/** The writes that went through. One that a tool refused changed nothing. */
export function actionsOf({ toolCalls }: RunSummary): CallSummary[] {
  return toolCalls.filter(({ isAction, isError }) => isAction && !isError);
}
