import { useState, type ReactNode } from 'react';
import type { Task } from '../../src-main/core/evals/task';
import { api } from '../state/api';
import { refresh } from '../state/workspace';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { DraftRow } from './draft-row';
import { describeChecks, fromForm, toForm } from './task-form';

export function ReviewDialog({ drafts: tasks }: { drafts: Task[] }): ReactNode {
  const [drafts, setDrafts] = useState(() =>
    tasks.map((task) => ({ form: toForm(task), isKept: task.turns.length > 0 })),
  );
  const kept = drafts.filter((draft) => draft.isKept);
  const keepsAll = kept.length === drafts.length;
  return (
    <Dialog
      wide
      hasUnsavedWork={drafts.length > 0}
      title={t('Review {{count}} tasks', { count: drafts.length, defaultValue_one: 'Review 1 task' })}
      description={t(
        'Reword what a real user would put differently, and untick what you do not want. Nothing is saved yet.',
      )}
      footer={
        drafts.length > 1 && (
          <Button onClick={() => setDrafts(drafts.map((draft) => ({ ...draft, isKept: !keepsAll })))}>
            {keepsAll ? t('Untick all') : t('Tick all')}
          </Button>
        )
      }
      submit={{
        label: t('Save {{count}} tasks', { count: kept.length, defaultValue_one: 'Save 1 task' }),
        disabled: kept.length === 0,
        action: () => api.saveTasks(kept.map((draft) => fromForm(draft.form))).then(refresh),
      }}
    >
      {drafts.length === 0 && (
        <p className="muted">{t('No tasks were found. Add one by hand, or start from a coverage gap.')}</p>
      )}
      <ul className="divided">
        {drafts.map((draft, index) => (
          <DraftRow
            key={index}
            review={draft}
            summary={describeChecks(draft.form.checks)}
            placeholder={t('What would a user ask?')}
            onChange={(next) => setDrafts(drafts.with(index, next))}
          />
        ))}
      </ul>
    </Dialog>
  );
}
