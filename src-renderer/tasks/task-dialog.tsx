import { Trash } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Task } from '../../src-main/core/evals/task';
import { api } from '../state/api';
import { useAction } from '../state/use-action';
import { closeDialog } from '../state/view';
import { refresh } from '../state/workspace';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { ProblemNote } from '../ui/notes';
import { TaskFields } from './task-fields';
import { BLANK_TASK, fromForm, toForm } from './task-form';

export function TaskDialog({ task = BLANK_TASK, replacing }: { task?: Task; replacing?: string }): ReactNode {
  const [form, setForm] = useState(() => toForm(task));
  const [isDeleting, setIsDeleting] = useState(false);
  const { perform, problem } = useAction();
  const deletion = replacing && (
    <Button
      icon={Trash}
      onClick={() =>
        isDeleting ? perform(() => api.deleteTask(replacing).then(refresh).then(closeDialog)) : setIsDeleting(true)
      }
    >
      {isDeleting ? 'Delete it for good' : 'Delete'}
    </Button>
  );

  return (
    <Dialog
      wide
      title={replacing ? `Edit ${replacing}` : 'Add a task'}
      description="Editing a check regrades the stored runs for free."
      footer={deletion}
      submit={{ label: 'Save task', action: () => api.saveTasks([fromForm(form)], replacing).then(refresh) }}
    >
      <TaskFields form={form} onChange={setForm} />
      <ProblemNote problem={problem} />
    </Dialog>
  );
}
