import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Variant } from '../../core/changes/plan';
import type { SideRuns } from '../../core/evals/figures';
import type { Task } from '../../core/evals/task';
import { LoopfoldError, messageOf } from '../../core/problem';
import type { TraceEvent } from '../../core/trace/events';
import { type RunSummary, summarise } from '../../core/trace/summary';
import { CallFailed } from '../models/api-errors';
import { sourceOf, withoutKey } from '../models/endpoint';
import type { ModelClient } from '../models/model-client';
import { CapReached } from '../models/spend-cap';
import type { Runner } from '../runners/built-in';
import type { NewRun, RunKey, StoredRun } from '../store/run-store';
import type { Job } from './job';
import { judgeRun } from './judge';
import type { Progress } from './progress';

export interface Side {
  variant: Variant;
  setup: string;
  runner: Runner;
}

export interface Wanted {
  side: Side;
  task: Task;
  count: number;
}

const ERRORS_BEFORE_GIVING_UP = { onTask: 4, inARow: 40 };

/** Makes runs in parallel and stores each as it ends. */
export class Attempts {
  stopped: 'cap' | 'errors' | null = null;
  /** Runs up to this id were there before. */
  readonly lastReused: number;
  private readonly job: Job;
  private readonly client: ModelClient;
  private readonly progress: Progress;
  private readonly controller: AbortController;
  /** Tasks whose stored runs are set aside. Each is retired once a fresh run is there to replace it. */
  private readonly renewed = new Set<Task>();
  private readonly errorStreaks = new Map<string, number>();
  private errorsInARow = 0;
  private batch: { runs: NewRun[]; ids: Promise<number[]> } | undefined;

  constructor(job: Job, client: ModelClient, progress: Progress, controller: AbortController) {
    this.job = job;
    this.client = client;
    this.progress = progress;
    this.controller = controller;
    this.lastReused = job.board.workspace.store.lastRunId();
  }

  get canGoOn(): boolean {
    return this.stopped === null && !this.controller.signal.aborted;
  }

  renew(tasks: readonly Task[]): void {
    for (const task of tasks) this.renewed.add(task);
  }

  runsOf({ variant, setup }: Side): SideRuns {
    return this.job.board.side(variant, setup, (run, task) => this.counts(run, task));
  }

  /** Judges stored runs whose rubrics are new, which is cheaper than running them again. */
  async judgeStored(sides: readonly Side[]): Promise<void> {
    const { board } = this.job;
    const pending = sides.flatMap(({ setup }) => {
      const stored = board.storedRuns(setup);
      return board.tasks
        .filter(({ checks }) => checks.judge?.length)
        .flatMap((task) =>
          (stored.get(board.taskKey(task)) ?? [])
            .filter((run) => !run.retired && this.counts(run, task))
            .map((run) => ({ setup, task, run })),
        );
    });
    const summaries = board.workspace.store.summariesOf(pending.map(({ run }) => run.id));
    await pLimit(this.job.concurrency).map(pending, ({ setup, task, run }) =>
      this.guarded({ setup, task: run.task, repeat: run.repeat }, () =>
        this.judge(task, run.id, summaries.get(run.id) as RunSummary),
      ),
    );
  }

  /** Takes one run of each entry in turn, so that drift in the service hits both sides alike. Returns how many it tried. */
  async make(wanted: readonly Wanted[]): Promise<number> {
    const { board } = this.job;
    const stored = new Map(
      [...new Set(wanted.map(({ side }) => side))].map((side) => [side, board.storedRuns(side.setup)]),
    );
    const queue = wanted.flatMap(({ side, task, count }) => {
      const key = { setup: side.setup, task: board.taskKey(task) };
      if ((this.errorStreaks.get(key.setup + key.task) ?? 0) >= ERRORS_BEFORE_GIVING_UP.onTask) return [];
      const taken = new Set(
        stored
          .get(side)
          ?.get(key.task)
          ?.map(({ repeat }) => repeat),
      );
      const repeats: number[] = [];
      for (let repeat = 0; repeats.length < count; repeat++) if (!taken.has(repeat)) repeats.push(repeat);
      return repeats.map((repeat, turn) => ({ side, task, turn, key: { ...key, repeat } }));
    });
    this.progress.planned += queue.length;
    queue.sort((first, second) => first.turn - second.turn);
    await pLimit(this.job.concurrency).map(queue, ({ side, task, key }) =>
      this.guarded(key, () => this.attempt(side, task, key)),
    );
    return queue.length;
  }

  private counts(run: StoredRun, task: Task): boolean {
    return run.id > this.lastReused || !this.renewed.has(task);
  }

  private judge(task: Task, id: number, summary: RunSummary): Promise<void> {
    const { board, before, after } = this.job;
    return judgeRun(board, this.client, board.modelOf(before ?? after), task, { id, summary });
  }

  private async attempt({ variant, runner }: Side, task: Task, key: RunKey): Promise<void> {
    const { board } = this.job;
    const at = new Date().toISOString();
    const play = (): Promise<TraceEvent[]> => runner(task, key.repeat, this.progress.observe);
    const played = await play().catch((error: unknown) => {
      // The client has already retried an API error. A crashed server is restarted, so it is worth one more try.
      if (error instanceof CallFailed || error instanceof CapReached || error instanceof LoopfoldError || !this.canGoOn)
        throw error;
      return play();
    });
    const json = JSON.stringify(played);
    const events = withoutKey(json, board.endpoint);
    const summary = summarise(events === json ? played : (JSON.parse(events) as TraceEvent[]));
    const calls = board.runner === 'command' ? played.filter((event) => event.kind === 'model') : [];
    const { model = board.modelOf(variant) } = calls.find(({ parent }) => parent === null) ?? calls[0] ?? {};
    const origin = { taskId: task.id, variant: variant.id, source: sourceOf(board.endpoint, model, board.runner) };
    const id = await this.store([
      key,
      { at, origin, summary, events },
      this.renewed.has(task) ? this.lastReused : undefined,
    ]);
    this.progress.done++;
    await this.judge(task, id, summary);
    this.errorsInARow = 0;
    this.errorStreaks.delete(key.setup + key.task);
  }

  /** Runs that end together share one commit. Each keeps its place until that is made. */
  private async store(run: NewRun): Promise<number> {
    const runs: NewRun[] = [];
    const commit = (): number[] => {
      this.batch = undefined;
      return this.job.board.workspace.store.addRuns(runs);
    };
    const batch = (this.batch ??= { runs, ids: nextTurn().then(commit) });
    const index = batch.runs.push(run) - 1;
    return (await batch.ids)[index] as number;
  }

  /** Sorts a failure into one that ends this run, and one that ends them all. */
  private async guarded(key: RunKey, work: () => Promise<void>): Promise<void> {
    const { board } = this.job;
    if (!this.canGoOn) return;
    try {
      await work();
    } catch (error) {
      if (error instanceof CapReached) this.stopped = 'cap';
      else if (error instanceof LoopfoldError) this.controller.abort(error);
      else if (!this.controller.signal.aborted) {
        board.workspace.store.addError(key, withoutKey(messageOf(error), board.endpoint));
        this.progress.errors++;
        this.errorStreaks.set(key.setup + key.task, (this.errorStreaks.get(key.setup + key.task) ?? 0) + 1);
        if (++this.errorsInARow >= ERRORS_BEFORE_GIVING_UP.inARow) this.stopped = 'errors';
      }
    }
  }
}
