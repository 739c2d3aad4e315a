import type { BoundaryLine, Change, FollowUp, KeepReason } from '../core/changes/change';
import type { Verdict } from '../core/evals/verdict/rule';
import type { Edge, NodeId, NodeKind, Relation } from '../core/graph/types';
import type { Problem } from '../core/problem';
import type { OriginKind } from '../core/project/origin';
import type { FileEdit } from '../core/project/tree';
import type { Diagnostic } from '../core/project/types';
import type { ContextSize } from '../core/trace/events';
import type { FigureSource, Figures } from './eval-views';

export { BASELINE } from '../core/changes/baseline';

export interface ProjectView {
  dir: string;
  name: string;
  isSample: boolean;
  /** The baseline, then one variant per change. */
  steps: StepView[];
  canUndo: boolean;
  canRedo: boolean;
  /** An earlier Apply can be taken back. */
  canUndoApply: boolean;
  /** The load report. A folder with no subagents has an entry with the code `no-agents`. */
  diagnostics: Diagnostic[];
  taskCount: number;
  /** Why tasks or stored runs could not be read. The rest still works. */
  problems: Problem[];
  /** What a run would use now. */
  source: FigureSource;
  /** Why nothing can run yet, such as a missing key. */
  cannotRun: Problem | null;
  spentTodayUsd: number | null;
}

export interface StepView {
  /** Names both the change and the variant that ends with it. */
  id: string;
  title: string;
  change: Change | null;
  /** Why the change no longer fits the files. It stays in the plan and alters nothing. */
  problem: Problem | null;
  counts: { agents: number; skills: number; servers: number };
  figures: Figures | null;
  /** Null until checked. */
  verdict: Verdict | null;
  /** The variant that it was, or would be, checked against: the last that held, or the baseline. */
  against: string | null;
  /** The user accepted it in spite of its verdict. */
  accepted: boolean;
  /** The figures come from runs whose inputs have changed since. */
  stale: boolean;
}

/** Where a node is drawn. A node that a change makes takes over the place of the subagent that it was. */
export interface Place {
  id: string;
  /** Of the node that first stood there. */
  kind: NodeKind;
  name: string;
  /** How many calls away from the main loop that node was. */
  depth: number;
  /** The step that brought it, counting the baseline as 0. */
  since: number;
  plugin: string | null;
  folder: string | null;
  owner: string | null;
}

/** `computed` is code that would have to run to be read, and `user` lies in the user's own `.claude` folder. */
export type NodeOrigin = OriginKind | 'traffic';

export interface NodeView {
  id: NodeId;
  /** What traces call it. Null for an agent that no run can call. */
  tracedAs: NodeId | null;
  place: Place;
  origin: NodeOrigin;
  kind: NodeKind;
  name: string;
  /** For an agent: what to pass as `agent` in a change. */
  agentId: string | null;
  path: string | null;
  description: string;
  model: string | null;
  owners: string[];
  plugin: string | null;
  /** Null inherits every tool. For a server: the tools that the project names or runs have listed. */
  tools: string[] | null;
  loads: boolean;
  /** This variant's change made it. */
  isNew: boolean;
  isTool: boolean;
  kept: KeepReason | null;
  /** From the runs that used the node. Null where no run reached it. */
  figures: Figures | null;
  /** This variant minus the one before, on the tasks that reached the node, or what it was, in both. */
  delta: Omit<Figures, 'runs'> | null;
  /** The subagents that the delta compares with, where the node had another name or kind. */
  comparedWith: string[] | null;
  /** The share of runs that used it, each task counting alike. Null before any run. */
  share: number | null;
  /** Failed runs that skipped it, on tasks where the variant before always used it. */
  skippedInFailures: number;
  /** The share of imported conversations that used it, or the subagents that it came from. Null without traffic. */
  traffic: number | null;
  /** What that traffic calls it, such as `agent:returns` for the skill that this subagent became. */
  trafficAs: NodeId[];
}

