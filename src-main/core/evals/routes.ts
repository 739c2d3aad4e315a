import { predecessorsOf, type Role, successorOf } from '../changes/lineage';
import { chainOf, type Variant } from '../changes/plan';
import { nodeId, type NodeId, nodeName } from '../graph/types';
import { heirOf } from '../library/catalogue';
import { foldedFrom } from '../project/skills';

export function roleNode({ kind, name }: Role): NodeId {
  return nodeId(kind, name);
}

function callNameOf(variant: Variant, written: string): string {
  const known = chainOf(variant).flatMap(({ project }) => project.agents);
  return (
    (known.find(({ callName }) => callName === written) ?? known.find(({ name }) => name === written))?.callName ??
    written
  );
}

function plannedTarget(variant: Variant, kind: Role['kind'], written: string): NodeId {
  const { agents, skills } = variant.project;
  const skill = skills.find(({ callName }) => callName === written) ?? skills.find(({ name }) => name === written);
  if (kind === 'skill' && skill) return nodeId('skill', skill.callName);
  // A skill that this variant lacks is still the subagent that it will be folded from.
  const role = successorOf(
    variant,
    callNameOf(variant, kind === 'skill' ? written.replace(/-skill(-\d+)?$/, '') : written),
  );
  if (role.kind === 'skill' || agents.some(({ callName }) => callName === role.name)) return roleNode(role);
  const folded = skills.find((candidate) => foldedFrom(candidate) === written);
  return folded ? nodeId('skill', folded.callName) : nodeId(kind, written);
}

/** The node that does, in this variant, the work of the agent or skill that a task names. */
export function routeTarget(variant: Variant, kind: Role['kind'], written: string): NodeId {
  const node = plannedTarget(variant, kind, written);
  const heir = heirOf(variant.project, node);
  return heir ? nodeId('skill', heir.callName) : node;
}

export function lastMergeOf(variant: Variant): Variant {
  const chain = chainOf(variant);
  return chain.findLast(({ step }) => step?.change.kind === 'merge') ?? chain[0]!;
}

/** Any of these does the named work. Before a merge, the name that it will give stands for each of its members. */
export function routeTargets(variant: Variant, lastMerge: Variant, kind: Role['kind'], written: string): NodeId[] {
  const target = routeTarget(variant, kind, written);
  const name = nodeName(target);
  const { agents, skills } = variant.project;
  const merge = chainOf(lastMerge).find(
    ({ step, result }) => step?.change.kind === 'merge' && result?.successions.some(({ to }) => to.name === name),
  );
  if (!merge || [...agents, ...skills].some(({ callName }) => callName === name)) return [target];
  return predecessorsOf(merge, variant, { kind: 'agent', name }).map(roleNode);
}

/** After a merge, using the merged agent or skill no longer shows which member's work was done. */
export function isMergedAway(variant: Variant, written: string): boolean {
  if (heirOf(variant.project, nodeId('skill', written))) return true;
  const callName = callNameOf(variant, written);
  return chainOf(variant).some(
    ({ step, result }) => step?.change.kind === 'merge' && result?.successions.some(({ from }) => from === callName),
  );
}
