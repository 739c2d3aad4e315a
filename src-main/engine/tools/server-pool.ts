import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Variant } from '../../core/changes/plan';
import type { McpServer } from '../../core/project/types';
import type { Workspace } from '../workspace/workspace';
import { fingerprintOf, launchEntry, serversInUse } from './launch';
import type { ListedTool, McpConnection } from './mcp-connection';
import { serverFolder } from './server-folder';
import { refuseUntrusted, trustOf } from './trust';

export interface StartedServer {
  server: McpServer;
  connection: McpConnection;
  tools: ListedTool[];
}

export { requireTrust, trustOf } from './trust';

/** The servers and scratch files of one piece of work. Closing it ends them all. */
export class ServerPool {
  private readonly workspace: Workspace;
  private readonly signal: AbortSignal;
  private readonly connections = new Map<string, { connection: McpConnection; tools: Promise<ListedTool[]> }>();
  private scratchFolder: string | undefined;

  constructor(workspace: Workspace, signal: AbortSignal) {
    this.workspace = workspace;
    this.signal = signal;
  }

  scratch(): string {
    this.scratchFolder ??= mkdtempSync(join(tmpdir(), 'loopfold-'));
    return this.scratchFolder;
  }

  /** Variants whose servers are the same share them. */
  async start(variant: Variant): Promise<StartedServer[]> {
    const { dir, baseline, user } = this.workspace;
    refuseUntrusted(trustOf(this.workspace, [variant], { tasks: [] }).filter(({ kind }) => kind === 'server'));
    const servers = serversInUse(variant.project);
    if (servers.length === 0) return [];
    const { McpConnection: Connection } = await import('./mcp-connection');
    const folder = serverFolder(dir, baseline.project.tree, variant.project.tree, () => this.scratch());
    const starting = servers.map(async (server) => {
      const key = `${fingerprintOf(server)} ${folder}`;
      let known = this.connections.get(key);
      if (!known) {
        const connection = new Connection(
          server,
          launchEntry(server, folder, user.env, user.apiKey()),
          folder,
          this.signal,
        );
        this.connections.set(key, (known = { connection, tools: connection.listTools() }));
      }
      return { server, connection: known.connection, tools: await known.tools };
    });
    return Promise.all(starting);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.connections.values()].map(({ connection }) => connection.close()));
    if (this.scratchFolder) rmSync(this.scratchFolder, { recursive: true, force: true });
  }
}