export interface EdgeView extends Omit<Edge, 'kind'> {
  kind: Edge['kind'] | Relation['kind'];
  /** For shared data: the tools and files. */
  subjects?: string[];
  /** Calls seen in this variant's runs. Null before any run. */
  calls: number | null;
  /** Calls seen in imported traffic, and the conversations that held them. */
  traffic: { calls: number; conversations: number } | null;
  isNew: boolean;
  /** Short names of the server's tools that this variant's change gave the main loop. */
  toolsGained: string[];
}

export interface BoundaryLineView extends BoundaryLine {
  /** Where runs show the line breaking. */
  seen: { runs: number; of: number; runId: number; taskId: string } | null;
  /** The rule's text is in the newest variant. */
  ruleWritten: boolean;
}

export interface VariantView {
  id: string;
  title: string;
  previousId: string | null;
  nodes: NodeView[];
  edges: EdgeView[];
  /** Places that earlier variants filled. They stay empty, so that the other nodes need not move. */
  vacated: Place[];
  /** `unaided` is the share of conversations in which the main loop called no subagent. */
  traffic: { conversations: number; unaided: number } | null;
  /** The main loop's estimated first request. MCP definitions count once a run has listed them. */
  context: ContextSize & { toolCount: number; complete: boolean };
  boundary: BoundaryLineView[];
  edits: FileEdit[];
  followUp: FollowUp | null;
  /** Null before any run. */
  source: FigureSource | null;
  stale: boolean;
}

export interface FileTexts {
  title?: string;
  /** A null text deletes the file. */
  files: { path: string; text: string | null }[];
}

/** As the user asks for it. An edit gives whole texts, from which the plan keeps a patch. */
export type ChangeRequest = Exclude<Change, { kind: 'edit' }> | ({ kind: 'edit' } & FileTexts);

export interface ChangePreview {
  /** The id that the variant has, or would get. */
  variant: string;
  title: string;
  edits: FileEdit[];
  boundary: BoundaryLine[];
  toolsGained: string[];
  followUp: FollowUp | null;
  /** The change with its defaults filled in: a merge's name, model and owner, a tool's inputs, the tool groups. */
  change: Change;
}

export interface Inventory {
  agents: {
    id: string;
    name: string;
    path: string;
    description: string;
    tools: string[] | null;
    model: string | null;
    loads: boolean;
    isMain: boolean;
    owners: string[];
  }[];
  skills: { name: string; path: string }[];
  commands: { name: string; path: string }[];
  servers: { name: string; path: string; loads: boolean }[];
  plugins: { name: string; path: string }[];
  /** Ends are named as in the lists above, with `main` for the main loop. */
  edges: { from: string; to: string; kind: Edge['kind']; evidence: Edge['evidence'] }[];
  diagnostics: Diagnostic[];
}

export interface ApiOperationView {
  /** As listed in a tool group. */
  id: string;
  method: string;
  url: string;
  source: { path: string; line?: number };
}

export interface PolishProposal {
  path: string;
  before: string;
  after: string;
  /** Lines of the original that state a rule which the rewrite seems to drop. */
  droppedRules: { line: number; text: string }[];
  costUsd: number | null;
}

export type ExportFormat = 'project' | 'skills' | 'plugin' | 'api' | 'patch' | 'report' | 'results';

export interface ExportResult {
  format: ExportFormat;
  out: string;
  variant: string;
  /** Relative to `out`, or its own name where `out` is one file. */
  files: string[];
  /** Variables to set, files left out, steps that are unchecked or worse. */
  notes: string[];
}

export interface ApplyPreview {
  edits: FileEdit[];
  warnings: string[];
  /** Passed back to `apply`, which refuses if it would now write anything else. */
  fingerprint: string;
}

export interface ApplyResult {
  files: string[];
  notes: string[];
}
