import type { Draft } from '../../changes/editing/draft';
import { LoopfoldError } from '../../problem';
import type { Project } from '../../project/types';

/** What an action works on. It returns its title. */
export interface Work {
  project: Project;
  draft: Draft;
  /** What the diff does not show: what was left alone, or now behaves differently. */
  notes: string[];
}

export function refuse(code: string, message: string, nextStep: string, file?: string): never {
  throw new LoopfoldError({ code, message, nextStep, file });
}
