import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useQuery } from '../state/use-query';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { importPaths, useIsImporting } from './import-actions';
import { useTraffic } from './traffic-view';
import { megabytes } from './wording';

/** Offers the project's Claude Code transcripts. None is opened before the user says yes. */
export function TrafficOfferNote({ canDecline = true }: { canDecline?: boolean }): ReactNode {
  const isDeclined = useTraffic((traffic) => traffic.isOfferDeclined) && canDecline;
  const isImporting = useIsImporting();
  const { data: offer } = useQuery('getTrafficOffer', isDeclined || isImporting ? null : []);
  if (!offer?.files) return null;
  return (
    <section className="note tone-accent" aria-label={t('Transcripts found')}>
      <History />
      <div className="grow">
        <p>
          <b>
            {t('Claude Code has {{count}} transcripts of this project that are not imported ({{size}}).', {
              count: offer.files,
              size: megabytes(offer.bytes),
              defaultValue_one: 'Claude Code has a transcript of this project that is not imported ({{size}}).',
            })}
          </b>
        </p>
        <p>
          {t(
            'They show which subagents earn their place. A copy is kept in .loopfold, out of git, and nothing leaves this computer.',
          )}
        </p>
        <p className="mono clip" title={offer.folders.join('\n')}>
          {offer.folders.join(', ')}
        </p>
      </div>
      {canDecline && <Button onClick={() => useTraffic.setState({ isOfferDeclined: true })}>{t('Not now')}</Button>}
      <Button look="primary" onClick={() => importPaths(offer.folders, true)}>
        {t('Read transcripts')}
      </Button>
    </section>
  );
}
