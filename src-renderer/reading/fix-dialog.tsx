import type { ReactNode } from 'react';
import { addChange } from '../state/plan-actions';
import { useQuery } from '../state/use-query';
import { Dialog } from '../ui/dialog';
import { FileDiffs } from '../ui/diff';
import { t } from '../ui/i18n';
import { Pending } from '../ui/notes';

export function FixDialog({ ids, onClose }: { ids: string[]; onClose: () => void }): ReactNode {
  const { data: request, problem } = useQuery('proposeFix', [ids]);
  const preview = useQuery('previewChange', request ? [request] : null);
  return (
    <Dialog
      wide
      title={t('Fix the load report')}
      description={t('The fix joins the plan as an edit. Your files change only when you apply it.')}
      submit={{ label: t('Add to plan'), disabled: !preview.data, action: () => request && addChange(request) }}
      onClose={onClose}
    >
      {preview.data ? <FileDiffs edits={preview.data.edits} /> : <Pending problem={problem ?? preview.problem} />}
    </Dialog>
  );
}
