import type { ReactNode } from 'react';
import { PaidCallDialog } from '../run/paid-call-dialog';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { openDialog } from '../state/view';

export function DraftDialog(): ReactNode {
  return (
    <PaidCallDialog
      title="Draft tasks with the model"
      description="The model reads the subagents’ prompts and proposes tasks. You review them before any is saved."
      estimate={useQuery('estimateDraftTasks', [])}
      onYes={async () => openDialog({ kind: 'review', drafts: await api.draftTasks('model') })}
    />
  );
}
