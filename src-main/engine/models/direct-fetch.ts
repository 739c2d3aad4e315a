import { Agent as HttpAgent, type IncomingMessage, request } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { json, text } from 'node:stream/consumers';

/** Idle sockets are given up before the five seconds after which many servers close them. */
const POOL = { keepAlive: true, timeout: 4000, maxFreeSockets: 1024 };
const STALE_WITHIN_MS = 1000;
const AGENTS: Record<string, HttpAgent> = { 'http:': new HttpAgent(POOL), 'https:': new HttpsAgent(POOL) };

function responseOf(incoming: IncomingMessage): Response {
  const status = incoming.statusCode ?? 0;
  const headers = new Headers(Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]));
  const readers = { text: () => text(incoming), json: () => json(incoming) };
  return { status, ok: status >= 200 && status < 300, headers, body: incoming, ...readers } as unknown as Response;
}

/**
 * As much of `fetch` as the SDK uses. The real one and its web streams add over a third to the CPU time of a short run.
 * It follows no redirect, so the key goes only to the endpoint.
 */
export const directFetch: typeof fetch = (address, { method, headers, body, signal } = {}) =>
  new Promise((resolve, reject) => {
    const url = new URL(address as string);
    const options = { method, agent: AGENTS[url.protocol], headers: Object.fromEntries(headers as Headers) };
    signal?.throwIfAborted();
    const sentAt = performance.now();
    let isAnswered = false;
    const outgoing = request(url, options, (incoming) => {
      isAnswered = true;
      resolve(responseOf(incoming));
    });
    outgoing.on('error', (error: NodeJS.ErrnoException) => {
      // The server had closed the socket before the request reached it, as llama.cpp does after every stream.
      const wasStale =
        outgoing.reusedSocket &&
        /ECONNRESET|EPIPE/.test(error.code ?? '') &&
        performance.now() - sentAt < STALE_WITHIN_MS;
      if (wasStale && !isAnswered) resolve(directFetch(address, { method, headers, body, signal }));
      else reject(error);
    });
    const abort = (): void => void outgoing.destroy(signal?.reason as Error);
    signal?.addEventListener('abort', abort);
    outgoing.on('close', () => signal?.removeEventListener('abort', abort)).end(body ?? undefined);
  });
