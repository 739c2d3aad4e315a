import type { BoundaryLineView, VariantView } from '../../api/contract';
import type { BoundaryLine } from '../../core/changes/change';
import type { Variant } from '../../core/changes/plan';
import { currentRule, isRuleWritten } from '../../core/changes/rules';
import { sum } from '../../core/collections';
import { namesTool } from '../../core/evals/call-matching';
import type { ScoredRun, SideRuns } from '../../core/evals/figures';
import { nodeId, type NodeId } from '../../core/graph/types';
import { describeContext } from '../../core/loop/contexts';
import { mainHolder, serversOf } from '../../core/project/access';
import { parseMcpName } from '../../core/project/tool-names';
import type { Project } from '../../core/project/types';
import { usedNode } from '../../core/trace/summary';
import type { Scoreboard } from '../evals/scoreboard';
import { hasRuns, type Standings } from '../evals/standings';
import { readTrafficFacts } from '../traffic/facts';
import { edgeViews, nodeViews } from './graph-view';
import { runsBehind, runsSkipping } from './node-figures';
import { placesOf } from './places';
import { overlayTraffic } from './traffic-overlay';

type Sighting = { taskId: string; skipping: ScoredRun[]; of: number };

/** Runs that used the line's skill or agent, and called a tool that its boundary used to withhold. */
function runsOverstepping({ guard }: BoundaryLine, { runs }: SideRuns): Sighting[] {
  const nodes = (guard?.skills ?? []).map((name) => nodeId('skill', name));
  return [...runs].flatMap(([taskId, own]) => {
    const using = own.filter(({ summary }) => nodes.some((node) => usedNode(summary, node)));
    const skipping = using.filter(({ summary }) =>
      summary.toolCalls.some(
        ({ name, by }) => by === 'main' && guard?.forbiddenTools?.some((tool) => namesTool(tool, name)),
      ),
    );
    return skipping.length > 0 ? [{ taskId, skipping, of: using.length }] : [];
  });
}

/** The variant before, or where that has no runs, the one that this variant was checked against. */
function earlierSide(standings: Standings, variant: Variant): SideRuns | null {
  const { before, stale } = standings.of(variant);
  const previous = variant.previous && standings.of(variant.previous);
  if (previous && previous.stale === stale && hasRuns(previous.after)) return previous.after;
  return before && hasRuns(before) ? before : null;
}

export function boundaryViews(standings: Standings, variant: Variant): BoundaryLineView[] {
  const { newest } = standings.board.workspace;
  const { after } = standings.of(variant);
  const before = earlierSide(standings, variant);
  return (variant.result?.boundary ?? []).map((line) => {
    const sightings =
      line.shortcut && before
        ? runsSkipping(nodeId('agent', line.shortcut.agent), before, after)
        : runsOverstepping(line, after);
    const [first] = sightings;
    const counts = {
      runs: sum(sightings.map(({ skipping }) => skipping.length)),
      of: sum(sightings.map(({ of }) => of)),
    };
    const rule = currentRule(line, variant, newest);
    return {
      ...line,
      rule: rule ?? undefined,
      seen: first?.skipping[0] ? { ...counts, runId: first.skipping[0].id, taskId: first.taskId } : null,
      ruleWritten: isRuleWritten(rule, newest),
    };
  });
}

export function contextView(project: Project, listed: ReturnType<Scoreboard['mcpTools']>): VariantView['context'] {
  const { size, tools } = describeContext(
    project,
    mainHolder(project),
    [...listed.values()].flatMap((own) => own ?? []),
    true,
  );
  const reached = serversOf(project, project.mainAgent).map(({ id }) => id);
  const unlisted = [...listed].filter(([{ id }, own]) => own === null && reached.includes(id)).map(([{ id }]) => id);
  const named = (project.mainAgent?.tools ?? [])
    .map(parseMcpName)
    .filter((rule) => rule?.tool && unlisted.includes(rule.server));
  return { ...size, toolCount: tools.length + named.length, complete: unlisted.length === 0 };
}

export function describeVariant(standings: Standings, variant: Variant): VariantView {
  const { after, source, stale } = standings.of(variant);
  const { board } = standings;
  const traffic = overlayTraffic(readTrafficFacts(board.workspace))(variant);
  const nodes = nodeViews(board, hasRuns(after) ? earlierSide(standings, variant) : null, after, traffic);
  return {
    id: variant.id,
    title: variant.title,
    previousId: variant.previous?.id ?? null,
    nodes,
    edges: edgeViews(after, nodes, traffic),
    vacated: placesOf(variant).vacated,
    traffic: traffic.totals,
    context: contextView(variant.project, board.mcpTools(variant)),
    boundary: boundaryViews(standings, variant),
    edits: variant.result?.edits ?? [],
    // Its texts were made for this variant, and would overwrite later changes.
    followUp: (variant === board.workspace.newest && variant.result?.followUp) || null,
    source: hasRuns(after) ? source : null,
    stale,
  };
}

export function describeNodeRuns(standings: Standings, variant: Variant, node: NodeId): ReturnType<typeof runsBehind> {
  return runsBehind(node, earlierSide(standings, variant), standings.of(variant).after);
}
