import type { NodeId } from '../core/graph/types';
import type { FigureSource } from './eval-views';

/** As `TaskEntry.file` gives it for a task that stays out of git. */
export const PRIVATE_TASKS_FILE = '.loopfold/private-tasks.yaml';

export interface RunRow {
  id: number;
  /** ISO time. */
  at: string;
  taskId: string;
  /** The variants of the plan that it counts for. A run that is stale has only the one that it was made for. */
  variants: string[];
  /** Its inputs have changed since, or fresh runs replaced it. */
  isStale: boolean;
  source: FigureSource;
  /** Null where its task has gone or changed, or awaits the judge. */
  passed: boolean | null;
  /** Failed tool calls, and a stop before the answer. */
  errors: number;
  latencyMs: number;
  costUsd: number | null;
  /** The subagents, skills and servers that it used, in order of first use. */
  uses: NodeId[];
}

export interface TraceApi {
  /** The newest 5,000 stored runs, newest first. With a text, those whose trace holds it or whose task is named so. */
  listRuns(text?: string): Promise<{ total: number; runs: RunRow[] }>;
}
