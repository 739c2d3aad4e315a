import { useState, type ReactNode } from 'react';
import type { ServerTrust } from '../../src-main/api/contract';
import { api } from '../state/api';
import { useQuery } from '../state/use-query';
import { refresh } from '../state/workspace';
import { Choice, Field } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { splitList } from '../ui/format';
import { ProblemNote } from '../ui/notes';

type Marks = Partial<Pick<ServerTrust, 'trusted' | 'disposable' | 'readOnlyTools'>>;

export function TrustDialog({ servers, beforeRun }: { servers: ServerTrust[]; beforeRun?: boolean }): ReactNode {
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
      title={beforeRun ? 'Trust these commands?' : 'MCP servers'}
      description="A run starts these on your computer, with your permissions. You are asked again whenever one changes."
      submit={{ label: beforeRun ? 'Trust and continue' : 'Save', action: save, staysOpen: beforeRun }}
    >
      {servers.length === 0 && <p className="muted">This project has no MCP servers.</p>}
      {marked.map((server) => (
        <fieldset key={server.fingerprint} className="card padded stack" aria-label={server.name}>
          <div className="row">
            <strong>{server.name}</strong>
            <small className="push clip">{server.file}</small>
          </div>
          <pre className="note tone-plain">{[...server.environment, server.command].join('\n')}</pre>
          {!beforeRun && (
            <Choice label="Trusted" checked={server.trusted} onChange={(trusted) => mark(server, { trusted })} />
          )}
          <Choice
            label="Disposable test server"
            hint="Writes reach it for real. Otherwise they are recorded and answered from fixtures."
            checked={server.disposable}
            onChange={(disposable) => mark(server, { disposable })}
          />
          <Field label="Read-only tools">
            <input
              placeholder="Besides those it declares. Separate names with commas."
              defaultValue={server.readOnlyTools.join(', ')}
              onChange={(event) => mark(server, { readOnlyTools: splitList(event.target.value) })}
            />
          </Field>
        </fieldset>
      ))}
    </Dialog>
  );
}

export function ServersDialog(): ReactNode {
  const { data: servers, problem } = useQuery('listServers', []);
  if (problem)
    return (
      <Dialog title="MCP servers" description="They could not be listed.">
        <ProblemNote problem={problem} />
      </Dialog>
    );
  return servers && <TrustDialog servers={servers} />;
}
