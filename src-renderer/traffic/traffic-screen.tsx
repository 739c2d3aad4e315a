import './traffic.css';
import { FileUp, FolderUp } from 'lucide-react';
import type { DragEvent, ReactNode } from 'react';
import { bridge } from '../state/api';
import { useQuery } from '../state/use-query';
import { attempt } from '../state/view';
import { Button } from '../ui/controls';
import { t } from '../ui/i18n';
import { Empty, Pending } from '../ui/notes';
import { ChainList } from './chain-list';
import { ConversationFilters } from './conversation-filters';
import { ConversationList } from './conversation-list';
import { ConversationPage } from './conversation-page';
import { importFile, importFolder, importPaths, useIsImporting } from './import-actions';
import { ImportStatus } from './import-status';
import { TrafficOfferNote } from './offer-note';
import { PruneDialog } from './prune-dialog';
import { ReplayDialog } from './replay-dialog';
import { Totals } from './totals';
import { showTrafficDialog, useTraffic } from './traffic-view';

function ImportButtons(): ReactNode {
  const isImporting = useIsImporting();
  return (
    <>
      <Button icon={FileUp} disabled={isImporting} onClick={() => attempt(importFile)}>
        {t('Import a file…')}
      </Button>
      <Button icon={FolderUp} disabled={isImporting} onClick={() => attempt(importFolder)}>
        {t('Import a folder…')}
      </Button>
    </>
  );
}

function importDropped(event: DragEvent): void {
  const paths = Array.from(event.dataTransfer.files, (file) => bridge.pathOf(file)).filter(Boolean);
  if (paths.length === 0) return;
  event.preventDefault();
  void importPaths(paths);
}

function Overview(): ReactNode {
  const { data: traffic, problem } = useQuery('getTraffic', []);
  const isImporting = useIsImporting();
  if (!traffic) return <Pending problem={problem} />;
  return (
    <>
      <header className="bar">
        <h2>{t('Traffic')}</h2>
        <span className="secondary clip grow">
          {t('Real conversations, as evidence for suggestions and a source of tasks')}
        </span>
        <Button look="quiet" disabled={isImporting} onClick={() => showTrafficDialog('prune')}>
          {t('Prune…')}
        </Button>
        {traffic.conversations > 0 && <ImportButtons />}
      </header>
      <div className="page" onDragOver={(event) => event.preventDefault()} onDrop={importDropped}>
        <TrafficOfferNote canDecline={traffic.conversations > 0} />
        <ImportStatus />
        {traffic.conversations === 0 ? (
          <Empty
            title={t('No traffic yet')}
            text={t(
              'Import or drop Claude Code transcripts, stream-json, the migration kit’s traces.jsonl or OpenTelemetry spans as OTLP JSON. It needs no key.',
            )}
          >
            <ImportButtons />
          </Empty>
        ) : (
          <>
            <Totals traffic={traffic} />
            <div className="columns traffic-columns">
              <section className="card traffic-card" aria-label={t('Conversation list')}>
                <ConversationFilters traffic={traffic} />
                <ConversationList />
              </section>
              <ChainList chains={traffic.chains} />
            </div>
          </>
        )}
      </div>
    </>
  );
}

export function TrafficScreen(): ReactNode {
  const conversation = useTraffic((traffic) => traffic.conversation);
  const dialog = useTraffic((traffic) => traffic.dialog);
  const close = (): void => useTraffic.setState({ dialog: null });
  return (
    <>
      {conversation === null ? <Overview /> : <ConversationPage key={conversation} id={conversation} />}
      {dialog === 'cover' && <ReplayDialog onClose={close} />}
      {dialog === 'replay' && conversation !== null && <ReplayDialog conversations={[conversation]} onClose={close} />}
      {dialog === 'prune' && <PruneDialog onClose={close} />}
    </>
  );
}
