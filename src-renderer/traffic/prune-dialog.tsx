import { useState, type ReactNode } from 'react';
import type { PruneRequest } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { useView } from '../state/view';
import { refresh } from '../state/workspace';
import { Choice, Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { t } from '../ui/i18n';
import { Facts, ProblemNote } from '../ui/notes';
import { exact, megabytes } from './wording';

export function PruneDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [days, setDays] = useState('30');
  const [only, setOnly] = useState<PruneRequest['only']>();
  const request = /^\d+$/.test(days) ? { olderThanDays: Number(days), only } : null;
  const { data: preview, problem, isCurrent } = useQuery('previewPrune', request && [request]);
  const outOf = (part: number, all: number): string => t('{{part}} of {{all}}', { part: exact(part), all: exact(all) });

  async function prune(): Promise<void> {
    if (!request) return;
    const { bytesFreed } = await api.prune(request);
    await refresh();
    useView.setState({ notice: t('Deleted. That freed {{size}}.', { size: megabytes(bytesFreed) }) });
  }

  return (
    <Dialog
      title={t('Prune old runs and traffic')}
      description={t(
        'This cannot be undone, and deleted runs must be paid for again. The plan, the tasks and the backups of Apply stay.',
      )}
      onClose={onClose}
      submit={{
        label: t('Delete'),
        disabled: !preview || !isCurrent || preview.runs + preview.conversations === 0,
        action: prune,
      }}
    >
      <Field label={t('Older than, in days')} hint={t('0 deletes everything.')}>
        <input type="number" min={0} value={days} onChange={(event) => setDays(event.target.value)} />
      </Field>
      <div className="row wrap">
        <Choice group="prune" label={t('Runs and traffic')} checked={!only} onChange={() => setOnly(undefined)} />
        <Choice group="prune" label={t('Only runs')} checked={only === 'runs'} onChange={() => setOnly('runs')} />
        <Choice
          group="prune"
          label={t('Only traffic')}
          checked={only === 'traffic'}
          onChange={() => setOnly('traffic')}
        />
      </div>
      <ProblemNote problem={problem} />
      {preview && (
        <Facts
          facts={{
            [t('Runs to delete')]: outOf(preview.runs, preview.held.runs),
            [t('Conversations to delete')]: outOf(preview.conversations, preview.held.conversations),
            [t('Stored now')]: megabytes(preview.bytes),
          }}
        />
      )}
    </Dialog>
  );
}
