import type { HostEvent, ServedApi } from '../../api/bridge';
import { createEngine } from '../../engine/engine';
import { answerFrom, eventsTo } from '../page/page-calls';
import { startHttpHost, type HttpHost } from './http-host';
import { listFolder } from './list-folder';

const SWITCHES_PROJECT = new Set(['openProject', 'openSample', 'closeProject']);

interface ServeOptions {
  dir?: string;
  port: number;
  pageDir: string;
  resourcesDir: string;
  env: NodeJS.ProcessEnv;
}

/** One engine behind the built page. Every tab shows the same project. */
export async function serve({
  dir,
  port,
  pageDir,
  resourcesDir,
  env,
}: ServeOptions): Promise<{ url: string; close(): Promise<void> }> {
  let host: HttpHost | undefined;
  /** The last word on each kind of long work, for a tab that was reloaded in the middle of it. */
  const latest = new Map<string, HostEvent>([['changed', { kind: 'changed' }]]);

  function send(event: HostEvent): void {
    latest.set(event.kind === 'activity' ? `activity ${event.topic}` : event.kind, event);
    host?.broadcast(event);
  }

  const { close, unlockKey: _, ...engine } = createEngine({ events: eventsTo(send), resourcesDir, env, watch: true });
  const answer = answerFrom({ ...engine, ...({ listFolder } satisfies ServedApi) });
  try {
    if (dir !== undefined) await engine.loadProject(dir);
    host = await startHttpHost({
      port,
      pageDir,
      greeting: () => [...latest.values()],
      answer: (method, args) =>
        answer(method, args).finally(() => SWITCHES_PROJECT.has(method) && send({ kind: 'changed' })),
    });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    url: host.url,
    async close() {
      host.close();
      await close();
    },
  };
}
