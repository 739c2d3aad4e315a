import type { ReactNode } from 'react';
import type { Task } from '../../src-main/core/evals/task';
import { api } from '../state/api';
import { refresh } from '../state/workspace';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';

/** Shows every field, since a fixture's result is as likely to name a customer as a turn is. */
export function ShareDialog({ task, onClose }: { task: Task; onClose: () => void }): ReactNode {
  return (
    <Dialog
      wide
      title={t('Share {{id}}', { id: task.id })}
      description={t(
        'All of this moves to .loopfold/tasks.yaml, which git tracks. If it holds personal data or secrets, edit the task first.',
      )}
      onClose={onClose}
      submit={{ label: t('Share task'), action: () => api.shareTask(task.id).then(refresh) }}
    >
      <pre tabIndex={0}>{JSON.stringify(task, null, 2)}</pre>
    </Dialog>
  );
}
