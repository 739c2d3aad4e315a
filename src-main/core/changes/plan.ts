import { z } from 'zod';
import { type Problem, toProblem } from '../problem';
import { readProject } from '../project/read-project';
import type { FileTree } from '../project/tree';
import type { Project } from '../project/types';
import { freeName, slugOf } from '../text';
import { asTool } from './as-tool';
import { BASELINE } from './baseline';
import { type Change, type ChangeResult, changeSchema } from './change';
import { edit } from './edit';
import { fold } from './fold/fold';
import { keep } from './keep';
import { makeTools } from './make-tools/make-tools';
import { merge } from './merge/merge';

export const stepSchema = z.strictObject({
  id: z.string().min(1),
  change: changeSchema,
  /** The user chose to build on it whatever its verdict. */
  accepted: z.boolean().optional(),
});

export type Step = z.output<typeof stepSchema>;

export interface Variant {
  id: string;
  title: string;
  project: Project;
  previous: Variant | null;
  /** Null for the baseline. */
  step: Step | null;
  /** Null for the baseline, and for a change that no longer fits. */
  result: ChangeResult | null;
  problem: Problem | null;
}

export function runChange(project: Project, change: Change): ChangeResult {
  switch (change.kind) {
    case 'fold':
      return fold(project, change);
    case 'merge':
      return merge(project, change);
    case 'as-tool':
      return asTool(project, change);
    case 'keep':
      return keep(project, change);
    case 'make-tools':
      return makeTools(project, change);
    case 'edit':
      return edit(project, change);
  }
}

export function baselineOf(tree: FileTree): Variant {
  return {
    id: BASELINE,
    title: 'Baseline',
    project: readProject(tree),
    previous: null,
    step: null,
    result: null,
    problem: null,
  };
}

function plainTitle(change: Change): string {
  if (change.kind === 'edit') return change.title ?? `Edit ${change.files[0]?.path}`;
  const verb = {
    fold: 'Fold',
    merge: 'Merge',
    'as-tool': 'Call as a tool:',
    keep: 'Keep',
    'make-tools': 'Make tools for',
  }[change.kind];
  return `${verb} ${change.kind === 'merge' ? change.agents.join(' + ') : change.agent}`;
}

/** A change that no longer fits keeps its place, says why, and alters nothing. */
export function nextVariant(previous: Variant, step: Step): Variant {
  try {
    const result = runChange(previous.project, step.change);
    return {
      id: step.id,
      title: result.title,
      project: readProject(result.tree),
      previous,
      step,
      result,
      problem: null,
    };
  } catch (error) {
    return {
      id: step.id,
      title: plainTitle(step.change),
      project: previous.project,
      previous,
      step,
      result: null,
      problem: toProblem(error),
    };
  }
}

/** The baseline, then a variant for each step. Variants in `known` are reused while their steps are the same. */
export function replay(baseline: Variant, steps: readonly Step[], known: readonly Variant[] = []): Variant[] {
  const variants = [baseline];
  for (const step of steps) {
    const previous = variants.at(-1) ?? baseline;
    variants.push(
      known.find((variant) => variant.previous === previous && variant.step === step) ?? nextVariant(previous, step),
    );
  }
  return variants;
}

export function newStepId(title: string, steps: readonly Step[]): string {
  return freeName(slugOf(title) || 'change', (id) => id === BASELINE || steps.some((step) => step.id === id));
}

/** The variants from the baseline up to this one. */
export function chainOf(variant: Variant): Variant[] {
  return variant.previous ? [...chainOf(variant.previous), variant] : [variant];
}
