import { Trash } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Task } from '../../src-main/core/evals/task';
import { api } from '../state/api';
import { useAction } from '../state/use-action';
import { closeDialog, useView } from '../state/view';
import { refresh } from '../state/workspace';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { ProblemNote } from '../ui/notes';
import { TaskFields } from './task-fields';
import { BLANK_TASK, fromForm, toForm } from './task-form';

interface TaskDialogProps {
  task?: Task;
  replacing?: string;
  /** It holds words from a real conversation, and stays out of git until it is shared. */
  isPrivate?: boolean;
}

export function TaskDialog({ task = BLANK_TASK, replacing, isPrivate }: TaskDialogProps): ReactNode {
  const [untouched] = useState(() => toForm(task));
  const [form, setForm] = useState(untouched);
  const [isDeleting, setIsDeleting] = useState(false);
  const { perform, problem } = useAction();
  const deletion = replacing && (
    <Button
      icon={Trash}
      onClick={() =>
        isDeleting ? perform(() => api.deleteTask(replacing).then(refresh).then(closeDialog)) : setIsDeleting(true)
      }
    >
      {isDeleting ? t('Delete it for good') : t('Delete')}
    </Button>
  );

  async function save(): Promise<void> {
    const saved = fromForm(form);
    await (isPrivate && !replacing ? api.saveReplays([saved]) : api.saveTasks([saved], replacing));
    await refresh();
    if (useView.getState().screen !== 'tasks')
      useView.setState({ notice: t('Saved {{id}}. It is on the Tasks screen.', { id: saved.id }) });
  }

  return (
    <Dialog
      wide
      hasUnsavedWork={form !== untouched}
      title={replacing ? t('Edit {{id}}', { id: replacing }) : t('Add a task')}
      description={
        isPrivate
          ? t('This task is private: it stays out of git until you share it.')
          : t('Editing a check regrades the stored runs for free.')
      }
      footer={deletion}
      submit={{ label: t('Save task'), action: save }}
    >
      <TaskFields form={form} onChange={setForm} />
      <ProblemNote problem={problem} />
    </Dialog>
  );
}
