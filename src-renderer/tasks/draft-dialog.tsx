import type { ReactNode } from 'react';
import { PaidCallDialog } from '../run/paid-call-dialog';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { openDialog } from '../state/view';
import { t } from '../ui/i18n';

export function DraftDialog(): ReactNode {
  return (
    <PaidCallDialog
      title={t('Draft tasks with the model')}
      description={t('The model reads the subagents’ prompts and proposes tasks. You review them before any is saved.')}
      estimate={useQuery('estimateDraftTasks', [])}
      onYes={async () => openDialog({ kind: 'review', drafts: await api.draftTasks('model') })}
    />
  );
}
