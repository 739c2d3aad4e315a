import type { EdgeView, NodeView } from '../../api/contract';
import { findAgent } from '../../core/changes/find-agent';
import { chainOf, type Variant } from '../../core/changes/plan';
import { unique } from '../../core/collections';
import { nodeAfter } from '../../core/evals/comparison';
import type { SideRuns } from '../../core/evals/figures';
import { agentNode, edgesOf, skillNode } from '../../core/graph/edges';
import { relationsOf } from '../../core/graph/relations';
import { MAIN_NODE, nodeId, nodeName, type NodeId } from '../../core/graph/types';
import { modelOf } from '../../core/loop/pricing';
import { callableAgents, subagentsOf } from '../../core/project/access';
import { originOf } from '../../core/project/origin';
import { ownersOf } from '../../core/project/owners';
import { requiredInputs } from '../../core/project/tool-contract';
import { parseMcpName, shortToolName } from '../../core/project/tool-names';
import type { Agent, Project } from '../../core/project/types';
import type { Scoreboard } from '../evals/scoreboard';
import { hasRuns } from '../evals/standings';
import { describeServer } from '../tools/launch';
import { nodeFigures, UNREACHED } from './node-figures';
import { placeApart, placesOf } from './places';
import { pairKey, type TrafficOverlay } from './traffic-overlay';

function keptReasons(variant: Variant): Map<string, NodeView['kept']> {
  return new Map(
    chainOf(variant).flatMap(({ step, result, project }) =>
      step?.change.kind === 'keep' && result
        ? [[findAgent(project, step.change.agent).path, step.change.reason] as const]
        : [],
    ),
  );
}

/** Traces know an agent by its call name, and a command as a skill. */
function traceName(project: Project, node: NodeId, agent: Agent | undefined): NodeId | null {
  if (node.startsWith('agent:'))
    return agent && callableAgents(project).get(agent.callName) === agent ? nodeId('agent', agent.callName) : null;
  return node.replace(/^command:/, 'skill:');
}

function reachedIn(side: SideRuns | null): Set<NodeId> {
  const runs = [...(side?.runs.values() ?? [])].flat();
  return new Set(runs.flatMap(({ summary }) => [MAIN_NODE, ...summary.hops.map(([, to]) => to)]));
}

export function nodeViews(
  board: Scoreboard,
  before: SideRuns | null,
  after: SideRuns,
  traffic: TrafficOverlay,
): NodeView[] {
  const { variant } = after;
  const { project } = variant;
  const { model } = board.sourceOf(variant);
  const kept = keptReasons(variant);
  const listed = [...board.mcpTools(variant)];
  const reached = new Set([...reachedIn(before), ...reachedIn(after)]);
  const { byNode: places, arrived } = placesOf(variant);
  const unreached = { ...UNREACHED, share: hasRuns(after) ? 0 : null };

  const view = (
    node: Pick<NodeView, 'id' | 'kind' | 'name' | 'path' | 'description'> & Partial<NodeView>,
    agent?: Agent,
  ): NodeView => {
    const traced = traceName(project, node.id, agent);
    const isNew = arrived.has(node.id);
    return {
      tracedAs: traced,
      place: places.get(node.id) ?? placeApart(node.id, node.kind, node.name),
      origin: agent ? originOf(agent) : 'file',
      traffic: traffic.shareOf(node.id),
      trafficAs: traffic.namesOf(node.id),
      agentId: agent?.id ?? null,
      model: agent ? modelOf(agent, model) : null,
      owners: node.path ? ownersOf(project.tree, node.path) : [],
      plugin: agent?.plugin?.name ?? null,
      tools: agent?.tools ?? null,
      loads: agent?.loads ?? true,
      isNew,
      isTool: agent !== undefined && requiredInputs(agent) !== null,
      kept: kept.get(node.path ?? '') ?? null,
      ...(traced && (reached.has(traced) || isNew) ? nodeFigures(traced, before, after) : unreached),
      ...node,
    };
  };

  const { mainAgent } = project;
  const mainPath = mainAgent?.path ?? project.memory[0]?.path ?? null;
  const namedTools = unique(project.agents.flatMap(({ tools }) => tools ?? [])).flatMap(
    (rule) => parseMcpName(rule) ?? [],
  );
  const servers = new Map(project.servers.map((server) => [server.id, server]));
  return [
    view(
      {
        id: MAIN_NODE,
        kind: 'main',
        name: 'Main loop',
        path: mainPath,
        description: mainAgent?.description ?? '',
        model,
      },
      mainAgent ?? undefined,
    ),
    ...subagentsOf(project).map((agent) =>
      view(
        {
          id: agentNode(project, agent),
          kind: 'agent',
          name: agent.name,
          path: agent.path,
          description: agent.description,
        },
        agent,
      ),
    ),
    ...[...new Map(project.skills.map((skill) => [skillNode(skill), skill]))].map(([id, skill]) => {
      const { kind, name, path, description, plugin } = skill;
      return view({ id, kind, name, path, description, plugin: plugin?.name ?? null, origin: originOf(skill) });
    }),
    ...[...servers].map(([id, server]) => {
      const own = listed.find(([running]) => running.id === id)?.[1]?.map(({ ownName }) => ownName);
      return view({
        id: nodeId('server', id),
        kind: 'server',
        name: server.name,
        path: server.path,
        description: describeServer(server, undefined).command,
        plugin: server.plugin?.name ?? null,
        loads: server.loads,
        tools: own ?? namedTools.flatMap(({ server: owner, tool }) => (owner === id && tool ? [tool] : [])),
      });
    }),
    ...[...traffic.strangers].map((id) =>
      view({
        id,
        kind: 'agent',
        name: nodeName(id),
        path: null,
        description: '',
        origin: 'traffic',
        tracedAs: id,
        ...(reached.has(id) && nodeFigures(id, before, after)),
      }),
    ),
  ];
}

