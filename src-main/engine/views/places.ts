import type { Place } from '../../api/contract';
import { chainOf, type Variant } from '../../core/changes/plan';
import { agentNode, edgesOf, skillNode } from '../../core/graph/edges';
import { MAIN_NODE, nodeId, type NodeId, type NodeKind } from '../../core/graph/types';
import { memoize } from '../../core/memoize';
import { subagentsOf } from '../../core/project/access';
import { ownersOf } from '../../core/project/owners';
import { folderOf } from '../../core/project/tree';
import type { Agent, McpServer, Project, Skill } from '../../core/project/types';

interface Occupant {
  node: NodeId;
  kind: NodeKind;
  callName: string;
  definition: Agent | Skill | McpServer;
}

interface Places {
  byNode: Map<NodeId, Place>;
  byKey: Map<string, Place>;
  vacated: Place[];
  /** The nodes that this variant's change made. */
  arrived: Set<NodeId>;
}

export function placeApart(id: NodeId, kind: NodeKind, name: string): Place {
  return { id, kind, name, depth: kind === 'main' ? 0 : 1, since: 0, plugin: null, folder: null, owner: null };
}

/** Keyed by file and name, since an agent's id changes when a namesake leaves. */
const occupantsOf = memoize((project: Project): Map<string, Occupant> => {
  const occupant = (node: NodeId, kind: NodeKind, callName: string, definition: Occupant['definition']): Occupant => ({
    node,
    kind,
    callName,
    definition,
  });
  const all = [
    ...subagentsOf(project).map((agent) => occupant(agentNode(project, agent), 'agent', agent.callName, agent)),
    ...project.skills.map((skill) => occupant(skillNode(skill), skill.kind, skill.callName, skill)),
    ...project.servers.map((server) => occupant(nodeId('server', server.id), 'server', server.id, server)),
  ];
  const shown = [...new Map(all.map((one) => [one.node, one])).values()];
  return new Map(
    shown.map((one) => [one.kind === 'server' ? one.node : `${one.definition.path}#${one.callName}`, one]),
  );
});

function depthsOf(project: Project): Map<NodeId, number> {
  const links = Map.groupBy(
    edgesOf(project).filter(({ kind }) => ['calls', 'offers', 'loads'].includes(kind)),
    ({ from }) => from,
  );
  const depths = new Map([[MAIN_NODE, 0]]);
  // A map's iterator also visits the entries added on the way, which makes this a breadth-first search.
  for (const [node, depth] of depths) {
    for (const { to } of links.get(node) ?? []) if (!depths.has(to)) depths.set(to, depth + 1);
  }
  return depths;
}

/** `tools/agents` and `tools/skills/lint` are both `tools`, so that what belongs together is drawn together. */
function homeFolder(path: string): string | null {
  return folderOf(path.replace(/\/SKILL\.md$/i, '')).replace(/(^|\/)(agents|skills|commands)$/, '') || null;
}

export const placesOf = memoize((variant: Variant): Places => {
  const { project, previous, result } = variant;
  const earlier = previous && placesOf(previous);
  const occupants = occupantsOf(project);
  const left = new Map([...(previous ? occupantsOf(previous.project) : [])].filter(([key]) => !occupants.has(key)));
  const depths = previous ? undefined : depthsOf(project);
  const since = chainOf(variant).length - 1;

  const inherit = ({ kind, callName }: Occupant): string => {
    const sources = (result?.successions ?? []).filter(({ to }) => to.kind === kind && to.name === callName);
    const [key = ''] = sources.flatMap(({ from }) =>
      [...left].flatMap(([leftKey, old]) => (old.kind === 'agent' && old.callName === from ? [leftKey] : [])),
    );
    left.delete(key);
    return key;
  };

  const places: Places = { byNode: new Map(), byKey: new Map(), vacated: [], arrived: new Set() };
  for (const [key, occupant] of occupants) {
    const { node, kind, definition } = occupant;
    const held = earlier?.byKey.get(key) ?? earlier?.byKey.get(inherit(occupant));
    const place = {
      ...(held ?? { id: `${since} ${key}`, kind, name: definition.name, depth: depths?.get(node) ?? 1, since }),
      plugin: definition.plugin?.name ?? null,
      folder: homeFolder(definition.path),
      owner: ownersOf(project.tree, definition.path)[0] ?? null,
    };
    places.byNode.set(node, place);
    places.byKey.set(key, place);
    if (earlier && !earlier.byKey.has(key)) places.arrived.add(node);
  }
  places.vacated = [...(earlier?.vacated ?? []), ...[...left.keys()].flatMap((key) => earlier?.byKey.get(key) ?? [])];
  return places;
});
