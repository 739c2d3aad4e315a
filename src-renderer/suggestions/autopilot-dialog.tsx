import { useState, type ReactNode } from 'react';
import type { AutopilotOptions } from '../../src-main/api/contract';
import { CapField } from '../run/cap-field';
import { TrustDialog } from '../run/trust-dialog';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt } from '../state/view';
import { refresh } from '../state/workspace';
import { Dialog } from '../ui/dialog';
import { dollars, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts, ProblemNote, Warnings } from '../ui/notes';

export function AutopilotDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { data: estimate, problem } = useQuery('estimateAutopilot', [{}]);
  const [caps, setCaps] = useState<AutopilotOptions>({});
  const description = t(
    'It tries one suggestion at a time, and keeps those that hold. It never deletes a subagent and never changes your files.',
  );
  if (problem)
    return (
      <Dialog title={t('Autopilot cannot start yet')} description={description} onClose={onClose}>
        <ProblemNote problem={problem} />
      </Dialog>
    );
  if (!estimate) return null;
  if (estimate.untrusted.length > 0) return <TrustDialog servers={estimate.untrusted} beforeRun onClose={onClose} />;

  const { source, changes, runs, costUsd, maxCostUsd } = estimate;
  const start = (): void => void attempt(() => api.runAutopilot(caps).finally(refresh));
  return (
    <Dialog
      title={t('Autopilot')}
      description={description}
      onClose={onClose}
      submit={{ label: t('Start Autopilot'), action: start }}
    >
      <Facts
        facts={{
          [t('Model')]: sourceLabel(source),
          [t('Changes to try')]: t('About {{count}}', { count: changes }),
          [t('Runs')]: t('About {{count}}', { count: runs }),
          [t('Estimated cost')]: (
            <strong>{source.demo ? t('Nothing: the demo model is free') : dollars(costUsd)}</strong>
          ),
        }}
      />
      {!source.demo && <CapField estimate={estimate} onChange={setCaps} />}
      {!source.demo && (costUsd ?? 0) > (caps.maxCostUsd ?? maxCostUsd) && (
        <Warnings
          texts={[t('The estimate is above the cap. Autopilot stops there, and goes on when you start it again.')]}
        />
      )}
    </Dialog>
  );
}
