import { broadDropScore, dropRuledOut } from './broad-drop';
import { quantile, sum } from './statistics';
import { assessTask, weightOf } from './task-rule';
import { T } from './tune';

export type Verdict = 'holds' | 'worse' | 'unclear';

/** The scored runs of one task, oldest first. */
export interface TaskOutcomes {
  id: string;
  /** Touched by the change, or a guard task. */
  priority: boolean;
  neverBreak: boolean;
  before: readonly boolean[];
  after: readonly boolean[];
}

export interface TaskFinding {
  id: string;
  finding: 'worse' | 'unclear' | 'better' | 'same' | 'unrun';
  /** One-sided exact p of the change seen, for display. */
  chance: number | null;
}

export interface Assessment {
  /** Unclear while `wanted` is not empty. */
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

export function assess(tasks: readonly TaskOutcomes[]): Assessment {
  const totalWeight = sum(tasks.map(weightOf));
  const states = tasks.map((task) => assessTask(task, Math.min(0.02, (T.alpha * weightOf(task)) / totalWeight)));
  const findings = states.map(({ id, finding, chance }) => ({ id, finding, chance }));
  const settled = { cause: null, tasks: findings, wanted: [], rulesOutDrop: null, runsToSettle: 0 };
  const score = broadDropScore(states);
  const cause =
    (['rule-broken', 'task-fell'] as const).find((kind) => states.some((state) => state.cause === kind)) ??
    (score >= T.zp ? 'broad-drop' : null);
  if (cause) return { ...settled, verdict: 'worse', cause };
  const open = states.filter((state) => state.open).sort((left, right) => right.urgency - left.urgency);
  let wanted = open.map(({ id, next }) => ({ id, ...next })).filter((runs) => runs.before + runs.after > 0);
  if (wanted.length === 0 && score >= T.zl) {
    const least =
      quantile(
        states.map((state) => Math.min(state.before.runs, state.after.runs)),
        0,
      ) ?? 0;
    const depth = Math.min(T.bcap, Math.max(least + 2, Math.ceil(least * 1.5)));
    wanted = states
      .map(({ id, before, after }) => ({
        id,
        before: Math.max(0, depth - before.runs),
        after: Math.max(0, depth - after.runs),
      }))
      .filter((runs) => runs.before + runs.after > 0);
  }
  if (tasks.length > 0 && open.length === 0 && wanted.length === 0)
    return { ...settled, verdict: 'holds', rulesOutDrop: dropRuledOut(tasks) };
  const runsToSettle = Math.max(
    sum(open.map((state) => state.runsToSettle)),
    sum(wanted.map((runs) => runs.before + runs.after)),
  );
  return { ...settled, verdict: 'unclear', wanted, runsToSettle };
}
