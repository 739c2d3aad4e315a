import { CALL_PATH, EVENT_PATH, type Bridge, type HostEvent, type Reply } from '../../src-main/api/bridge';
import { t } from '../ui/i18n';

const RECONNECT_MS = 1000;

/** The token moves out of the address, so that it is not bookmarked or shown, and stays for a reload. */
function takeToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given) sessionStorage.setItem('token', given);
  history.replaceState(null, '', location.pathname);
  return sessionStorage.getItem('token') ?? '';
}

async function* linesOf(response: Response): AsyncGenerator<string> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split('\n');
    unfinished = lines.pop()!;
    yield* lines;
  }
}

/** The bridge of a browser tab, to `loopfold serve`. */
export function createHttpBridge(onConnection: (isConnected: boolean) => void): Bridge {
  const headers = { authorization: `Bearer ${encodeURIComponent(takeToken())}` };
  // A new link pasted into this tab differs only in its fragment, which loads nothing by itself.
  window.addEventListener('hashchange', () => location.reload());

  async function follow(listener: (event: HostEvent) => void): Promise<void> {
    const response = await fetch(EVENT_PATH, { headers });
    if (!response.ok) return;
    onConnection(true);
    for await (const line of linesOf(response)) listener(JSON.parse(line) as HostEvent);
  }

  function listen(listener: (event: HostEvent) => void): void {
    const retry = (): void => {
      onConnection(false);
      setTimeout(() => listen(listener), RECONNECT_MS);
    };
    follow(listener).then(retry, retry);
  }

  return {
    listen,
    pathOf: () => '',
    async call(method, args) {
      const body = JSON.stringify({ method, args: args.map((value) => ({ value })) });
      try {
        return await (await fetch(CALL_PATH, { method: 'POST', headers, body })).text();
      } catch {
        const nextStep = t('Check that `loopfold serve` and your tunnel are running, then open its link again.');
        const problem = { code: 'unreachable', message: t('The server cannot be reached.'), nextStep };
        return JSON.stringify({ ok: false, problem } satisfies Reply);
      }
    },
  };
}
