import type { Command } from '../state/commands';
import { askToRun, redo, undo } from '../state/plan-actions';
import { openDialog, selectStep, showScreen, useView } from '../state/view';
import { closeProject, useProject, useSelectedStep, useWorkspace } from '../state/workspace';
import { t } from '../ui/i18n';
import { SCREEN_TABS } from './screens';

function usePlanCommands(): Command[] {
  const { steps, canUndo, canRedo } = useProject();
  const step = useSelectedStep();
  const isRunning = useWorkspace((workspace) => workspace.progress !== null);
  const group = t('Plan');
  const neighbour = (offset: number): Pick<Command, 'run' | 'disabled'> => {
    const other = steps[steps.indexOf(step) + offset];
    return { disabled: !other, run: () => selectStep(other!.id) };
  };
  return [
    {
      id: 'plan.run',
      group,
      title: step.change ? t('Check change') : t('Run evals'),
      keys: 'mod+enter',
      disabled: isRunning,
      run: () => askToRun(step),
    },
    { id: 'plan.undo', group, title: t('Undo the last plan edit'), keys: 'mod+z', disabled: !canUndo, run: undo },
    {
      id: 'plan.redo',
      group,
      title: t('Redo the last plan edit'),
      keys: ['mod+shift+z', 'mod+y'],
      disabled: !canRedo,
      run: redo,
    },
    { id: 'plan.earlier', group, title: t('Show the earlier variant'), keys: '[', ...neighbour(-1) },
    { id: 'plan.later', group, title: t('Show the later variant'), keys: ']', ...neighbour(1) },
    {
      id: 'plan.apply',
      group,
      title: t('Apply to the folder…'),
      disabled: steps.length < 2,
      run: () => openDialog({ kind: 'apply' }),
    },
    ...steps.map(({ id, title }): Command => ({
      id: `plan.show.${id}`,
      group,
      title: t('Show variant: {{title}}', { title }),
      only: 'search',
      run: () => selectStep(id),
    })),
  ];
}

export function useFeatureCommands(): (Command | false)[] {
  const { isSample, steps } = useProject();
  const showsChecklist = useView((view) => view.showsChecklist);
  const group = t('Project');
  return [
    ...SCREEN_TABS.map(({ value, label, letter }, index) => ({
      id: `go.${value}`,
      group: t('Go to'),
      title: label,
      keys: [`g ${letter}`, `mod+${index + 1}`],
      run: () => showScreen(value),
    })),
    ...usePlanCommands(),
    { id: 'project.servers', group, title: t('Servers and trust…'), run: () => openDialog({ kind: 'servers' }) },
    isSample && {
      id: 'project.tour',
      group,
      title: t('Show the tour'),
      run: () => useView.setState({ showsTour: true }),
    },
    {
      id: 'project.checklist',
      group,
      title: t('Show the checklist'),
      disabled: showsChecklist || steps.some((step) => step.verdict),
      run: () => useView.setState({ showsChecklist: true }),
    },
    { id: 'project.close', group, title: t('Close project'), run: closeProject },
  ];
}
