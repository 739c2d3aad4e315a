import { predecessorsOf, type Role, successorOf } from '../changes/lineage';
import { chainOf, type Variant } from '../changes/plan';
import { unique } from '../collections';
import { nodeId, nodeName, type NodeId } from '../graph/types';
import { callableAgents } from '../project/access';
import { shortToolName } from '../project/tool-names';
import { listNames } from '../text';
import { usedNode } from '../trace/summary';
import type { ScoredRun, SideRuns } from './figures';
import { roleNode, routeTarget } from './routes';
import type { Task } from './task';
import { assess, type Assessment, type Verdict } from './verdict/rule';

export interface Comparison {
  tasks: readonly Task[];
  before: SideRuns;
  after: SideRuns;
}

export interface Finding {
  verdict: Verdict;
  assessment: Assessment;
  /** Why runs that look alike prove nothing. More of them would not help. */
  blindSpot: { headline: string; detail: string } | null;
}

/** The variants after `before`, up to and with `after`. */
export function stepsBetween(before: Variant, after: Variant): Variant[] {
  const chain = chainOf(after);
  return chain.slice(chain.indexOf(before) + 1);
}

/** Agents and skills of the earlier variant, given their names at the point where a step met them. */
function nodesBefore(before: Variant, after: Variant, namesIn: (step: Variant) => string[]): NodeId[] {
  const { project } = before;
  const roles = stepsBetween(before, after).flatMap((step) =>
    namesIn(step).flatMap((name) =>
      (['agent', 'skill'] as const).flatMap((kind): Role[] => {
        const isThere =
          kind === 'agent'
            ? callableAgents(step.previous?.project ?? project).has(name)
            : !callableAgents(step.previous?.project ?? project).has(name);
        return isThere ? predecessorsOf(step.previous ?? before, before, { kind, name }) : [];
      }),
    ),
  );
  const exists = ({ kind, name }: Role): boolean =>
    kind === 'agent' ? callableAgents(project).has(name) : project.skills.some(({ callName }) => callName === name);
  return unique(roles.filter(exists).map(roleNode));
}

/** Where a node of the earlier variant is in the later one. */
export function nodeAfter(after: Variant, node: NodeId): NodeId {
  return node.startsWith('agent:') ? roleNode(successorOf(after, nodeName(node))) : node;
}

function starvedOf(runs: readonly ScoredRun[], sources: string[]): string[] {
  const lacked = runs.map(({ summary }) =>
    summary.toolCalls.filter(({ source }) => sources.includes(source)).map(({ name }) => shortToolName(name)),
  );
  return lacked.length > 0 && lacked.every(({ length }) => length > 0) ? unique(lacked.flat()) : [];
}

function findBlindSpot({ tasks, before, after }: Comparison, changed: NodeId[]): Finding['blindSpot'] {
  for (const { id } of tasks) {
    const runs = [...(before.runs.get(id) ?? []), ...(after.runs.get(id) ?? [])];
    const lacked = starvedOf(runs, runs.some(({ passed }) => passed) ? ['unavailable'] : ['unavailable', 'no-fixture']);
    if (lacked.length === 0) continue;
    return {
      headline: `${id} ran without ${lacked.join(' and ')} on both sides`,
      detail: `Runs that are starved alike prove nothing. Give the task a fixture for ${listNames(lacked)}, or mark an MCP tool that only reads as read-only.`,
    };
  }
  const checked = tasks.filter(({ checks }) =>
    Object.values(checks).some((check) => (Array.isArray(check) ? check.length > 0 : check)),
  );
  const passing = checked.flatMap(({ id }) => before.runs.get(id) ?? []).filter(({ passed }) => passed);
  if (checked.length === 0)
    return {
      headline: 'no task has a check',
      detail:
        'A task without checks passes whatever it answers. Add checks, then check again: stored runs are regraded for free.',
    };
  if (passing.length === 0) {
    return {
      headline: `no task passes on ${before.variant.title}`,
      detail: 'Two sides that fail alike prove nothing. Mend the tasks or the project until some pass.',
    };
  }
  const unreached = changed.filter((node) => !passing.some(({ summary }) => usedNode(summary, node))).map(nodeName);
  if (unreached.length === 0) return null;
  return {
    headline: `no passing task reaches ${unreached.join(' or ')}`,
    detail: `The runs say nothing about this change. Add a task that uses ${listNames(unreached)} and passes on ${before.variant.title}.`,
  };
}

/** Applies the verdict rule to stored runs, and withholds "holds" where they could not have shown a break. */
export function judgeComparison(comparison: Comparison): Finding {
  const { tasks, before, after } = comparison;
  const changed = nodesBefore(before.variant, after.variant, ({ result }) => result?.touches ?? []);
  const skippable = nodesBefore(
    before.variant,
    after.variant,
    ({ result }) => result?.boundary.flatMap(({ shortcut }) => shortcut?.agent ?? []) ?? [],
  );
  const atRisk = [...changed, ...skippable];
  const isPriority = ({ id, guard, checks }: Task): boolean =>
    Boolean(guard) ||
    (checks.agents ?? []).some((name) => atRisk.includes(routeTarget(before.variant, 'agent', name))) ||
    (checks.skills ?? []).some((name) => atRisk.includes(nodeId('skill', name))) ||
    (before.runs.get(id) ?? []).some(({ summary }) => atRisk.some((node) => usedNode(summary, node)));
  const outcomes = ({ runs }: SideRuns, id: string): boolean[] => (runs.get(id) ?? []).map(({ passed }) => passed);
  const assessment = assess(
    tasks.map((task) => ({
      id: task.id,
      priority: isPriority(task),
      neverBreak: Boolean(task.never_break),
      before: outcomes(before, task.id),
      after: outcomes(after, task.id),
    })),
  );
  const blindSpot = assessment.verdict === 'holds' ? findBlindSpot(comparison, changed) : null;
  return { verdict: blindSpot ? 'unclear' : assessment.verdict, assessment, blindSpot };
}

export function fallenTasks(finding: Finding | null): Set<string> {
  return new Set(finding?.assessment.tasks.flatMap((task) => (task.finding === 'worse' ? [task.id] : [])));
}
