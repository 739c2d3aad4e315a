import { chanceOfDrop } from './exact-test';
import type { Assessment, TaskFinding, TaskOutcomes } from './rule';
import { tally, type Tally } from './statistics';
import { suspect } from './suspicion';
import { T } from './tune';

type Runs = Pick<Assessment['wanted'][number], 'before' | 'after'>;

export interface TaskState extends TaskFinding {
  before: Tally;
  after: Tally;
  cause: 'task-fell' | 'rule-broken' | null;
  /** Neither cleared nor proven worse. */
  open: boolean;
  /** Orders tasks: the higher, the sooner its runs should be made. */
  urgency: number;
  next: Runs;
  runsToSettle: number;
}

const NO_RUNS: Runs = { before: 0, after: 0 };

export function weightOf(task: TaskOutcomes): number {
  return task.priority || task.neverBreak ? T.w : 1;
}

export function assessTask(task: TaskOutcomes, level: number): TaskState {
  const before = tally(task.before);
  const after = tally(task.after);
  const priority = task.priority || task.neverBreak;
  const first = task.neverBreak
    ? { before: T.pa, after: T.pa }
    : priority
      ? { before: T.pb, after: T.pa }
      : { before: T.ob, after: T.oa };
  const missing = { before: Math.max(0, first.before - before.runs), after: Math.max(0, first.after - after.runs) };
  const unrun = before.runs === 0 || after.runs === 0;
  const change = unrun ? 0 : after.passes / after.runs - before.passes / before.runs;
  const dropChance = chanceOfDrop(before, after);
  const chance = change > 0 ? chanceOfDrop(after, before) : dropChance;
  const ruleBroken =
    task.neverBreak && before.runs >= T.pb && before.passes === before.runs && after.passes < after.runs;
  const cause = ruleBroken ? 'rule-broken' : dropChance <= level ? 'task-fell' : null;
  const { odds, beforeShare } = suspect(before, after);
  const clearAt = priority ? T.pc : T.oc;
  const starting = missing.before + missing.after > 0;
  const open = !cause && (starting || odds > clearAt || dropChance <= T.sign);
  let next = NO_RUNS;
  if (open && starting) next = missing;
  else if (open) {
    const batch = Math.max(T.min, Math.round(T.grow * (Math.min(before.runs, 2 * after.runs) + after.runs)));
    const share = before.runs >= T.cap ? 0 : after.runs >= T.cap ? 1 : beforeShare;
    const more = Math.round(batch * share);
    next = {
      before: Math.max(0, Math.min(more, T.cap - before.runs)),
      after: Math.max(0, Math.min(batch - more, T.cap - after.runs)),
    };
  }
  const better = change > 0 && (chance <= 0.05 || (change === 1 && chance < 0.2));
  const finding = unrun ? 'unrun' : cause ? 'worse' : open && change < 0 ? 'unclear' : better ? 'better' : 'same';
  const runsToSettle = open ? next.before + next.after + (finding === 'unclear' ? 12 : 4) : 0;
  return {
    id: task.id,
    finding,
    chance: unrun ? null : chance,
    before,
    after,
    cause,
    open,
    urgency: odds / clearAt,
    next,
    runsToSettle,
  };
}
