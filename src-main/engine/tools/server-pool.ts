import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Variant } from '../../core/changes/plan';
import type { McpServer } from '../../core/project/types';
import type { Workspace } from '../workspace/workspace';
import { removeIfKilled } from './child-processes';
import { fingerprintOf, launchEntry, serversInUse } from './launch';
import type { ListedTool, McpConnection } from './mcp-connection';
import { redactorOf } from './redaction';
import { removeFolder, serverFolder } from './server-folder';
import { refuseUntrusted, trustOf } from './trust';

export interface StartedServer {
  server: McpServer;
  connection: McpConnection;
  tools: ListedTool[];
}

/** The servers and scratch files of one piece of work. Closing it ends them all. */
export class ServerPool {
  readonly signal: AbortSignal;
  /** What the user should know of the servers, such as a tool that had to be left out. */
  readonly warnings = new Set<string>();
  /** Runs take turns on a test server that is reset between them. */
  readonly oneRunAtATime = pLimit(1);
  private readonly workspace: Workspace;
  private readonly shared = new Map<string, Promise<Omit<StartedServer, 'server'>>>();
  private readonly connections = new Set<McpConnection>();
  private scratchFolder: { path: string; unwatch: () => void } | undefined;

  constructor(workspace: Workspace, signal: AbortSignal) {
    this.workspace = workspace;
    this.signal = signal;
  }

  scratch(): string {
    if (!this.scratchFolder) {
      const path = realpathSync(mkdtempSync(join(tmpdir(), 'loopfold-')));
      this.scratchFolder = { path, unwatch: removeIfKilled(path) };
    }
    return this.scratchFolder.path;
  }

  /** Variants whose servers are the same share them. */
  async start(variant: Variant): Promise<StartedServer[]> {
    const { dir, baseline } = this.workspace;
    const servers = serversInUse(variant.project);
    if (servers.length === 0) return [];
    refuseUntrusted(trustOf(this.workspace, [variant], { tasks: [] }).filter(({ kind }) => kind === 'server'));
    const folder = serverFolder(dir, baseline.project.tree, variant.project.tree, () => this.scratch());
    const starting = servers.map(async (server) => {
      const key = `${fingerprintOf(server)} ${folder}`;
      const started = this.shared.get(key) ?? this.launch(variant, server, folder);
      this.shared.set(key, started);
      return { ...(await started), server };
    });
    return Promise.all(starting);
  }

  /** A process or session that nobody shares, for a server that `start` has let through. */
  async launch(
    variant: Variant,
    server: McpServer,
    folder: string,
    headers?: Record<string, string>,
  ): Promise<StartedServer> {
    const { user } = this.workspace;
    const { McpConnection: Connection } = await import('./mcp-connection');
    const entry = launchEntry(server, folder, user.env, user.apiKey());
    const connection = new Connection({
      server,
      entry: { ...entry, headers: { ...entry.headers, ...headers } },
      folder,
      signal: this.signal,
      redact: redactorOf(user, variant),
    });
    this.connections.add(connection);
    const tools = await connection.listTools();
    for (const { name, leftOut } of tools)
      if (leftOut) this.warnings.add(`The tool ${name} of the MCP server "${server.name}" is left out: ${leftOut}.`);
    return { server, connection, tools };
  }

  async release(connection: McpConnection): Promise<void> {
    await connection.close();
    this.connections.delete(connection);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.connections].map((connection) => connection.close()));
    if (this.scratchFolder) removeFolder(this.scratchFolder.path);
    this.scratchFolder?.unwatch();
    this.scratchFolder = undefined;
  }
}