export function edgeViews(after: SideRuns, nodes: NodeView[], traffic: TrafficOverlay): EdgeView[] {
  const { variant } = after;
  const { project, previous, result } = variant;
  const ids = new Set(nodes.map(({ id }) => id));
  const shown = (traced: NodeId): NodeId => {
    const agent = traced.startsWith('agent:') ? callableAgents(project).get(nodeName(traced)) : undefined;
    return agent ? agentNode(project, agent) : ids.has(traced) ? traced : traced.replace(/^skill:/, 'command:');
  };
  const calls = new Map<string, number>();
  for (const [from, to] of [...after.runs.values()].flat().flatMap(({ summary }) => summary.hops)) {
    const pair = pairKey(shown(from), shown(to));
    calls.set(pair, (calls.get(pair) ?? 0) + 1);
  }
  const declared = new Map(edgesOf(project).map((edge) => [pairKey(edge.from, edge.to), edge]));
  const moved = (node: NodeId): NodeId =>
    node.startsWith('agent:') && !ids.has(node) && nodeAfter(variant, node).startsWith('agent:')
      ? nodeAfter(variant, node)
      : node;
  const old = previous && new Set(edgesOf(previous.project).map(({ from, to }) => pairKey(moved(from), moved(to))));
  const hasAny = hasRuns(after);

  const edges = unique([...declared.keys(), ...calls.keys(), ...traffic.links.keys()]).flatMap((pair): EdgeView[] => {
    const [from = '', to = ''] = pair.split('\n');
    if (!ids.has(from) || !ids.has(to) || from === to) return [];
    const observedKind = to.startsWith('server:') ? 'uses' : to.startsWith('agent:') ? 'calls' : 'loads';
    const edge = declared.get(pair) ?? { from, to, kind: observedKind, evidence: [] };
    const gained =
      from === MAIN_NODE
        ? (result?.toolsGained ?? []).filter((tool) => to === nodeId('server', parseMcpName(tool)?.server ?? ''))
        : [];
    const isNew = gained.length > 0 || (old !== null && declared.has(pair) && !old.has(pair));
    return [
      {
        ...edge,
        calls: hasAny ? (calls.get(pair) ?? 0) : null,
        traffic: traffic.links.get(pair) ?? null,
        isNew,
        toolsGained: gained.map(shortToolName),
      },
    ];
  });
  const relations = relationsOf(project).filter(({ from, to }) => ids.has(from) && ids.has(to));
  return [
    ...edges,
    ...relations.map((relation) => ({ ...relation, calls: null, traffic: null, isNew: false, toolsGained: [] })),
  ];
}
