import { PRIVATE_TASKS_FILE } from '../../src-main/api/trace-contract';
import { shortToolName } from '../../src-main/api/trace-context';
import { api } from '../state/api';
import { attempt, openDialog } from '../state/view';
import { t } from '../ui/i18n';
import type { MenuItem } from '../ui/menu';
import { callsOf, draftGuard, type Demand } from './guard-draft';
import type { Step } from './steps';
import type { Shown } from './use-stepper';

async function startGuard(
  { trace, taskId, conversation }: Shown,
  step: Step,
  steps: Step[],
  demand: Demand,
): Promise<void> {
  const { tasks } = await api.getTasks();
  const from = tasks.find(({ task }) => task.id === taskId);
  const [replay] = conversation === undefined ? [] : await api.draftReplays([conversation]);
  const takenIds = new Set(tasks.map(({ task }) => task.id));
  openDialog({
    kind: 'task',
    task: draftGuard({ step, steps, trace, demand, from: from?.task ?? replay?.task, takenIds }),
    // Only what is in a shared task already is known to hold nobody's private words.
    isPrivate: !from || from.file === PRIVATE_TASKS_FILE,
  });
}

/** The guard tasks that a step can start. */
export function guardActions(run: Shown, step: Step, steps: Step[]): (MenuItem & { keys: string })[] {
  const names = [...new Set(callsOf(step, steps).map((call) => shortToolName(call.name)))].join(', ');
  const start = (demand: Demand) => () => attempt(() => startGuard(run, step, steps, demand));
  const labels = names
    ? [t('Guard task: must use {{names}}', { names }), t('Guard task: must never use {{names}}', { names })]
    : step.isReply
      ? [t('Guard task: must say this'), t('Guard task: must never say this')]
      : [t('Guard task from this conversation')];
  return labels.map((label, index) => ({
    label,
    keys: index === 0 ? 'a' : 'shift+a',
    onSelect: start(index === 0 ? 'always' : 'never'),
  }));
}
