import type { Command } from '../state/commands';
import { useView } from '../state/view';
import { t } from '../ui/i18n';
import { addTask, draftFromExamples, draftWithModel, importTasks } from './task-actions';

export function useFeatureCommands(): Command[] {
  const isShown = useView((view) => view.screen === 'tasks');
  const group = t('Tasks');
  return [
    { id: 'tasks.add', group, title: t('Add a task'), keys: isShown ? 'a' : undefined, run: addTask },
    { id: 'tasks.import', group, title: t('Import tasks…'), run: importTasks },
    { id: 'tasks.examples', group, title: t('Draft tasks from examples'), run: draftFromExamples },
    { id: 'tasks.model', group, title: t('Draft tasks with the model'), run: draftWithModel },
  ];
}
