import type { EdgeView, VariantView } from '../../api/contract';
import type { TraceFacts } from '../../core/audit/facts';
import { successorOf } from '../../core/changes/lineage';
import { chainOf, type Variant } from '../../core/changes/plan';
import { unique } from '../../core/collections';
import { agentNode, skillNode } from '../../core/graph/edges';
import { MAIN_NODE, nodeId, type NodeId } from '../../core/graph/types';
import { memoize } from '../../core/memoize';
import { callableAgents, findSkill } from '../../core/project/access';
import { parseMcpName } from '../../core/project/tool-names';
import type { Agent, Project } from '../../core/project/types';

/** Imported traffic, laid on one variant: a call to a subagent counts for what that subagent has become. */
export interface TrafficOverlay {
  totals: VariantView['traffic'];
  shareOf(node: NodeId): number | null;
  /** The names under which the traffic used a node. */
  namesOf(node: NodeId): NodeId[];
  links: Map<string, NonNullable<EdgeView['traffic']>>;
  /** Agents that were called and that the variant does not define. */
  strangers: Set<NodeId>;
}

export function pairKey(from: NodeId, to: NodeId): string {
  return `${from}\n${to}`;
}

/** Traffic may call a plugin's agent by its plain name, or one that the project has since broken. */
function agentCalled(project: Project, name: string): Agent | undefined {
  const namesakes = (): Agent[] => project.agents.filter((agent) => agent.callName === name || agent.name === name);
  const [agent, ...others] = callableAgents(project).has(name) ? [callableAgents(project).get(name)] : namesakes();
  return others.length === 0 ? agent : undefined;
}

function layOver(variant: Variant, conversations: readonly TraceFacts[]): TrafficOverlay {
  const { project } = variant;
  const baseline = chainOf(variant)[0]!.project;
  const strangers = new Set<NodeId>();
  const known = new Map<NodeId, NodeId>();
  const cached =
    (kind: 'agent' | 'skill', find: (name: string) => NodeId) =>
    (name: string): NodeId => {
      const node = known.get(nodeId(kind, name)) ?? find(name);
      known.set(nodeId(kind, name), node);
      return node;
    };
  const findSkillNode = (name: string): NodeId => {
    const skill = findSkill(project, name, null);
    return skill ? skillNode(skill) : nodeId('skill', name);
  };
  const ofSkill = cached('skill', findSkillNode);
  const ofAgent = cached('agent', (called) => {
    const { kind, name } = successorOf(variant, agentCalled(baseline, called)?.callName ?? called);
    if (kind === 'skill') return findSkillNode(name);
    const agent = agentCalled(project, name);
    if (!agent) strangers.add(nodeId('agent', name));
    return agent ? agentNode(project, agent) : nodeId('agent', name);
  });
  // What a folded subagent called, the main loop now calls.
  const asCaller = (name: string | null): NodeId =>
    name !== null && ofAgent(name).startsWith('agent:') ? ofAgent(name) : MAIN_NODE;
  const serverOf = (tool: string): NodeId[] => {
    const server = parseMcpName(tool)?.server;
    return server === undefined ? [] : [nodeId('server', server)];
  };

  const uses = new Map<NodeId, number>();
  const links: TrafficOverlay['links'] = new Map();
  let unaided = 0;
  for (const { calls, skills, tools } of conversations) {
    const hops = calls.map(({ caller, agent }) => [asCaller(caller), ofAgent(agent)] as const);
    for (const skill of skills) hops.push([MAIN_NODE, ofSkill(skill)]);
    // The facts name a call's tools once each, so a server counts once for each call that used it.
    for (const call of calls) {
      for (const server of unique(call.tools.flatMap(serverOf))) hops.push([asCaller(call.agent), server]);
    }
    const used = new Set([MAIN_NODE, ...hops.map(([, to]) => to)]);
    for (const server of unique(Object.keys(tools).flatMap(serverOf))) {
      if (!used.has(server)) hops.push([MAIN_NODE, server]);
      used.add(server);
    }
    for (const node of used) uses.set(node, (uses.get(node) ?? 0) + 1);
    if (![...used].some((node) => node.startsWith('agent:'))) unaided++;

    const counted = new Set<string>();
    for (const [from, to] of hops) {
      const pair = pairKey(from, to);
      const link = links.get(pair) ?? { calls: 0, conversations: 0 };
      links.set(pair, { calls: link.calls + 1, conversations: link.conversations + Number(!counted.has(pair)) });
      counted.add(pair);
    }
  }
  const total = conversations.length;
  const names = Map.groupBy(known.keys(), (name) => known.get(name));
  return {
    totals: total > 0 ? { conversations: total, unaided: unaided / total } : null,
    shareOf: (node) => (total > 0 ? (uses.get(node) ?? 0) / total : null),
    namesOf: (node) => names.get(node) ?? [],
    links,
    strangers,
  };
}

/** Worked out once, since a running eval asks for the variant each second. */
export const overlayTraffic = memoize((conversations: readonly TraceFacts[]) =>
  memoize((variant: Variant) => layOver(variant, conversations)),
);
