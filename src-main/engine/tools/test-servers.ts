import { randomUUID } from 'node:crypto';
import type { Variant } from '../../core/changes/plan';
import { settleAll } from '../../core/loop/context';
import type { LoopSettings } from '../../core/loop/settings';
import { LoopfoldError } from '../../core/problem';
import type { McpServer } from '../../core/project/types';
import { oneLine, shorten } from '../../core/text';
import { SETTINGS_PATH } from '../workspace/project-settings';
import type { McpConnection } from './mcp-connection';
import type { ServerPool } from './server-pool';

export interface TestServers {
  variant: Variant;
  servers: readonly McpServer[];
  /** By server name. */
  resetTools: LoopSettings['resetTools'];
  /** Gives the run's own copy of the project. */
  folder: () => string;
}

/** A remote server cannot be started afresh, so one run's writes would decide another's result. */
export function requireIsolation(servers: readonly McpServer[], resetTools: TestServers['resetTools']): void {
  const open = servers.find(({ name, entry }) => entry.url && !Object.hasOwn(resetTools, name));
  if (open)
    throw new LoopfoldError({
      code: 'shared-test-server',
      message: `The test server "${open.name}" is remote, so runs could see each other's writes.`,
      file: SETTINGS_PATH,
      nextStep: `Name the tool that resets it, as "resetTools": {"${open.name}": "reset"}. Give null instead if it keeps state by session or by the Loopfold-Run header.`,
    });
}

/**
 * Gives one run test servers that no other run has touched: a local one is a new process in the run's own copy, and a
 * remote one a new session. Where a reset tool is named, runs also take turns. Adds what ends them to `cleanUps`.
 */
export async function openTestServers(
  pool: ServerPool,
  { variant, servers, resetTools, folder }: TestServers,
  cleanUps: (() => unknown)[],
): Promise<Map<McpServer, McpConnection>> {
  if (servers.some(({ name }) => typeof resetTools[name] === 'string'))
    await new Promise<void>((begin) => {
      void pool.oneRunAtATime(() => new Promise<void>((end) => begin(void cleanUps.push(end))));
    });
  const headers = { 'Loopfold-Run': randomUUID() };
  const opening = servers.map(async (server) => {
    const { connection } = await pool.launch(variant, server, folder(), headers);
    cleanUps.push(() => pool.release(connection));
    const tool = resetTools[server.name];
    const reset = typeof tool === 'string' ? await connection.call(tool, {}) : null;
    if (reset?.isError)
      throw new LoopfoldError({
        code: 'reset-failed',
        message: `The test server "${server.name}" was not reset by ${tool}: ${shorten(oneLine(reset.text), 300)}`,
        file: SETTINGS_PATH,
        nextStep: 'In resetTools, name a tool of that server that takes no arguments.',
      });
    return [server, connection] as const;
  });
  return new Map(await settleAll(opening));
}
