import type { CanvasApi, NodeRuns } from '../../api/canvas-contract';
import type { NodeView } from '../../api/contract';
import { predecessorsOf } from '../../core/changes/lineage';
import { roleNode } from '../../core/evals/routes';
import { figuresOf, type ScoredRun, type SideRuns, taskMean } from '../../core/evals/figures';
import { nodeName, type NodeId } from '../../core/graph/types';
import { usedNode } from '../../core/trace/summary';

type NodeFigures = Pick<NodeView, 'figures' | 'delta' | 'comparedWith' | 'share' | 'skippedInFailures'>;

export const UNREACHED: NodeFigures = {
  figures: null,
  delta: null,
  comparedWith: null,
  share: null,
  skippedInFailures: 0,
};

/** What a node was in an earlier variant: itself, or the subagents that it came from. */
function formerNodes(node: NodeId, before: SideRuns, after: SideRuns): NodeId[] {
  const kind = node.split(':')[0];
  if (kind !== 'agent' && kind !== 'skill') return [node];
  return predecessorsOf(after.variant, before.variant, { kind, name: nodeName(node) }).map(roleNode);
}

function runsUsing({ runs }: SideRuns, nodes: NodeId[]): Map<string, ScoredRun[]> {
  const entries = [...runs].map(
    ([id, own]) => [id, own.filter(({ summary }) => nodes.some((node) => usedNode(summary, node)))] as const,
  );
  return new Map(entries.filter(([, own]) => own.length > 0));
}

/** Failed runs that went without a node, on tasks where every earlier run used it. */
export function runsSkipping(
  node: NodeId,
  before: SideRuns,
  after: SideRuns,
): { taskId: string; skipping: ScoredRun[]; of: number }[] {
  return [...runsUsing(before, formerNodes(node, before, after))].flatMap(([taskId, earlier]) => {
    const later = after.runs.get(taskId) ?? [];
    const skipping = later.filter(({ passed, summary }) => !passed && !usedNode(summary, node));
    return earlier.length === before.runs.get(taskId)?.length && skipping.length > 0
      ? [{ taskId, skipping, of: later.length }]
      : [];
  });
}

/** A node's figures are those of the whole runs that used it, so a skill and the subagent that it was compare fairly. */
export function nodeFigures(node: NodeId, before: SideRuns | null, after: SideRuns): NodeFigures {
  const own = runsUsing(after, [node]);
  const figures = figuresOf([...own.values()]);
  const share = taskMean([...after.runs.values()], ({ summary }) => Number(usedNode(summary, node)));
  if (!before) return { ...UNREACHED, figures, share };

  const former = formerNodes(node, before, after);
  const earlier = runsUsing(before, former);
  const common = [...own.keys()].filter((id) => earlier.has(id));
  const [was, is] = [earlier, own].map((side) => figuresOf(common.map((id) => side.get(id) ?? [])));
  const delta =
    was && is
      ? {
          passRate: is.passRate - was.passRate,
          latencyMs: is.latencyMs - was.latencyMs,
          costUsd: is.costUsd === null || was.costUsd === null ? null : is.costUsd - was.costUsd,
        }
      : null;
  return {
    figures,
    share,
    delta,
    comparedWith: former.includes(node) ? null : former.map(nodeName),
    skippedInFailures: node.startsWith('server:')
      ? 0
      : runsSkipping(node, before, after).flatMap(({ skipping }) => skipping).length,
  };
}

function listRuns({ variant }: SideRuns, byTask: Iterable<[string, ScoredRun[]]>): NodeRuns {
  const runs = [...byTask].flatMap(([taskId, own]) =>
    own.map(({ id, at, passed, summary: { latencyMs, costUsd } }) => ({ id, at, passed, taskId, latencyMs, costUsd })),
  );
  return { variant: variant.id, runs };
}

export function runsBehind(
  node: NodeId,
  before: SideRuns | null,
  after: SideRuns,
): Awaited<ReturnType<CanvasApi['getNodeRuns']>> {
  const own = runsUsing(after, [node]);
  const earlier = before && [...runsUsing(before, formerNodes(node, before, after))].filter(([id]) => own.has(id));
  return { after: listRuns(after, own), before: before && earlier?.length ? listRuns(before, earlier) : null };
}
