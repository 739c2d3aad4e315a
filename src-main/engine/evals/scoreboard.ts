import type { FigureSource, RunnerName, RunOptions, TaskEntry } from '../../api/contract';
import { chainOf, type Variant } from '../../core/changes/plan';
import { unique } from '../../core/collections';
import type { ScoredRun, SideRuns } from '../../core/evals/figures';
import { grade } from '../../core/evals/grade';
import { lastMergeOf } from '../../core/evals/routes';
import type { Task } from '../../core/evals/task';
import { mainModelOf, type Prices } from '../../core/loop/pricing';
import { memoize } from '../../core/memoize';
import type { McpServer } from '../../core/project/types';
import type { RunSummary } from '../../core/trace/summary';
import { digest } from '../digest';
import { type Endpoint, endpointOf, sourceOf } from '../models/endpoint';
import { runnerInputs, runnerNamed } from '../runners/runner';
import type { TrustMarks } from '../settings/project-record';
import type { StoredRun } from '../store/run-store';
import { LOOP_REVISION } from '../../core/loop/host';
import { loopInputsDigest } from '../tools/loop-inputs';
import { type OfferedTool, offeredTools } from '../tools/offered-tools';
import { type ProjectSettings, readProjectSettings } from '../workspace/project-settings';
import type { Workspace } from '../workspace/workspace';
import { firstMatch } from './patterns';
import { definitionsDigest, serverDigest, taskDigests } from './run-inputs';

/** Grades last as long as the plan's merges, the variant, the task and the stored summary that they came from. */
const gradesOf = memoize((_lastMerge: Variant) =>
  memoize((_variant: Variant) => memoize((_task: Task) => new WeakMap<RunSummary, ScoredRun>())),
);

export const changesDigest = memoize((variant: Variant): string =>
  digest(chainOf(variant).flatMap(({ step }) => step?.change ?? [])),
);

/** Finds and grades the stored runs that count for one suite, model and endpoint. */
export class Scoreboard {
  readonly workspace: Workspace;
  readonly tasks: Task[];
  readonly taskFiles: string[];
  readonly endpoint: Endpoint;
  readonly settings: ProjectSettings;
  readonly prices: Prices;
  readonly runner: RunnerName;
  private readonly lastMerge: Variant;
  private readonly chosenModel: string | null;
  private readonly taskKeys: Map<string, string>;
  private readonly trusted: Record<string, TrustMarks>;
  private readonly serverKeys = memoize((variant: Variant) =>
    memoize((server: McpServer) => serverDigest(this.workspace.dir, variant.project, server, this.taskFiles)),
  );
  private readonly definitionsKey = memoize((variant: Variant) => definitionsDigest(variant.project, this.taskFiles));

  private readonly runnerKey = memoize((variant: Variant) =>
    runnerInputs(this.runner, this.workspace, variant, this.taskFiles),
  );

  constructor(
    workspace: Workspace,
    suite: readonly TaskEntry[],
    { model, runner }: Pick<RunOptions, 'model' | 'runner'> = {},
  ) {
    this.workspace = workspace;
    this.tasks = suite.map(({ task }) => task);
    this.taskFiles = unique(suite.map(({ file }) => file));
    this.endpoint = endpointOf(workspace);
    this.settings = readProjectSettings(workspace.dir);
    this.runner = runnerNamed(runner ?? workspace.user.runnerFor(workspace.dir));
    this.prices = workspace.user.prices();
    this.lastMerge = lastMergeOf(workspace.newest);
    this.chosenModel = model ?? workspace.user.view().model;
    this.taskKeys = taskDigests(this.tasks);
    this.trusted = workspace.record.read().trusted;
  }

  /** The model that the main loop is given. */
  modelOf({ project }: Variant): string {
    return mainModelOf(project, this.chosenModel);
  }

  /** The user's own program may call another model than it is given, so its figures name the one that it did call. */
  sourceOf(variant: Variant): FigureSource {
    const { store } = this.workspace;
    const run = this.runner === 'command' && store.exists ? store.runs(this.setupKey(variant))[0] : undefined;
    return (run && store.run(run.id)?.origin.source) ?? sourceOf(this.endpoint, this.modelOf(variant), this.runner);
  }

  taskKey({ id }: Task): string {
    return this.taskKeys.get(id) ?? '';
  }

  serverKey(variant: Variant, server: McpServer): string {
    return this.serverKeys(variant)(server);
  }

  /** As each server last listed them. Null for a server that has not run with its present source. */
  mcpTools(variant: Variant): Map<McpServer, OfferedTool[] | null> {
    const { store } = this.workspace;
    return offeredTools(variant.project, this.trusted, (server) =>
      store.exists ? store.listing(this.serverKey(variant, server)) : undefined,
    );
  }

  /** A digest of all that can alter a run, other than its task and repeat number. */
  setupKey(variant: Variant): string {
    const servers = [...this.mcpTools(variant)].map(([server, tools]) => [
      server.id,
      this.serverKey(variant, server),
      tools,
    ]);
    const runner = [this.runnerKey(variant), LOOP_REVISION, this.modelOf(variant), this.endpoint.url, this.settings];
    return digest([this.definitionsKey(variant), servers, runner, loopInputsDigest(this, variant)]);
  }

  /** By task key. Retired runs are included, since their repeat numbers are taken. */
  storedRuns(setup: string): Map<string, StoredRun[]> {
    return Map.groupBy(this.workspace.store.runs(setup), ({ task }) => task);
  }

  /** Null while a rubric awaits the judge. */
  score(variant: Variant, task: Task, { id, at }: Pick<StoredRun, 'id' | 'at'>, summary: RunSummary): ScoredRun | null {
    const known = gradesOf(this.lastMerge)(variant)(task);
    const cached = known.get(summary);
    if (cached) return cached;
    const checks = grade(task.checks, summary, {
      variant,
      lastMerge: this.lastMerge,
      firstMatch,
      judgmentOf: (rubric) => this.workspace.store.judgment(id, digest(rubric)),
    });
    if (!checks) return null;
    const scored = { id, at, summary, checks, passed: checks.every(({ ok }) => ok) };
    known.set(summary, scored);
    return scored;
  }

  /** `counts` leaves out runs that an eval or check has decided not to reuse. */
  side(variant: Variant, setup: string, counts: (run: StoredRun, task: Task) => boolean = () => true): SideRuns {
    const { store } = this.workspace;
    const stored = this.storedRuns(setup);
    const errors = Map.groupBy(store.errors(setup), ({ task }) => task);
    const live = this.tasks.map((task) => ({
      task,
      runs: (stored.get(this.taskKey(task)) ?? []).filter((run) => !run.retired && counts(run, task)),
    }));
    const summaries = store.summariesOf(live.flatMap(({ runs }) => runs.map(({ id }) => id)));
    return {
      variant,
      runs: new Map(
        live.map(({ task, runs }) => [
          task.id,
          runs.flatMap((run) => this.score(variant, task, run, summaries.get(run.id) as RunSummary) ?? []),
        ]),
      ),
      errors: new Map(
        this.tasks.map((task) => [task.id, errors.get(this.taskKey(task))?.map(({ message }) => message) ?? []]),
      ),
    };
  }
}
