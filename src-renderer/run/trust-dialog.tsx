import { useState, type ReactNode } from 'react';
import type { ServerTrust } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { refresh } from '../state/workspace';
import { Choice, Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { splitList } from '../ui/format';
import { t } from '../ui/i18n';
import { ProblemNote } from '../ui/notes';

type Marks = Partial<Pick<ServerTrust, 'trusted' | 'disposable' | 'readOnlyTools'>>;

interface TrustProps {
  servers: ServerTrust[];
  beforeRun?: boolean;
  onClose?: () => void;
  children?: ReactNode;
}

function MarkFields({ entry, mark }: { entry: ServerTrust; mark: (change: Marks) => void }): ReactNode {
  const { kind = 'server', disposable: isDisposable } = entry;
  if (kind === 'program')
    return (
      <Choice
        label={t('This is a test set-up')}
        hint={t('Loopfold cannot intercept this program’s writes. Nothing that it can reach may be real.')}
        checked={isDisposable}
        onChange={(disposable) => mark({ disposable })}
      />
    );
  if (kind !== 'server') return null;
  return (
    <>
      <Choice
        label={t('Disposable test server')}
        hint={t('Writes reach it for real. Otherwise they are recorded and answered from fixtures.')}
        checked={isDisposable}
        onChange={(disposable) => mark({ disposable })}
      />
      <Field label={t('Read-only tools')}>
        <input
          placeholder={t('Besides those it declares. Separate names with commas.')}
          defaultValue={entry.readOnlyTools.join(', ')}
          onChange={(event) => mark({ readOnlyTools: splitList(event.target.value) })}
        />
      </Field>
    </>
  );
}

export function TrustDialog({ servers, beforeRun, onClose, children }: TrustProps): ReactNode {
  const [marks, setMarks] = useState<Record<string, Marks>>({});
  const marked = servers.map((server) => ({
    ...server,
    trusted: beforeRun ?? server.trusted,
    ...marks[server.fingerprint],
  }));
  const mark = ({ fingerprint }: ServerTrust, change: Marks): void =>
    setMarks({ ...marks, [fingerprint]: { ...marks[fingerprint], ...change } });

  async function save(): Promise<void> {
    await api.trustServers(
      marked.map(({ fingerprint, trusted, disposable, readOnlyTools }) => ({
        fingerprint,
        trusted,
        disposable,
        readOnlyTools,
      })),
    );
    await refresh();
  }

  return (
    <Dialog
      title={beforeRun ? t('Trust these commands?') : t('Servers and commands')}
      description={t(
        'A run starts these on your computer, with your permissions. You are asked again whenever one changes.',
      )}
      submit={{
        label: beforeRun ? t('Trust and continue') : t('Save'),
        action: save,
        staysOpen: beforeRun,
        disabled: marked.some(({ kind, trusted, disposable }) => kind === 'program' && trusted && !disposable),
      }}
      onClose={onClose}
    >
      {servers.length === 0 && <p className="muted">{t('This project has no MCP servers or commands.')}</p>}
      {marked.map((server) => (
        <fieldset key={server.fingerprint} className="card padded stack" aria-label={server.name}>
          <div className="row">
            <strong>{server.name}</strong>
            <small className="push clip">{server.file}</small>
          </div>
          <pre className="note tone-plain">{[...server.environment, server.command].join('\n')}</pre>
          {!beforeRun && (
            <Choice label={t('Trusted')} checked={server.trusted} onChange={(trusted) => mark(server, { trusted })} />
          )}
          <MarkFields entry={server} mark={(change) => mark(server, change)} />
        </fieldset>
      ))}
      {children}
    </Dialog>
  );
}

export function ServersDialog(): ReactNode {
  const { data: servers, problem } = useQuery('listServers', []);
  if (problem)
    return (
      <Dialog title={t('Servers and commands')} description={t('They could not be listed.')}>
        <ProblemNote problem={problem} />
      </Dialog>
    );
  return servers && <TrustDialog servers={servers} />;
}
