import { PRIVATE_TASKS_FILE } from '../../src-main/api/trace-contract';
import { api } from '../state/api';
import { attempt, openDialog } from '../state/view';
import { t } from '../ui/i18n';

export function addTask(): void {
  openDialog({ kind: 'task' });
}

export function importTasks(): Promise<void> {
  return attempt(async () => {
    const path = await api.pickFile(t('Import tasks from golden.jsonl, evals.json or CSV'));
    if (path) openDialog({ kind: 'review', drafts: await api.readTaskFile(path) });
  });
}

export function draftFromExamples(): Promise<void> {
  return attempt(async () => openDialog({ kind: 'review', drafts: await api.draftTasks('examples') }));
}

export function draftWithModel(): void {
  openDialog({ kind: 'draft-tasks' });
}

export function editTask(id: string): Promise<void> {
  return attempt(async () => {
    const entry = (await api.getTasks()).tasks.find(({ task }) => task.id === id);
    if (entry)
      openDialog({ kind: 'task', task: entry.task, replacing: id, isPrivate: entry.file === PRIVATE_TASKS_FILE });
  });
}
