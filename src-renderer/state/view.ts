import { create } from 'zustand';
import type { ExportResult, Problem, RunOptions } from '../../src-main/api/contract';
import type { Rule } from '../../src-main/core/changes/change';
import type { Task } from '../../src-main/core/evals/task';
import { problemOf } from './problem';

export type Screen =
  | 'canvas'
  | 'evals'
  | 'traces'
  | 'tasks'
  | 'suggestions'
  | 'traffic'
  | 'library'
  | 'playground'
  | 'export';

export type OpenDialog =
  | { kind: 'palette' | 'shortcuts' | 'settings' | 'servers' | 'apply' | 'draft-tasks' }
  | { kind: 'run'; options: RunOptions }
  | { kind: 'merge'; agents: string[] }
  | { kind: 'as-tool' | 'keep' | 'make-tools'; agent: string; name: string }
  | { kind: 'edit'; path?: string }
  | { kind: 'rule'; variant: string; lineId: string; rule: Rule }
  | { kind: 'task'; task?: Task; replacing?: string; isPrivate?: boolean }
  | { kind: 'review'; drafts: Task[] };

/** Runs that are not named are chosen for the user: a failure, beside a pass of the earlier variant. */
export interface TraceChoice {
  taskId: string;
  before?: number;
  after?: number;
}

/** Narrows the list of all traces. */
export interface TraceFilter {
  text?: string;
  taskId?: string;
  source?: 'runs' | 'traffic';
  outcome?: 'pass' | 'fail' | 'error';
  variant?: string;
  /** A subagent or skill, as traces name it: `agent:shipping`. */
  uses?: string;
}

/** What the user is looking at. Everything else is derived from these ids. */
export interface View {
  screen: Screen;
  /** Null follows the newest step. */
  stepId: string | null;
  side: 'before' | 'after';
  nodeIds: string[];
  trace: TraceChoice | null;
  /** Set while Traces lists all traces, and not one task's. */
  traceFilter: TraceFilter | null;
  dialog: OpenDialog | null;
  problem: Problem | null;
  notice: string | null;
  exported: ExportResult | null;
  showsInspector: boolean;
  showsTour: boolean;
  showsChecklist: boolean;
}

export const useView = create<View>(() => ({
  screen: 'canvas',
  stepId: null,
  side: 'after',
  nodeIds: [],
  trace: null,
  traceFilter: null,
  dialog: null,
  problem: null,
  notice: null,
  exported: null,
  showsInspector: true,
  showsTour: true,
  showsChecklist: true,
}));

export function showScreen(screen: Screen): void {
  useView.setState({ screen });
}

export function selectStep(stepId: string | null): void {
  useView.setState({ stepId, side: 'after', nodeIds: [], trace: null });
}

export function selectNodes(nodeIds: string[]): void {
  useView.setState((view) => ({ nodeIds, showsInspector: view.showsInspector || nodeIds.length > 0 }));
}

export function openTrace(trace: TraceChoice): void {
  useView.setState({ screen: 'traces', trace, traceFilter: null });
}

export function searchTraces(traceFilter: TraceFilter = {}): void {
  useView.setState({ screen: 'traces', traceFilter });
}

export function openDialog(dialog: OpenDialog): void {
  useView.setState({ dialog });
}

export function closeDialog(): void {
  useView.setState({ dialog: null });
}

export function showProblem(error: unknown): void {
  useView.setState({ problem: problemOf(error) });
}

/** Runs an action that has no place of its own to show a failure. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  useView.setState({ problem: null, notice: null });
  try {
    await action();
  } catch (error) {
    showProblem(error);
  }
}
