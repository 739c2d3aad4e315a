import type { BoundaryLine } from '../changes/change';
import { chainOf, type Variant } from '../changes/plan';
import { unique } from '../collections';
import { edgesOf } from '../graph/edges';
import { MAIN_NODE, nodeId, nodeName, type NodeId } from '../graph/types';
import { callableAgents } from '../project/access';
import { listWords } from '../text';
import { routeOf } from '../trace/summary';
import { namesTool } from './call-matching';
import { nodeAfter } from './comparison';
import { Drafter } from './drafts';
import type { SideRuns } from './figures';
import { routeTarget } from './routes';
import type { Checks, Task } from './task';

export interface CoverageGap {
  kind: 'agent' | 'skill' | 'chain' | 'boundary';
  /** Such as "No task reaches claims". */
  message: string;
  /** A start for the task that would close the gap. Its turns may be empty. */
  draft: Task;
}

function checkedNodes(variant: Variant, { agents = [], skills = [] }: Checks): NodeId[] {
  return [
    ...agents.map((name) => routeTarget(variant, 'agent', name)),
    ...skills.map((name) => routeTarget(variant, 'skill', name)),
  ];
}

/** What each task reaches in a variant: by its runs on any variant, or before it has any, by its route checks. */
export function reachOf(variant: Variant, tasks: readonly Task[], sides: readonly SideRuns[]): Map<Task, Set<NodeId>> {
  return new Map(
    tasks.map((task) => {
      const runs = sides.flatMap((side) => side.runs.get(task.id) ?? []);
      const used = unique(runs.flatMap(({ summary }) => routeOf(summary))).map((node) => nodeAfter(variant, node));
      return [task, new Set(runs.length > 0 ? used : checkedNodes(variant, task.checks))];
    }),
  );
}

export function guardedNodes(variant: Variant, { guard }: BoundaryLine): NodeId[] {
  return checkedNodes(variant, { agents: guard?.agents, skills: guard?.skills });
}

function isGuardedBy(variant: Variant, line: BoundaryLine, task: Task): boolean {
  const checked = checkedNodes(variant, task.checks);
  const forbidden = [...(task.checks.forbidden_tools ?? []), ...(task.checks.forbidden_actions ?? [])];
  const forbids = (line.guard?.forbiddenTools ?? []).every((tool) =>
    forbidden.some((written) => namesTool(written, tool)),
  );
  return (
    Boolean(task.guard || task.never_break) &&
    forbids &&
    guardedNodes(variant, line).every((node) => checked.includes(node))
  );
}

/** Sets of subagents that work together: those seen so in traffic, a caller with its callee, and all that one skill calls. */
function chainsOf(variant: Variant, seen: readonly string[][]): NodeId[][] {
  const { project } = variant;
  const calls = edgesOf(project).filter(
    ({ kind, from, to }) => kind === 'calls' && from !== MAIN_NODE && to !== MAIN_NODE,
  );
  const pairs = calls.filter(({ from }) => from.startsWith('agent:')).map(({ from, to }) => [from, to]);
  const scripted = unique(calls.map(({ from }) => from).filter((from) => !from.startsWith('agent:'))).map((from) =>
    calls.filter((edge) => edge.from === from).map(({ to }) => to),
  );
  const observed = seen.map((names) => unique(names.map((name) => routeTarget(variant, 'agent', name))));
  return [
    ...new Map(
      [...observed, ...pairs, ...scripted]
        .filter(({ length }) => length > 1)
        .map((chain) => [chain.toSorted().join(), chain]),
    ).values(),
  ];
}

/** The boundary lines, subagents, skills and chains that no task exercises. */
export function coverageGaps(
  variant: Variant,
  tasks: readonly Task[],
  sides: readonly SideRuns[],
  seenChains: readonly string[][],
): CoverageGap[] {
  const reach = [...reachOf(variant, tasks, sides).values()];
  const isCovered = (nodes: NodeId[]): boolean => reach.some((reached) => nodes.every((node) => reached.has(node)));
  const drafter = new Drafter(tasks);
  const unguarded = chainOf(variant).flatMap(({ title, result }) =>
    (result?.boundary ?? [])
      .filter((line) => line.status === 'lost' && !tasks.some((task) => isGuardedBy(variant, line, task)))
      .map((line): CoverageGap => ({
        kind: 'boundary',
        message: `No task guards “${line.title}”, lost in ${title}`,
        draft: drafter.guard(line),
      })),
  );
  const unreached = (kind: 'agent' | 'skill', names: string[]): CoverageGap[] =>
    names
      .filter((name) => !isCovered([nodeId(kind, name)]))
      .map((name) => ({
        kind,
        message: `No task reaches the ${kind === 'agent' ? 'subagent' : kind} ${name}`,
        draft: drafter.draft(name, [], { [`${kind}s`]: [name] }),
      }));
  const chains = chainsOf(variant, seenChains)
    .filter((chain) => !isCovered(chain))
    .map((chain): CoverageGap => {
      const names = chain.map(nodeName);
      return {
        kind: 'chain',
        message: `No task uses ${listWords(names)} together`,
        draft: drafter.draft(names.join('-'), [], { agents: names }),
      };
    });
  const { project } = variant;
  return [
    ...unguarded,
    ...unreached('agent', [...callableAgents(project).keys()]),
    ...unreached(
      'skill',
      project.skills.filter(({ kind }) => kind === 'skill').map(({ callName }) => callName),
    ),
    ...chains,
  ];
}
