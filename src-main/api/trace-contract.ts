import type { Task } from '../core/evals/task';

/** As `TaskEntry.file` gives it for a task that stays out of git. */
export const PRIVATE_TASKS_FILE = '.loopfold/private-tasks.yaml';

export interface TraceApi {
  /** Adds a task that was made from a conversation. It stays out of git until it is shared. */
  savePrivateTask(task: Task): Promise<void>;
}
