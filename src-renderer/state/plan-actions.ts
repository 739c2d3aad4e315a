import type { ChangeRequest, RunOptions, StepView } from '../../src-main/api/contract';
import { api } from './api';
import { attempt, openDialog, selectStep } from './view';
import { refresh } from './workspace';

/** Alters the plan, then shows its newest step. */
export async function alterPlan(alter: () => Promise<unknown>): Promise<void> {
  await alter();
  await refresh();
  selectStep(null);
}

export function addChange(request: ChangeRequest): Promise<void> {
  return alterPlan(() => api.addChange(request));
}

export function undo(): Promise<void> {
  return attempt(() => alterPlan(() => api.undoPlan()));
}

export function redo(): Promise<void> {
  return attempt(() => alterPlan(() => api.redoPlan()));
}

export function removeStep(step: StepView): Promise<void> {
  return attempt(() => alterPlan(() => api.removeChange(step.id)));
}

export function startGuardTask(variant: string, lineId: string): Promise<void> {
  return attempt(async () => openDialog({ kind: 'task', task: await api.draftGuardTask(variant, lineId) }));
}

/** A change is checked. The baseline has nothing to be checked against, so it is only run. */
export function runOptionsFor(step: StepView): RunOptions {
  return { mode: step.change ? 'check' : 'eval', variant: step.id };
}

export function askToRun(step: StepView): void {
  openDialog({ kind: 'run', options: runOptionsFor(step) });
}
