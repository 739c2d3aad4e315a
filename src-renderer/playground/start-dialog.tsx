import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { CapField, type Caps } from '../run/cap-field';
import { TrustDialog } from '../run/trust-dialog';
import { useQuery } from '../state/use-query';
import { openDialog } from '../state/view';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { dollars, sourceLabel } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts, ProblemNote } from '../ui/notes';
import { start } from './chat';

interface StartProps {
  variant: string;
  message: string;
  onClose: () => void;
}

/** Whatever stands before a conversation, in order: a key to set, commands to trust, a cost to accept. */
export function StartDialog({ variant, message, onClose }: StartProps): ReactNode {
  const { data: estimate, problem } = useQuery('estimateChat', [{ variant }]);
  const [caps, setCaps] = useState<Caps>({});
  const isFree = Boolean(estimate?.source.demo && estimate.untrusted.length === 0);
  const startFree = useEffectEvent(() => {
    start({ variant }, message);
    onClose();
  });
  useEffect(() => (isFree ? startFree() : undefined), [isFree]);

  function openSettings(): void {
    onClose();
    openDialog({ kind: 'settings' });
  }

  if (problem)
    return (
      <Dialog
        title={t('Nothing can run yet')}
        description={t('Your message is kept.')}
        footer={<Button onClick={openSettings}>{t('Open settings')}</Button>}
        onClose={onClose}
      >
        <ProblemNote problem={problem} />
      </Dialog>
    );
  if (!estimate || isFree) return null;
  if (estimate.untrusted.length > 0) return <TrustDialog servers={estimate.untrusted} beforeRun onClose={onClose} />;
  return (
    <Dialog
      title={t('Start a conversation')}
      description={t(
        'The cap holds for the whole conversation. Writes are recorded, and reach only a disposable test server.',
      )}
      submit={{ label: t('Start talking'), action: () => start({ variant, ...caps }, message) }}
      onClose={onClose}
    >
      <Facts
        facts={{
          [t('Model')]: sourceLabel(estimate.source),
          [t('Estimated cost')]:
            estimate.costUsd === null
              ? t('Unknown: this model has no price')
              : t('About {{cost}} a message', { cost: dollars(estimate.costUsd) }),
        }}
      />
      <CapField estimate={estimate} onChange={setCaps} />
    </Dialog>
  );
}
