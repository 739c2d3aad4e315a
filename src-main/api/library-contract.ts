import type { Library, LibraryAction } from '../core/library/types';
import type { Problem } from '../core/problem';
import type { FigureSource, ServerTrust } from './eval-views';
import type { CallEstimate } from './contract';
import type { ChangePreview } from './project-views';

export type {
  ActionOf,
  FindingKind,
  LibraryAction,
  LibraryFinding,
  Ratio,
  Severity,
  SkillRow,
  ToolRow,
  ToolUse,
} from '../core/library/types';

export interface LibraryView extends Library {
  variant: string;
  /** The last variant that has runs. They are stale if it is an earlier one, or its inputs have changed. */
  figures: { variant: string; title: string; source: FigureSource; stale: boolean } | null;
  /** What must be trusted before the servers can list their tools. */
  untrusted: ServerTrust[];
  /** Why tasks, runs or traffic could not be read. The rest holds without them. */
  problems: Problem[];
}

export interface ActionPreview extends ChangePreview {
  /** What the diff does not show. */
  notes: string[];
}

/** Actions are taken on the newest variant. */
export interface LibraryApi {
  /** Starts nothing and writes nothing. */
  getLibrary(variant?: string): Promise<LibraryView>;
  /** Starts the trusted MCP servers, only to record the tools that they list. */
  listTools(variant?: string): Promise<void>;
  previewLibraryAction(action: LibraryAction): Promise<ActionPreview>;
  /** Adds the action to the plan as an `edit` change. */
  takeLibraryAction(action: LibraryAction): Promise<ActionPreview>;
  estimateLibraryText(action: LibraryAction): Promise<CallEstimate>;
  /** Calling it is the yes to the estimate. Gives the action back with the model's text in it, and adds nothing. */
  proposeLibraryText(action: LibraryAction): Promise<{ action: LibraryAction; costUsd: number | null }>;
}
