import type { Relation } from '../core/graph/types';
import type { Manifest } from '../core/project/manifest';
import type { Candidates } from '../core/project/manifest-draft';
import type { Diagnostic } from '../core/project/types';
import type { ChangeRequest } from './project-views';

export type { Manifest };

export interface Finding extends Diagnostic {
  id: string;
  /** What its fix does. Null where it has none. */
  fix: string | null;
  /** The plan's newest variant no longer has it. */
  isSettled: boolean;
}

export interface LoadReportView {
  findings: Finding[];
  includesUser: boolean;
  hasManifest: boolean;
}

export interface ManifestStart extends Candidates {
  /** The project's own, or else a guess from the names of files and constants. */
  manifest: Manifest;
}

export interface ManifestPreview {
  text: string;
  /** Where each prompt was found, with its opening words. */
  prompts: { agent: string; path: string; line: number; text: string }[];
  diagnostics: Diagnostic[];
}

export interface ReadingApi {
  /** Shared data and stage order, with ends named as in `inspect`. */
  listRelations(variant?: string): Promise<Relation[]>;
  getLoadReport(): Promise<LoadReportView>;
  /** The edit that fixes these findings or, with none given, every error and warning that has a fix. */
  proposeFix(ids?: string[]): Promise<ChangeRequest>;
  /** Also reads the agents, skills and commands in `~/.claude`, until the project is closed. */
  includeUserDefinitions(included: boolean): Promise<void>;
  startManifest(): Promise<ManifestStart>;
  previewManifest(manifest: Manifest): Promise<ManifestPreview>;
  estimateManifestDraft(): Promise<{ model: string; costUsd: number | null; maxCostUsd: number }>;
  /** Sends the project's code to the model. Saves nothing. */
  draftManifest(): Promise<Manifest>;
  /** Writes `loopfold.yaml` into the folder and not the plan, because it describes the baseline. */
  saveManifest(manifest: Manifest): Promise<void>;
}
