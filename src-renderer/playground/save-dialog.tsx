import { useState, type ReactNode } from 'react';
import type { ReplayDraft } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useView } from '../state/view';

import { fromForm, toForm } from '../tasks/task-form';
import { DraftReview } from '../traffic/replay-draft';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';

export function SaveDialog({ draft, onClose }: { draft: ReplayDraft; onClose: () => void }): ReactNode {
  const [review, setReview] = useState({ form: toForm(draft.task), isKept: true });
  const { form, isKept } = review;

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
      submit={{ label: t('Save task'), action: save, disabled: !isKept }}
      onClose={onClose}
    >
      <ul>
        <DraftReview draft={draft} review={review} onChange={setReview} />
      </ul>
    </Dialog>
  );
}
