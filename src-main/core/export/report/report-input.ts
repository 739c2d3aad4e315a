import type { BoundaryLineView, Evaluation } from '../../../api/contract';
import type { Verdict } from '../../evals/verdict/rule';
import type { FileEdit } from '../../project/tree';

export interface ReportChange {
  title: string;
  verdict: Verdict | null;
  boundary: BoundaryLineView[];
  edits: FileEdit[];
}

/** Secrets are already masked. */
export interface ReportInput {
  projectName: string;
  /** ISO time. */
  generatedAt: string;
  changes: ReportChange[];
  evaluation: Evaluation;
  rerunCommand: string;
}
