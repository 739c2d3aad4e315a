import type { StepView } from '../../src-main/api/contract';
import { useView } from '../state/view';
import { useProject, useSelectedStep } from '../state/workspace';

/** The step on the canvas: the chosen one or, on Before, the one before it. */
export function useShownStep(): { shown: StepView; previous: StepView | undefined; isNewest: boolean } {
  const { steps } = useProject();
  const step = useSelectedStep();
  const previous = steps[steps.indexOf(step) - 1];
  const shown = (useView((view) => view.side) === 'before' && previous) || step;
  return { shown, previous, isNewest: shown === steps.at(-1) };
}
