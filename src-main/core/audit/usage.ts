import { sum, unique } from '../collections';
import { mean, quantile } from '../evals/verdict/statistics';
import type { CallFacts, TraceFacts } from './facts';

/** What the calls to one subagent showed. Figures are per call, and null where the traces do not hold them. */
export interface AgentUsage {
  calls: number;
  conversations: number;
  /** Of all conversations. */
  share: number;
  /** The median. The other figures are means. */
  latencyMs: number | null;
  costUsd: number | null;
  modelCalls: number | null;
  promptTokens: number | null;
  readTokens: number | null;
  returnedTokens: number | null;
  repeatedLookups: number | null;
  parallelShare: number;
  tools: string[];
}

/** `second` was the next subagent to be called after `first`. */
export interface Sequence {
  first: string;
  second: string;
  conversations: number;
  share: number;
  /** Of the conversations of whichever of the two is used less. */
  coupling: number;
}

export interface Usage {
  conversations: number;
  agents: Map<string, AgentUsage>;
  /** The busiest first. */
  sequences: Sequence[];
  /** Sets of subagents that ran in one conversation, the busiest first. */
  chains: { agents: string[]; conversations: number }[];
}

function usageOfAgent(calls: CallFacts[], conversations: number, total: number): AgentUsage {
  const known = (key: 'durationMs' | 'costUsd' | 'promptTokens'): number[] => calls.flatMap((call) => call[key] ?? []);
  // Some formats record that a subagent was called, and nothing of what it did.
  const opened = calls.filter(({ modelCalls }) => modelCalls > 0);
  return {
    calls: calls.length,
    conversations,
    share: conversations / total,
    latencyMs: quantile(known('durationMs'), 0.5),
    costUsd: mean(known('costUsd')),
    promptTokens: mean(known('promptTokens')),
    modelCalls: mean(opened.map((call) => call.modelCalls)),
    readTokens: mean(opened.map((call) => call.readTokens)),
    returnedTokens: mean(opened.map((call) => call.returnedTokens)),
    repeatedLookups: mean(opened.map((call) => call.repeatedLookups)),
    parallelShare: sum(calls.map(({ inParallel }) => Number(inParallel))) / calls.length,
    tools: unique(calls.flatMap(({ tools }) => tools)),
  };
}

function countKeys(keys: string[]): [names: string[], count: number][] {
  return [...Map.groupBy(keys, (key) => key)]
    .map(([key, { length }]): [string[], number] => [JSON.parse(key) as string[], length])
    .sort(([, first], [, second]) => second - first);
}

/** `nameNow` follows an agent through the plan, and gives null for one that has become a skill. */
export function usageOf(traces: readonly TraceFacts[], nameNow: (agent: string) => string | null): Usage {
  const routes = traces.map(({ calls }) =>
    calls.flatMap((call) => {
      const agent = nameNow(call.agent);
      return agent === null ? [] : [agent === call.agent ? call : { ...call, agent }];
    }),
  );
  const members = routes.map((route) => unique(route.map(({ agent }) => agent)).sort());
  const seenIn = Map.groupBy(members.flat(), (agent) => agent);
  const conversationsOf = (agent: string): number => seenIn.get(agent)?.length ?? 0;
  const steps = routes.flatMap((route) =>
    unique(
      route
        .slice(1)
        .flatMap(({ agent }, index) =>
          agent === route[index]!.agent ? [] : JSON.stringify([route[index]!.agent, agent]),
        ),
    ),
  );
  return {
    conversations: traces.length,
    agents: new Map(
      [...Map.groupBy(routes.flat(), ({ agent }) => agent)].map(([agent, calls]) => [
        agent,
        usageOfAgent(calls, conversationsOf(agent), traces.length),
      ]),
    ),
    sequences: countKeys(steps).map(([[first = '', second = ''], conversations]) => ({
      first,
      second,
      conversations,
      share: conversations / traces.length,
      coupling: conversations / Math.min(conversationsOf(first), conversationsOf(second)),
    })),
    chains: countKeys(members.flatMap((agents) => (agents.length > 1 ? JSON.stringify(agents) : []))).map(
      ([agents, conversations]) => ({ agents, conversations }),
    ),
  };
}
