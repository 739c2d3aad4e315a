import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ServerTrust } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { LoopfoldError } from '../../core/problem';
import type { McpServer } from '../../core/project/types';
import { listNames } from '../../core/text';
import type { Workspace } from '../workspace/workspace';
import { describeServer, fingerprintOf, launchEntry, serversInUse } from './launch';
import type { ListedTool, McpConnection } from './mcp-connection';
import { serverFolder } from './server-folder';

export interface StartedServer {
  server: McpServer;
  connection: McpConnection;
  tools: ListedTool[];
}

/** Each distinct server of these variants, with what the user has said of it. */
export function trustOf(workspace: Workspace, variants: readonly Variant[]): ServerTrust[] {
  const { trusted } = workspace.record.read();
  const servers = new Map(
    variants.flatMap(({ project }) => serversInUse(project)).map((server) => [fingerprintOf(server), server]),
  );
  return [...servers].map(([fingerprint, server]) => describeServer(server, trusted[fingerprint]));
}

export function requireTrust(workspace: Workspace, variants: readonly Variant[]): void {
  const untrusted = trustOf(workspace, variants).filter(({ trusted }) => !trusted);
  if (untrusted.length === 0) return;
  throw new LoopfoldError({
    code: 'untrusted',
    message: `This would start MCP servers that you have not trusted: ${listNames(untrusted.map(({ command }) => command))}.`,
    file: untrusted[0]?.file,
    nextStep: 'Read those commands. If you trust them, say so in the window or pass --trust.',
  });
}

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
    requireTrust(this.workspace, [variant]);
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
