import type { Fixture } from '../core/evals/task';

export interface RecordOptions {
  /** By id. By default, all of them. */
  tasks?: string[];
  /** The model whose runs are read. By default, the one in use. */
  model?: string;
  /** Writes the fixtures into their tasks. Without it they are only returned, for review. */
  save?: boolean;
}

export interface RecordedFixtures {
  taskId: string;
  /** The stored runs that they come from. */
  runs: number;
  /** One for each distinct read-only call that reached a server. */
  fixtures: Fixture[];
  /** Tools that were called with no fixture and reach no server, so that only you can say what they return. */
  missing: string[];
  /** False for a task in one of the project's own files, which Loopfold leaves untouched. */
  canSave: boolean;
}

export interface FixtureApi {
  /** Turns what servers answered in the stored runs of every variant into fixtures. It runs nothing. */
  recordFixtures(options?: RecordOptions): Promise<RecordedFixtures[]>;
}
