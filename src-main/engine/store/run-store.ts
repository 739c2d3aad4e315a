import type { FigureSource, RunOptions, RunOutcome } from '../../api/contract';
import type { Judgment } from '../../core/evals/grade';
import type { TraceEvent } from '../../core/trace/events';
import type { RunSummary } from '../../core/trace/summary';
import type { ListedTool } from '../tools/mcp-connection';
import { StoreFile } from './store-file';

/** Together these name one attempt. `setup` and `task` are digests of all that can alter it. */
export interface RunKey {
  setup: string;
  task: string;
  repeat: number;
}

export interface StoredRun extends Omit<RunKey, 'setup'> {
  id: number;
  at: string;
  /** Replaced by fresh runs. It counts for nothing, but keeps its repeat number. */
  retired: number;
}

/** What a run was made for. It may be reused for another variant or task with the same inputs. */
export interface RunOrigin {
  taskId: string;
  variant: string;
  source: FigureSource;
}

/** One eval, check or other paid call. */
export interface SessionRecord {
  at: string;
  source: FigureSource;
  spentUsd: number | null;
  options?: RunOptions;
  /** The variant under test comes last. `changes` is a digest of its chain of changes. */
  sides: { changes: string; setup: string }[];
  stopped?: RunOutcome['stopped'];
  /** The keys of the tasks whose fall was seen on runs that this check made itself. */
  confirmed?: string[];
}

/** Runs up to `retiring` are retired in the same step, so a cancelled fresh eval loses nothing that it did not replace. */
export type NewRun = [
  key: RunKey,
  run: { at: string; origin: RunOrigin; summary: RunSummary; events: string },
  retiring?: number,
];

/** Runs, with what was learnt in making them. */
export class RunStore extends StoreFile {
  private readonly summaries = new Map<number, RunSummary>();

  /** In the order in which they were begun, which cannot depend on how they ended. */
  runs(setup: string): StoredRun[] {
    return this.select(
      'SELECT id, task, repeat, at, retired FROM runs WHERE setup = ? ORDER BY task, repeat, id',
      setup,
    );
  }

  /** Newest first, retired ones too. */
  allRuns(): (StoredRun & { setup: string; origin: RunOrigin })[] {
    return this.select<StoredRun & { setup: string; origin: string }>(
      'SELECT id, setup, task, repeat, at, retired, origin FROM runs ORDER BY id DESC',
    ).map((row) => ({ ...row, origin: JSON.parse(row.origin) as RunOrigin }));
  }

  /** Reads the summaries that have not been read yet, in one query. */
  summariesOf(ids: readonly number[]): Map<number, RunSummary> {
    const missing = ids.filter((id) => !this.summaries.has(id));
    const query = 'SELECT id, summary FROM runs WHERE id IN (SELECT value FROM json_each(?))';
    const rows = missing.length > 0 ? this.select<{ id: number; summary: string }>(query, JSON.stringify(missing)) : [];
    for (const { id, summary } of rows) this.summaries.set(id, JSON.parse(summary) as RunSummary);
    return this.summaries;
  }

  run(id: number): { key: RunKey; at: string; origin: RunOrigin; events: TraceEvent[] } | undefined {
    const query = 'SELECT setup, task, repeat, at, origin, events FROM runs JOIN traces ON run = id WHERE id = ?';
    const [row] = this.select<RunKey & { at: string; origin: string; events: string }>(query, id);
    if (!row) return undefined;
    const { at, origin, events, ...key } = row;
    return { key, at, origin: JSON.parse(origin) as RunOrigin, events: JSON.parse(events) as TraceEvent[] };
  }

  addRun(...entry: NewRun): number {
    return this.addRuns([entry])[0] ?? 0;
  }

  /** In one commit. Gives their ids. */
  addRuns(entries: NewRun[]): number[] {
    const added = this.transaction(() => entries.map((entry) => ({ id: this.insertRun(...entry), ...entry[1] })));
    for (const { id, summary } of added) this.summaries.set(id, summary);
    return added.map(({ id }) => id);
  }

  lastRunId(): number {
    return this.select<{ id: number | null }>('SELECT max(id) AS id FROM runs')[0]?.id ?? 0;
  }

  errors(setup: string): { task: string; message: string }[] {
    return this.select('SELECT task, message FROM errors WHERE setup = ?', setup);
  }

  addError({ setup, task, repeat }: RunKey, message: string): void {
    this.execute('INSERT OR REPLACE INTO errors VALUES (?, ?, ?, ?)', setup, task, repeat, message);
  }

  clearErrors(setup: string): void {
    this.execute('DELETE FROM errors WHERE setup = ?', setup);
  }

  judgment(run: number, rubric: string): Judgment | undefined {
    const [row] = this.select<{ judgment: string }>(
      'SELECT judgment FROM judgments WHERE run = ? AND rubric = ?',
      run,
      rubric,
    );
    return row && (JSON.parse(row.judgment) as Judgment);
  }

  addJudgment(run: number, rubric: string, judgment: Judgment): void {
    this.execute('INSERT OR IGNORE INTO judgments VALUES (?, ?, ?)', run, rubric, JSON.stringify(judgment));
  }

  /** The tools that a server listed when it last ran. */
  listing(server: string): ListedTool[] | undefined {
    const [row] = this.select<{ tools: string }>('SELECT tools FROM listings WHERE server = ?', server);
    return row && (JSON.parse(row.tools) as ListedTool[]);
  }

  saveListing(server: string, tools: ListedTool[]): void {
    this.execute('INSERT OR REPLACE INTO listings VALUES (?, ?)', server, JSON.stringify(tools));
  }

  /** Newest first. */
  sessions(): SessionRecord[] {
    return this.selectJson('SELECT record AS json FROM sessions ORDER BY id DESC');
  }

  /** Adds a record, or replaces the one with the given id. */
  saveSession(record: SessionRecord, id = 0): number {
    return this.execute('INSERT OR REPLACE INTO sessions VALUES (nullif(?, 0), ?)', id, JSON.stringify(record));
  }

  private insertRun(...[{ setup, task, repeat }, run, retiring]: NewRun): number {
    if (retiring)
      this.execute('UPDATE runs SET retired = 1 WHERE setup = ? AND task = ? AND id <= ?', setup, task, retiring);
    this.execute('DELETE FROM errors WHERE setup = ? AND task = ? AND repeat = ?', setup, task, repeat);
    const insert = 'INSERT INTO runs (setup, task, repeat, at, origin, summary) VALUES (?, ?, ?, ?, ?, ?)';
    const id = this.execute(
      insert,
      setup,
      task,
      repeat,
      run.at,
      JSON.stringify(run.origin),
      JSON.stringify(run.summary),
    );
    this.execute('INSERT INTO traces VALUES (?, ?)', id, run.events);
    return id;
  }
}
