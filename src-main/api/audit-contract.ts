import type { AgentAudit, Basis } from '../core/audit/agent-audit';
import type { Saving } from '../core/audit/forecast';
import type { HealthFinding } from '../core/audit/health';
import type { Suggestion } from '../core/audit/suggestions';
import type { Evaluation, FigureSource, RunOptions, ServerTrust } from './eval-views';

export type { AgentAudit, HealthFinding, Saving, Suggestion };

export interface AuditView {
  variant: string;
  basis: Basis;
  /** Conversations of traffic, or else runs. */
  conversations: number;
  /** Where any figure comes from runs. */
  source: FigureSource | null;
  agents: AgentAudit[];
  suggestions: Suggestion[];
  health: HealthFinding[];
}

/** Both are per conversation or run that the change affects. */
export interface ForecastView {
  forecast: Saving;
  /** Null until both sides have runs that reach the changed agents. */
  measured: (Saving & { source: FigureSource }) | null;
}

export interface AutopilotOptions extends Omit<RunOptions, 'mode' | 'variant' | 'against' | 'repeats' | 'fresh'> {
  /** Where the report goes. By default, the user's own Loopfold folder. */
  report?: string;
}

export interface AutopilotEstimate {
  source: FigureSource;
  changes: number;
  runs: number;
  costUsd: number | null;
  maxCostUsd: number;
  untrusted: ServerTrust[];
}

export interface AutopilotEntry {
  title: string;
  /** `mended` held once the boundary report's rule was written. `stays` and `set-aside` were taken out again. */
  outcome: 'holds' | 'mended' | 'kept' | 'stays' | 'set-aside';
  detail: string;
}

export interface AutopilotState {
  entries: AutopilotEntry[];
  /** What it is doing. Null once it has ended. */
  current: string | null;
  spentUsd: number | null;
  source: FigureSource;
  stopped: 'cancelled' | 'cap' | 'errors' | null;
  /** The last check, of the whole plan against the baseline. */
  final: Pick<Evaluation, 'variant' | 'verdict' | 'headline' | 'detail' | 'before' | 'after'> | null;
  report: string | null;
}

export interface AuditApi {
  /** Of the newest variant, unless one is named. */
  getAudit(variant?: string): Promise<AuditView>;
  /** Null for a change that is neither a fold nor a merge. */
  getForecast(variant: string): Promise<ForecastView | null>;
  estimateAutopilot(options: AutopilotOptions): Promise<AutopilotEstimate>;
  /** Calling it is the yes to the estimate. Calling it again resumes. */
  runAutopilot(options: AutopilotOptions): Promise<AutopilotState>;
  stopAutopilot(): Promise<void>;
  /** How it last ended, since the project was opened. */
  getAutopilot(): Promise<AutopilotState | null>;
}

export interface AuditActivities {
  autopilot: AutopilotState;
}
