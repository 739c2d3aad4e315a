import { unique } from '../collections';
import { MAIN_NODE, nodeName, type NodeId } from '../graph/types';
import { shortToolName } from '../project/tool-names';
import { listNames, plural } from '../text';
import type { TraceEvent } from '../trace/events';
import { actionsOf, routeOf, usedNode } from '../trace/summary';
import { type Comparison, nodeAfter } from './comparison';
import { type ScoredRun, taskMean } from './figures';
import type { Task } from './task';

export interface BreakKind {
  name: string;
  explanation: string;
  /** The subagent that the failing runs went without. */
  skipped?: NodeId;
}

/** One task's runs on both sides, with the earlier side's routes in the later side's names. */
interface Contrast {
  task: Task;
  before: ScoredRun[];
  after: ScoredRun[];
  failures: ScoredRun[];
  routesBefore: NodeId[][];
  /** Used by every run that passed before. */
  usual: NodeId[];
}

const COST_CREEP = 1.25;

export function contrastOf({ before, after }: Comparison, task: Task): Contrast {
  const [earlier, later] = [before.runs.get(task.id) ?? [], after.runs.get(task.id) ?? []];
  const routeNow = ({ summary }: ScoredRun): NodeId[] =>
    unique(routeOf(summary).map((node) => nodeAfter(after.variant, node)));
  const [first = [], ...others] = earlier.filter(({ passed }) => passed).map(routeNow);
  return {
    task,
    before: earlier,
    after: later,
    failures: later.filter(({ passed }) => !passed),
    routesBefore: earlier.map(routeNow),
    usual: first.filter((node) => others.every((route) => route.includes(node))),
  };
}

function writesOf(runs: ScoredRun[]): string[] {
  return unique(runs.flatMap(({ summary }) => actionsOf(summary).map(({ name }) => shortToolName(name))));
}

function inFailures(count: number, { failures }: Contrast): string {
  if (failures.length === 1) return 'In the failure';
  return count === failures.length
    ? `In all ${count} failures`
    : `In ${count} of ${plural(failures.length, 'failure')}`;
}

function skippedNeighbour(contrast: Contrast): BreakKind | null {
  for (const node of contrast.usual) {
    const skipping = contrast.failures.filter(({ summary }) => !usedNode(summary, node));
    if (skipping.length * 2 <= contrast.failures.length) continue;
    const opening = inFailures(skipping.length, contrast);
    const others = unique(skipping.flatMap(({ summary }) => routeOf(summary))).filter(
      (other) => !contrast.usual.includes(other),
    );
    const lookups = skipping.flatMap(({ summary }) =>
      summary.toolCalls.filter(({ by, isAction, isError }) => by === MAIN_NODE && !isAction && !isError),
    );
    if (node.startsWith('agent:') && lookups.length > 0) {
      const tools = listNames(unique(lookups.map(({ name }) => shortToolName(name))));
      return {
        name: 'Shortcut',
        skipped: node,
        explanation: `${opening} the main loop answered from ${tools} and never asked \`${nodeName(node)}\`.`,
      };
    }
    const instead = others.length > 0 ? `used ${listNames(others.map(nodeName))} instead of` : 'never used';
    return { name: 'Wrong pick', skipped: node, explanation: `${opening} the run ${instead} \`${nodeName(node)}\`.` };
  }
  return null;
}

function failureKind(contrast: Contrast, traceOf: (runId: number) => TraceEvent[]): BreakKind | null {
  const { task, before, failures } = contrast;
  const [first] = failures;
  const failed = first?.checks.filter(({ ok }) => !ok) ?? [];
  const newWrites = writesOf(failures).filter((name) => !writesOf(before).includes(name));
  if (newWrites.length > 0)
    return {
      name: 'Unwanted write',
      explanation: `Failing runs called ${listNames(newWrites)}, which no run did before.`,
    };
  const skipped = skippedNeighbour(contrast);
  if (skipped) return skipped;
  const broken = failed.find(({ key }) => /^forbidden|^answer_(lacks|excludes)/.test(key));
  if (broken) return { name: 'Lost rule', explanation: `The check “${broken.check}” now fails.` };

  const missing = failed.find(({ key }) => key === 'answer_contains')?.expected;
  const holds = (text: string): boolean => missing !== undefined && text.toLowerCase().includes(missing.toLowerCase());
  const events = first && missing ? traceOf(first.id) : [];
  const found = events.find(
    (event) => (event.kind === 'agent' || (event.kind === 'tool' && event.parent !== null)) && holds(event.result),
  );
  if (found && 'name' in found)
    return {
      name: 'Dropped handoff',
      explanation: `\`${shortToolName(found.name)}\` returned “${missing}”, but it never reached the answer.`,
    };
  if (task.turns.slice(0, -1).some(holds))
    return {
      name: 'Lost thread',
      explanation: `“${missing}” was given in an earlier turn and is missing from the answer.`,
    };
  const refusal = first?.summary.toolCalls.find(({ isError, source }) => isError && source !== 'refused');
  return refusal
    ? {
        name: 'Unhappy path',
        explanation: `The run went wrong after \`${shortToolName(refusal.name)}\` returned an error.`,
      }
    : null;
}

/** The kind of break that a task's traces show, in the migration kit's terms. */
export function breakKindOf(
  contrast: Contrast,
  fell: boolean,
  traceOf: (runId: number) => TraceEvent[],
): BreakKind | null {
  if (fell) return failureKind(contrast, traceOf);
  const { before, after, routesBefore } = contrast;
  if (before.length < 2 || after.length < 2) return null;
  const extra = unique(after.flatMap(({ summary }) => routeOf(summary))).filter(
    (node) =>
      node.startsWith('agent:') &&
      !routesBefore.flat().includes(node) &&
      after.every(({ summary }) => usedNode(summary, node)),
  );
  if (extra.length > 0)
    return { name: 'Route drift', explanation: `Every run now also visits ${listNames(extra.map(nodeName))}.` };
  const [old, current] = [before, after].map((runs) => taskMean([runs], ({ summary }) => summary.inputTokens));
  if (!old || !current || current < old * COST_CREEP) return null;
  return {
    name: 'Cost creep',
    explanation: `Input tokens per run rose from ${Math.round(old)} to ${Math.round(current)}.`,
  };
}

/** Sentences on the names whose share of a task's runs moved by a third or more. Each run is a list of names. */
export function movedShares(verb: string, earlier: string[][], later: string[][]): string[] {
  if (earlier.length === 0 || later.length === 0) return [];
  return unique([...earlier, ...later].flat()).flatMap((name) => {
    const [was = 0, is = 0] = [earlier, later].map((runs) => runs.filter((names) => names.includes(name)).length);
    const isMoved = Math.abs(was / earlier.length - is / later.length) >= 1 / 3;
    return isMoved ? [`${verb} \`${name}\` in ${is}/${later.length} runs, from ${was}/${earlier.length}.`] : [];
  });
}

export function changesOf({ before, after, routesBefore }: Contrast): string[] {
  return [
    ...movedShares(
      'Writes with',
      before.map((run) => writesOf([run])),
      after.map((run) => writesOf([run])),
    ),
    ...movedShares(
      'Uses',
      routesBefore.map((route) => route.map(nodeName)),
      after.map(({ summary }) => routeOf(summary).map(nodeName)),
    ),
  ];
}
