import { unique } from '../collections';
import { agentNode } from '../graph/edges';
import { relationsOf } from '../graph/relations';
import type { Relation } from '../graph/types';
import { memoize } from '../memoize';
import { callableAgents } from '../project/access';
import { ownersOf } from '../project/owners';
import { parseMcpName } from '../project/tool-names';
import type { Agent, Project } from '../project/types';
import { similarPairs } from './overlap';
import type { AgentUsage, Sequence, Usage } from './usage';

export type Basis = 'traffic' | 'runs' | 'definitions';

/** What is known of how a project is used. */
export interface Evidence {
  traffic: Usage;
  /** The stored runs of this variant, or of the last one before it that has any. */
  runs: Usage;
  taskCount: number;
  /** For each task, the subagents that its checks name or its runs used. */
  taskRoutes: string[][];
}

export interface AgentAudit {
  /** As a change names it. */
  id: string;
  /** Its call name, by which the other entries refer to it. */
  name: string;
  path: string;
  owners: string[];
  /** Null where nothing has been seen to call it. */
  usage: (AgentUsage & { basis: Basis }) | null;
  runsBefore: Sequence[];
  runsAfter: Sequence[];
  /** Tools and files that both use. */
  sharedData: { agent: string; subjects: string[] }[];
  overlaps: { agent: string; overlap: number }[];
  /** How many tasks exercise it. */
  tasks: number;
}

const LEAST_OVERLAP = 0.2;
const MOST_NEIGHBOURS = 6;

export function basisOf({ traffic, runs }: Evidence): Basis {
  return traffic.conversations > 0 ? 'traffic' : runs.conversations > 0 ? 'runs' : 'definitions';
}

/** Traffic says how the project is really used, so runs only stand in for it. */
export function mainUsage({ traffic, runs }: Evidence): Usage {
  return traffic.conversations > 0 ? traffic : runs;
}

function usageFor(name: string, evidence: Evidence): AgentAudit['usage'] {
  const [real, tested] = [evidence.traffic.agents.get(name), evidence.runs.agents.get(name)];
  if (!real) return tested ? { ...tested, basis: 'runs' } : null;
  if (real.modelCalls !== null || !tested) return { ...real, basis: 'traffic' };
  const { modelCalls, readTokens, returnedTokens, repeatedLookups, tools } = tested;
  return { ...real, modelCalls, readTokens, returnedTokens, repeatedLookups, tools, basis: 'traffic' };
}

const overlapsOf = memoize((project: Project) => {
  const agents = [...callableAgents(project).values()];
  const pairs = similarPairs(
    agents.map(({ body }) => body),
    LEAST_OVERLAP,
  ).flatMap(({ first, second, overlap }) => [
    { of: agents[first]!, agent: agents[second]!.callName, overlap },
    { of: agents[second]!, agent: agents[first]!.callName, overlap },
  ]);
  return Map.groupBy(pairs, ({ of }) => of);
});

interface Sharing {
  of: Agent;
  with: Agent;
  subjects: string[];
}

/** Pairs of callable agents that the prompts tie together in the given way. */
export function relatedAgents(project: Project, wanted: Relation['kind']): (Relation & { agents: [Agent, Agent] })[] {
  const byNode = new Map([...callableAgents(project).values()].map((agent) => [agentNode(project, agent), agent]));
  return relationsOf(project).flatMap((relation) => {
    const [first, second] = [byNode.get(relation.from), byNode.get(relation.to)];
    return relation.kind === wanted && first && second
      ? [{ ...relation, agents: [first, second] as [Agent, Agent] }]
      : [];
  });
}

function declaredSharing(project: Project): Sharing[] {
  return relatedAgents(project, 'shares').flatMap(({ agents: [first, second], subjects }) => [
    { of: first, with: second, subjects },
    { of: second, with: first, subjects },
  ]);
}

/** Nearly every agent uses Read and Bash, so only a server's tools say which data it works on. */
function observedSharing(usages: Map<Agent, AgentAudit['usage']>): Sharing[] {
  const uses = [...usages].flatMap(([agent, usage]) =>
    (usage?.tools ?? []).filter((tool) => parseMcpName(tool)).map((tool) => ({ agent, tool })),
  );
  const users = Map.groupBy(uses, ({ tool }) => tool);
  return uses.flatMap(({ agent, tool }) =>
    users
      .get(tool)!
      .slice(0, MOST_NEIGHBOURS + 1)
      .flatMap((other) => (other.agent === agent ? [] : [{ of: agent, with: other.agent, subjects: [tool] }])),
  );
}

export function auditAgents(project: Project, evidence: Evidence): AgentAudit[] {
  const agents = [...callableAgents(project).values()];
  const { sequences } = mainUsage(evidence);
  const [leadingTo, following] = [
    Map.groupBy(sequences, ({ second }) => second),
    Map.groupBy(sequences, ({ first }) => first),
  ];
  const tasks = Map.groupBy(evidence.taskRoutes.flat(), (name) => name);
  const usages = new Map(agents.map((agent) => [agent, usageFor(agent.callName, evidence)]));
  const sharing = Map.groupBy([...declaredSharing(project), ...observedSharing(usages)], ({ of }) => of);

  return agents.map((agent) => ({
    id: agent.id,
    name: agent.callName,
    path: agent.path,
    owners: ownersOf(project.tree, agent.path),
    usage: usages.get(agent) ?? null,
    runsBefore: leadingTo.get(agent.callName)?.slice(0, MOST_NEIGHBOURS) ?? [],
    runsAfter: following.get(agent.callName)?.slice(0, MOST_NEIGHBOURS) ?? [],
    sharedData: [...Map.groupBy(sharing.get(agent) ?? [], (shared) => shared.with.callName)]
      .map(([name, shared]) => ({ agent: name, subjects: unique(shared.flatMap(({ subjects }) => subjects)) }))
      .sort((first, second) => second.subjects.length - first.subjects.length)
      .slice(0, MOST_NEIGHBOURS),
    overlaps: (overlapsOf(project).get(agent) ?? [])
      .slice(0, MOST_NEIGHBOURS)
      .map(({ agent: name, overlap }) => ({ agent: name, overlap })),
    tasks: tasks.get(agent.callName)?.length ?? 0,
  }));
}
