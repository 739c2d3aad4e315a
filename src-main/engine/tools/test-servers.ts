import { randomUUID } from 'node:crypto';
import type { Variant } from '../../core/changes/plan';
import { settleAll } from '../../core/loop/context';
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
  resetTools: Record<string, string>;
  /** Gives the run's own copy of the project. */
  folder: () => string;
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
  if (servers.some(({ name }) => Object.hasOwn(resetTools, name)))
    await new Promise<void>((begin) => {
      void pool.oneRunAtATime(() => new Promise<void>((end) => begin(void cleanUps.push(end))));
    });
  const headers = { 'Loopfold-Run': randomUUID() };
  const opening = servers.map(async (server) => {
    const { connection } = await pool.launch(variant, server, folder(), headers);
    cleanUps.push(() => pool.release(connection));
    const tool = Object.hasOwn(resetTools, server.name) ? resetTools[server.name] : undefined;
    const reset = tool === undefined ? null : await connection.call(tool, {});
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
