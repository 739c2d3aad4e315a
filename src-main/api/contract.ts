import type { TrafficApi, TrafficActivities } from './traffic-contract';
import type { ReadingApi } from './reading-contract';
import type { PlaygroundApi, PlaygroundActivities } from './playground-contract';
import type { ModelApi } from './model-contract';
import type { LibraryApi } from './library-contract';
import type { AuditApi, AuditActivities } from './audit-contract';
import type { ResultsComparison } from '../core/evals/compare-results';
import type { Task } from '../core/evals/task';
import type {
  Evaluation,
  RunEstimate,
  RunOptions,
  RunOutcome,
  RunProgress,
  RunView,
  ServerTrust,
  TasksView,
} from './eval-views';
import type {
  ApiOperationView,
  ApplyPreview,
  ApplyResult,
  ChangePreview,
  ChangeRequest,
  ExportFormat,
  ExportResult,
  Inventory,
  PolishProposal,
  ProjectView,
  VariantView,
} from './project-views';
import type { TraceApi } from './trace-contract';
import type { CanvasApi } from './canvas-contract';
import type { FixtureApi } from './fixture-contract';

export type { Problem } from '../core/problem';
export * from './trace-contract';
export * from './canvas-contract';
export * from './fixture-contract';
export * from './eval-views';
export * from './project-views';
export * from './traffic-contract';
export * from './reading-contract';
export * from './playground-contract';
export * from './model-contract';
export * from './library-contract';
export * from './audit-contract';

export interface SettingsView {
  /** Where the key comes from. The key itself never leaves the engine. */
  key: 'none' | 'environment' | 'keychain' | 'until-quit';
  hasKeychain: boolean;
  /** Null for Anthropic's own. */
  baseUrl: string | null;
  baseUrlFromEnvironment: boolean;
  /** The main loop's model. Null follows the project. */
  model: string | null;
  /** Models with a known price. */
  models: string[];
  maxCostUsd: number;
  concurrency: number;
  recent: string[];
}

export interface SettingsUpdate {
  /** Null forgets the key. */
  apiKey?: string | null;
  baseUrl?: string | null;
  model?: string | null;
  maxCostUsd?: number;
  concurrency?: number;
}

/** What a paid call outside an eval would cost, for the user's yes. */
export interface CallEstimate {
  model: string;
  costUsd: number | null;
  maxCostUsd: number;
}

/**
 * Everything that a host can ask of the engine. One project is open at a time.
 * A method that fails rejects with a `LoopfoldError`. Changes are added to the end of the plan.
 */
export interface Api
  extends AuditApi, FixtureApi, CanvasApi, TraceApi, LibraryApi, ModelApi, PlaygroundApi, ReadingApi, TrafficApi {
  getSettings(): Promise<SettingsView>;
  updateSettings(update: SettingsUpdate): Promise<SettingsView>;

  /** Opens a folder without working out its view. */
  loadProject(dir: string): Promise<void>;
  openProject(dir: string): Promise<ProjectView>;
  /** Opens the user's own copy of the sample. `reset` discards that copy first, and `sdk` takes the Agent SDK sample. */
  openSample(options?: { reset?: boolean; sdk?: boolean }): Promise<ProjectView>;
  closeProject(): Promise<void>;
  getProject(): Promise<ProjectView>;
  getVariant(variant: string): Promise<VariantView>;
  inspect(variant?: string): Promise<Inventory>;
  listFiles(variant: string): Promise<string[]>;
  readFile(variant: string, path: string): Promise<string>;

  /** Alters nothing. Quick enough to call while a node is dragged over a target. */
  previewChange(request: ChangeRequest): Promise<ChangePreview>;
  addChange(request: ChangeRequest): Promise<ChangePreview>;
  /** Adds a boundary line's rule as an edit. `text` replaces the proposed wording. */
  writeRule(variant: string, lineId: string, text?: string): Promise<ChangePreview>;
  removeChange(variant: string): Promise<void>;
  /** `position` counts changes from 0. */
  moveChange(variant: string, position: number): Promise<void>;
  /** Lets later changes be checked against this variant whatever its verdict. */
  acceptChange(variant: string, accepted: boolean): Promise<void>;
  undoPlan(): Promise<void>;
  redoPlan(): Promise<void>;
  /** The HTTP calls that an agent of the newest variant makes, which `make-tools` can turn into MCP tools. */
  findApiOperations(agent: string): Promise<ApiOperationView[]>;
  estimatePolish(path: string): Promise<CallEstimate>;
  polish(path: string): Promise<PolishProposal>;

  listServers(): Promise<ServerTrust[]>;
  trustServers(servers: Pick<ServerTrust, 'fingerprint' | 'trusted' | 'disposable' | 'readOnlyTools'>[]): Promise<void>;

  /** Starts nothing and pays for nothing. */
  estimateRun(options: RunOptions): Promise<RunEstimate>;
  /** Calling it is the yes to the estimate. Resolves when the eval or check ends. */
  run(options: RunOptions): Promise<RunOutcome>;
  cancelRun(): Promise<void>;
  getEvaluation(variant: string): Promise<Evaluation>;
  getRun(id: number): Promise<RunView>;
  /** Two `results.jsonl` files. It needs no open project. */
  compareResults(before: string, after: string, metric?: string): Promise<ResultsComparison>;

  getTasks(): Promise<TasksView>;
  /** Adds tasks to the shared set. With `replacing`, the one task given takes that task's place. */
  saveTasks(tasks: Task[], replacing?: string): Promise<void>;
  deleteTask(id: string): Promise<void>;
  /** Moves a task that was made from traffic into the shared set, which git tracks. */
  shareTask(id: string): Promise<void>;
  /** Reads a kit, `evals.json` or CSV file for review. Saves nothing. */
  readTaskFile(path: string): Promise<Task[]>;
  /** A task that guards a boundary line, for review. Its turns may be empty. */
  draftGuardTask(variant: string, lineId: string, turns?: string[]): Promise<Task>;
  estimateDraftTasks(): Promise<CallEstimate>;
  /** Drafts for review: from examples in the agents' descriptions, or by the model from their prompts. */
  draftTasks(using: 'examples' | 'model'): Promise<Task[]>;

  exportVariant(request: { format: ExportFormat; out: string; variant?: string }): Promise<ExportResult>;
  previewApply(): Promise<ApplyPreview>;
  apply(fingerprint: string): Promise<ApplyResult>;
  undoApply(): Promise<ApplyResult>;
}

/** The state of each kind of long work other than an eval or check. */
export type Activities = AuditActivities & PlaygroundActivities & TrafficActivities;

/** A null state says that the work has ended. */
export type Activity = {
  [Topic in keyof Activities]: { topic: Topic; state: Activities[Topic] | null };
}[keyof Activities];

/** What the engine tells its host. */
export interface ApiEvents {
  /** The files, plan, tasks, settings or stored runs changed: views should be fetched again. */
  changed(): void;
  /** Null when the eval or check has ended. */
  progress(progress: RunProgress | null): void;
  activity(activity: Activity): void;
}
