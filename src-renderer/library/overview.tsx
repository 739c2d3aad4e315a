import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { LibraryView } from '../../src-main/api/contract';
import { TrustDialog } from '../run/trust-dialog';
import { api } from '../state/api';
import { useAction } from '../state/use-action';
import { Button, Meter } from '../ui/controls';
import { sourceLabel, tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { ProblemNote } from '../ui/notes';
import { UNKNOWN } from './words';

function Figure({ title, value, children }: { title: string; value: string; children: ReactNode }): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <h4 className="secondary">{title}</h4>
      <strong>{value}</strong>
      {children}
    </section>
  );
}

function ListTools({ library: { untrusted } }: { library: LibraryView }): ReactNode {
  const [isWanted, setIsWanted] = useState(false);
  const { perform, isBusy, problem } = useAction();
  const list = useEffectEvent(() => void perform(() => api.listTools().finally(() => setIsWanted(false))));
  const mayStart = isWanted && untrusted.length === 0;
  useEffect(() => (mayStart ? list() : undefined), [mayStart]);
  return (
    <>
      <Button look="link" disabled={isBusy} onClick={() => setIsWanted(true)}>
        {isBusy ? t('Working…') : t('List the servers’ tools')}
      </Button>
      <ProblemNote problem={problem} />
      {isWanted && !mayStart && <TrustDialog servers={untrusted} beforeRun onClose={() => setIsWanted(false)} />}
    </>
  );
}

export function Overview({ library }: { library: LibraryView }): ReactNode {
  const { listing, tools, unlistedServers, runs, conversations, figures } = library;
  const inMain = tools.filter(({ inMainLoop, server }) => inMainLoop && server !== null);
  const definitions = inMain.reduce((total, { definitionTokens }) => total + (definitionTokens ?? 0), 0);
  const isUnlisted = unlistedServers.length > 0;
  return (
    <div className="library-overview">
      <Figure title={t('Skill listing')} value={t('{{amount}} tokens', { amount: tokens(listing.tokens) })}>
        <Meter accent share={listing.tokens / listing.budget} />
        <small className={listing.tokens > listing.budget ? 'worse' : undefined}>
          {listing.tokens > listing.budget
            ? t('Over its budget of {{budget}}', { budget: tokens(listing.budget) })
            : t('Within its budget of {{budget}}', { budget: tokens(listing.budget) })}
        </small>
      </Figure>
      <Figure title={t('MCP tools of the main loop')} value={isUnlisted ? UNKNOWN : String(inMain.length)}>
        {isUnlisted ? (
          <ListTools library={library} />
        ) : (
          <small>
            {t('Tokens of definitions: {{amount}}', {
              amount: inMain.some((tool) => tool.definitionTokens === null) ? UNKNOWN : tokens(definitions),
            })}
          </small>
        )}
      </Figure>
      <Figure title={t('Stored runs')} value={runs.toLocaleString('en')}>
        <small>
          {figures
            ? [figures.stale && t('Stale'), figures.title, sourceLabel(figures.source)].filter(Boolean).join(' · ')
            : t('Run the tasks to measure triggers.')}
        </small>
      </Figure>
      <Figure title={t('Imported conversations')} value={conversations.toLocaleString('en')}>
        <small>{conversations > 0 ? t('Real use, of the baseline.') : t('Import traffic to see real use.')}</small>
      </Figure>
    </div>
  );
}
