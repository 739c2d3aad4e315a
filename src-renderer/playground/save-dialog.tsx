import { useState, type ReactNode } from 'react';
import type { ReplayDraft } from '../../src-main/core/traffic/replay/replay';
import { api } from '../state/api';
import { useView } from '../state/view';
import { TaskFields } from '../tasks/task-fields';
import { fromForm, toForm } from '../tasks/task-form';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';

export function SaveDialog({
  draft: { task, masks },
  onClose,
}: {
  draft: ReplayDraft;
  onClose: () => void;
}): ReactNode {
  const [form, setForm] = useState(() => toForm(task));

  async function save(): Promise<void> {
    await api.saveReplays([fromForm(form)]);
    useView.setState({ notice: t('Saved {{id}}. It stays out of git until you share it in Tasks.', { id: form.id }) });
  }

  return (
    <Dialog
      wide
      hasUnsavedWork
      title={t('Save as a task')}
      description={t('The checks describe what happened, which need not be what should. Correct them before you save.')}
      submit={{ label: t('Save task'), action: save }}
      onClose={onClose}
    >
      {masks.length > 0 && (
        <p className="secondary">
          {t('Masked: {{list}}', { list: masks.map(({ hint, standIn }) => `${hint} → ${standIn}`).join(', ') })}
        </p>
      )}
      <TaskFields form={form} onChange={setForm} />
    </Dialog>
  );
}
