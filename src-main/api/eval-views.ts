import type { CoverageGap } from '../core/evals/coverage';
import type { Figures } from '../core/evals/figures';
import type { CheckResult } from '../core/evals/grade';
import type { Task } from '../core/evals/task';
import type { TaskFinding, Verdict } from '../core/evals/verdict/rule';
import type { NodeId } from '../core/graph/types';
import type { Problem } from '../core/problem';
import type { Trace } from '../core/trace/events';

export type { CheckResult, CoverageGap, Figures };

/** Every figure is shown with this. */
export interface FigureSource {
  model: string;
  runner: string;
  /** The scripted demo model answered. Its costs are list prices that nobody paid. */
  demo: boolean;
}

export interface RunOptions {
  mode: 'eval' | 'check';
  /** The newest by default. */
  variant?: string;
  /** A variant or a git ref. */
  against?: string;
  tasksFile?: string;
  model?: string;
  runner?: string;
  repeats?: number;
  concurrency?: number;
  maxCostUsd?: number;
  maxTokens?: number;
  fresh?: boolean;
  /** Lets a check against a git ref hold although tasks were removed or weakened since. */
  acceptTaskChanges?: boolean;
}

export interface WeakenedTask {
  id: string;
  /** Follows the id: "was removed". */
  change: string;
}

export interface ServerTrust {
  kind?: 'server' | 'hook' | 'first-step' | 'check' | 'program';
  name: string;
  /** The exact command line or URL, with literal secrets masked. */
  command: string;
  /** Variables and headers that its entry sets, as `NAME=value`. */
  environment: string[];
  file: string;
  fingerprint: string;
  trusted: boolean;
  /** Writes reach it for real. */
  disposable: boolean;
  /** Tools that the user marked read-only. */
  readOnlyTools: string[];
}

export interface RunEstimate {
  variant: string;
  against: string | null;
  source: FigureSource;
  tasks: number;
  /** New runs expected. A check makes more where a task is in doubt. */
  runs: number;
  storedRuns: number;
  costUsd: number | null;
  basis: 'stored-runs' | 'prompt-size';
  maxCostUsd: number;
  maxTokens: number | null;
  weakenedTasks: WeakenedTask[];
  /** Servers that must be trusted before the run can start. */
  untrusted: ServerTrust[];
}

export interface RunProgress {
  variant: string;
  mode: 'eval' | 'check';
  done: number;
  /** Grows when a check adds runs. */
  planned: number;
  errors: number;
  spentUsd: number | null;
  secondsLeft: number | null;
  /** Nodes that a run is using now. */
  active: NodeId[];
}

export interface RunOutcome {
  variant: string;
  source: FigureSource;
  newRuns: number;
  spentUsd: number | null;
  /** All that were charged to the cap. */
  spentTokens: number;
  /** Why it ended before it was done. Finished runs are kept. */
  stopped: 'cancelled' | 'cap' | 'errors' | null;
  /** What `spentUsd` does not say: a cap that was exceeded, or calls whose cost is in doubt. */
  notices: string[];
  weakenedTasks: WeakenedTask[];
  evaluation: Evaluation;
}

export interface RunMark {
  id: number;
  passed: boolean;
  latencyMs: number;
  /** ISO time, so that a reused run can show its age. */
  at: string;
}

export interface TaskSide {
  passes: number;
  runs: RunMark[];
  /** Attempts that ended in an API or harness error. They are not failures. */
  errors: number;
  latencyMs: number | null;
}

export interface TaskRow {
  id: string;
  prompt: string;
  guard: boolean;
  /** Null when the variant is shown alone. */
  before: TaskSide | null;
  after: TaskSide;
  finding: TaskFinding['finding'];
  chance: number | null;
  /** Its pass rate differs between the sides. Such rows come first, the worst at the top. */
  flipped: boolean;
  /** The first failed check of its first failed run. */
  failure: (CheckResult & { runId: number }) | null;
  /** Sentences on changed writes and routes. */
  changes: string[];
  /** The kind of break, where the traces show one. */
  breakKind: { name: string; explanation: string } | null;
}

export interface SideSummary extends Figures {
  variant: string;
  title: string;
  passes: number;
  errors: number;
  interval: [number, number];
  /** For k = 1, 2, … up to the fewest runs that a task had. */
  passHatK: number[];
  latencyP95Ms: number;
  meanLatencyMs: number;
  modelCalls: number;
  inputTokens: number | null;
  /** The share of runs that passed their route and tool checks. Null where no task has one. */
  routeAccuracy: number | null;
  /** ISO time of its oldest run. */
  oldestRunAt: string;
}

/** The Evals screen: one variant, beside the variant that it is checked against where both have runs. */
export interface Evaluation {
  variant: string;
  source: FigureSource;
  stale: boolean;
  before: SideSummary | null;
  after: SideSummary | null;
  /** Null for the baseline, and until a check has been made. */
  verdict: Verdict | null;
  /** Follows the verdict's word: "delivery-date fell from 12/12 to 6/12 although the total rose". */
  headline: string;
  /** Why, or what would settle it. `Backticks` mark names. */
  detail: string;
  /** For holds: the drop in mean pass rate that the runs rule out. */
  rulesOutDrop: number | null;
  /** For unclear: what more runs would take. */
  toSettle: { runs: number; costUsd: number | null } | null;
  /** The boundary line whose rule would mend the break that the traces show. */
  fix: { variant: string; lineId: string; path: string; text: string } | null;
  tasks: TaskRow[];
  /** Distinct API and harness errors. */
  errors: { message: string; count: number }[];
  checkedAt: string | null;
}

export interface RunView {
  id: number;
  taskId: string;
  variant: string;
  source: FigureSource;
  passed: boolean;
  checks: CheckResult[];
  latencyMs: number;
  costUsd: number | null;
  trace: Trace;
}

export interface TaskEntry {
  task: Task;
  /** Relative to the project. */
  file: string;
  /** The skill whose own set it belongs to, or null in the shared end-to-end set. */
  skill: string | null;
}

export interface TasksView {
  tasks: TaskEntry[];
  gaps: CoverageGap[];
  problem: Problem | null;
}
