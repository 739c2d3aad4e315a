import { assessBroadDrop, dropRuledOut } from './broad-drop';
import { countRuns, runsToReach, withinLimit } from './run-counts';
import { sum } from '../../collections';
import { type Sides } from './statistics';
import { assessTasks, type TaskFinding, type TaskOutcomes, type TaskState } from './task-rule';

export type { TaskFinding, TaskOutcomes };
export type Verdict = 'holds' | 'worse' | 'unclear';

export interface Assessment {
  /** Unclear while `wanted` is not empty, except that a broken rule is worse until further runs excuse it. */
  verdict: Verdict;
  /** Why the verdict is worse. */
  cause: 'task-fell' | 'rule-broken' | 'broad-drop' | null;
  tasks: TaskFinding[];
  /** Further runs to make now, in parallel, most informative task first. Empty when the rule is finished. */
  wanted: { id: string; before: number; after: number }[];
  /** For holds: the drop in mean pass rate over tasks (0..1) that the runs rule out at 95%. */
  rulesOutDrop: number | null;
  /** Rough count of further runs likely to settle it: 0 if settled, and the whole estimate before any run. */
  runsToSettle: number;
}

/** At these odds a task is likely enough to end the check that the other tasks wait for it. */
const LEADING_ODDS = 3;

function runsFor(tasks: readonly TaskState[], runsOf: (task: TaskState) => Sides<number>): Assessment['wanted'] {
  return tasks
    .map((task) => ({ id: task.id, ...withinLimit(task, runsOf(task)) }))
    .filter((runs) => countRuns(runs) > 0);
}

/** The first stage with anything left to run: the likely breaks, then every open task, then the suite as a whole. */
function nextRound(tasks: readonly TaskState[], broadTarget: Sides<number>): Assessment['wanted'] {
  const ranked = tasks.toSorted((left, right) => right.urgency - left.urgency);
  const everyTaskRan = tasks.every((task) => task.finding !== 'unrun');
  const leading = ranked.filter((task) => everyTaskRan && task.odds >= LEADING_ODDS);
  const stages = [
    runsFor(leading, (task) => task.next),
    runsFor(ranked, (task) => task.next),
    runsFor(ranked, (task) => runsToReach(task, broadTarget)),
  ];
  return stages.find((stage) => stage.length > 0) ?? [];
}

/** Judges the runs so far and says which to make next. It keeps no state, so stored runs give the same answer. */
export function assess(tasks: readonly TaskOutcomes[]): Assessment {
  const states = assessTasks(tasks);
  const broad = assessBroadDrop(tasks);
  const findings = states.map(({ id, finding, chance }) => ({ id, finding, chance }));
  const finished = { cause: null, tasks: findings, wanted: [], rulesOutDrop: null, runsToSettle: 0 };

  const causes = states.map((task) => task.cause);
  if (causes.includes('rule-broken')) {
    const blamed = states.filter((task) => task.cause !== null);
    const isProven = broad.finding === 'worse' || blamed.some((task) => task.runsToSettle === 0);
    const doubted = isProven ? [] : blamed;
    return {
      ...finished,
      verdict: 'worse',
      cause: 'rule-broken',
      wanted: runsFor(doubted, (task) => task.next),
      runsToSettle: sum(doubted.map((task) => task.runsToSettle)),
    };
  }
  if (causes.includes('task-fell')) return { ...finished, verdict: 'worse', cause: 'task-fell' };
  if (broad.finding === 'worse') return { ...finished, verdict: 'worse', cause: 'broad-drop' };
  if (tasks.length > 0 && broad.finding === 'same' && states.every((task) => task.runsToSettle === 0)) {
    return { ...finished, verdict: 'holds', rulesOutDrop: dropRuledOut(tasks) };
  }

  const broadTarget = { before: broad.nextDepth, after: broad.nextDepth };
  const runsToSettle = sum(
    states.map((task) => Math.max(task.runsToSettle, countRuns(runsToReach(task, broadTarget)))),
  );
  return { ...finished, verdict: 'unclear', wanted: nextRound(states, broadTarget), runsToSettle };
}
