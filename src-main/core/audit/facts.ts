import { sumKnown, unique } from '../collections';
import { estimateTokens } from '../text';
import type { AgentEvent, ToolEvent, TraceEvent } from '../trace/events';

/** One call to a subagent, as far as the audit needs it. Null is unknown. */
export interface CallFacts {
  agent: string;
  /** Null for the main loop. */
  caller: string | null;
  durationMs: number | null;
  /** Of its own context, without the subagents that it called. Zero where the trace does not show them. */
  modelCalls: number;
  promptTokens: number | null;
  costUsd: number | null;
  /** Estimated tokens of the tool results that it read, and of what it passed back. */
  readTokens: number;
  returnedTokens: number;
  /** Another subagent of the same caller ran at the same time. */
  inParallel: boolean;
  /** Lookups that another context of the trace had already made, with the same input. */
  repeatedLookups: number;
  tools: string[];
}

/** A trace's subagent calls in order. It is derived, and stored only so that the audit need not read traces. */
export interface TraceFacts {
  calls: CallFacts[];
  skills: string[];
  /** By tool name, over every context. */
  tools: Record<string, { calls: number; errors: number }>;
}

function repeatedLookups(events: readonly TraceEvent[]): Set<ToolEvent> {
  const firstAsker = new Map<string, number | null>();
  const repeated = new Set<ToolEvent>();
  for (const event of events) {
    if (event.kind !== 'tool' || event.isAction || event.isError) continue;
    const key = `${event.name} ${JSON.stringify(event.input)}`;
    if (!firstAsker.has(key)) firstAsker.set(key, event.parent);
    else if (firstAsker.get(key) !== event.parent) repeated.add(event);
  }
  return repeated;
}

export function factsOf(events: readonly TraceEvent[]): TraceFacts {
  const children = Map.groupBy(events, ({ parent }) => parent);
  const calls = events.filter((event) => event.kind === 'agent');
  const siblings = Map.groupBy(calls, ({ parent }) => parent);
  const repeated = calls.length > 0 ? repeatedLookups(events) : new Set();

  const describe = (call: AgentEvent): CallFacts => {
    const own = children.get(call.id) ?? [];
    const models = own.filter((event) => event.kind === 'model');
    const tools = own.filter((event) => event.kind === 'tool');
    const caller = call.parent === null ? undefined : events[call.parent];
    const known = (values: (number | null)[]): number | null => (models.length > 0 ? sumKnown(values) : null);
    return {
      agent: call.name,
      caller: caller?.kind === 'agent' ? caller.name : null,
      durationMs: call.end > call.start ? call.end - call.start : null,
      modelCalls: models.filter(({ isSum }) => !isSum).length,
      promptTokens: known(models.map(({ usage }) => usage && usage.input + usage.cacheWrite + usage.cacheRead)),
      costUsd: known(models.map(({ costUsd }) => costUsd)),
      readTokens: tools.reduce((total, { result }) => total + estimateTokens(result), 0),
      returnedTokens: estimateTokens(call.result),
      inParallel: (siblings.get(call.parent) ?? []).some(
        (other) => other !== call && other.start < call.end && call.start < other.end,
      ),
      repeatedLookups: tools.filter((tool) => repeated.has(tool)).length,
      tools: unique(tools.map(({ name }) => name)),
    };
  };
  const byTool = Map.groupBy(
    events.filter((event) => event.kind === 'tool'),
    ({ name }) => name,
  );
  return {
    tools: Object.fromEntries(
      [...byTool].map(([name, uses]) => [
        name,
        { calls: uses.length, errors: uses.filter(({ isError }) => isError).length },
      ]),
    ),
    calls: calls.map(describe),
    skills: unique(events.flatMap((event) => (event.kind === 'skill' ? [event.name] : []))),
  };
}
