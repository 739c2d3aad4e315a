import { chanceOfDrop } from './exact-test';
import { countRuns, nextBatch, NO_RUNS, runsToReach } from './run-counts';
import { sum } from '../../collections';
import { tally, type Sides, type Tally } from './statistics';
import { suspect } from './suspicion';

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

export interface TaskState extends TaskFinding, Sides<Tally> {
  cause: 'task-fell' | 'rule-broken' | null;
  /** The Bayes factor for a break. */
  odds: number;
  /** How far the task is from being cleared; the highest runs first. */
  urgency: number;
  next: Sides<number>;
  /** 0 once the task is cleared or proven worse. A broken rule may still want runs of the earlier variant. */
  runsToSettle: number;
}

/** How closely a task is watched. */
interface Care {
  firstRound: Sides<number>;
  /** What a task takes on average when the change is harmless. */
  usualRuns: Sides<number>;
  /** The odds of a break at which the task is cleared. */
  clearAt: number;
  /** Its share of the false alarm allowance, relative to other tasks. */
  weight: number;
}

const ORDINARY: Care = {
  firstRound: { before: 2, after: 2 },
  usualRuns: { before: 3, after: 6 },
  clearAt: 0.18,
  weight: 1,
};
const PRIORITY: Care = {
  firstRound: { before: 2, after: 4 },
  usualRuns: { before: 4, after: 9 },
  clearAt: 0.09,
  weight: 2,
};
/** One failure can decide, so the before side gets an equal chance to show that the task was flaky all along. */
const NEVER_BREAK: Care = { ...PRIORITY, firstRound: { before: 4, after: 4 } };

/** Shared among the tasks. It is well under 5%, since each task is looked at repeatedly and the broad test needs room. */
const FALSE_ALARM_ALLOWANCE = 0.02;
/** A drop within this factor of proof keeps a task open, even when it is too small to look like a break. */
const NEAR_PROOF = 5;
const BETTER_CHANCE = 0.05;
/** With this many clean runs behind a broken rule, under 5% of harmless changes are blamed, whatever the task's rate. */
const CLEAN_BASELINE = 60;

function careFor(task: TaskOutcomes): Care {
  if (task.neverBreak) return NEVER_BREAK;
  return task.priority ? PRIORITY : ORDINARY;
}

function onlyAfterFails({ before, after }: Sides<Tally>): boolean {
  return before.runs >= PRIORITY.firstRound.before && before.passes === before.runs && after.passes < after.runs;
}

function describe({ before, after }: Sides<Tally>, standing: 'worse' | 'unclear' | 'same'): Omit<TaskFinding, 'id'> {
  if (before.runs === 0 || after.runs === 0) return { finding: 'unrun', chance: null };
  const rise = after.passes / after.runs - before.passes / before.runs;
  if (rise < 0) return { finding: standing, chance: chanceOfDrop(before, after) };
  const chance = chanceOfDrop(after, before);
  const fixed = rise === 1 && Math.min(before.runs, after.runs) >= 2;
  return { finding: fixed || chance <= BETTER_CHANCE ? 'better' : 'same', chance };
}

function assessTask(task: TaskOutcomes, provenChance: number): TaskState {
  const care = careFor(task);
  const made = { before: tally(task.before), after: tally(task.after) };
  const { odds, beforeShare } = suspect(made.before, made.after);
  const settled = {
    id: task.id,
    ...made,
    cause: null,
    odds,
    urgency: odds / care.clearAt,
    next: NO_RUNS,
    runsToSettle: 0,
  };

  const chance = chanceOfDrop(made.before, made.after);
  if (task.neverBreak && onlyAfterFails(made)) {
    // The breach counts at once. Unless it is also proven, the earlier variant gets its chance to do the same.
    const left = chance <= provenChance ? 0 : Math.max(0, CLEAN_BASELINE - made.before.runs);
    const next = { before: Math.min(left, made.before.runs), after: 0 };
    return { ...settled, ...describe(made, 'worse'), cause: 'rule-broken', next, runsToSettle: left };
  }
  if (chance <= provenChance) return { ...settled, ...describe(made, 'worse'), cause: 'task-fell' };

  const firstRound = runsToReach(made, care.firstRound);
  const starting = countRuns(firstRound) > 0;
  if (!starting && odds <= care.clearAt && chance > NEAR_PROOF * provenChance)
    return { ...settled, ...describe(made, 'same') };

  const found = describe(made, 'unclear');
  const next = starting ? firstRound : nextBatch(made, beforeShare);
  // A task that shows a drop tends to take a few more batches; any other, what tasks usually take.
  const batches = found.finding === 'unclear' ? 3 : 1;
  const runsToSettle = Math.max(batches * countRuns(next), countRuns(runsToReach(made, care.usualRuns)));
  return { ...settled, ...found, next, runsToSettle };
}

export function assessTasks(tasks: readonly TaskOutcomes[]): TaskState[] {
  const totalWeight = sum(tasks.map((task) => careFor(task).weight));
  return tasks.map((task) => assessTask(task, (FALSE_ALARM_ALLOWANCE * careFor(task).weight) / totalWeight));
}
