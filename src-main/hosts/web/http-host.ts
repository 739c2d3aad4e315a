import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { CALL_PATH, EVENT_PATH, type HostEvent, type Reply } from '../../api/bridge';
import { LoopfoldError, messageOf, toProblem, type Problem } from '../../core/problem';
import { readPageFile } from '../page/page-files';
import { hasToken, isOwnSite } from './admission';

const LOOPBACK = '127.0.0.1';
const LARGEST_CALL_BYTES = 64 * 2 ** 20;
const USE_THE_LINK = 'Open the link that `loopfold serve` printed. Each launch prints a new one.';

/** Each argument is boxed, since JSON would turn an undefined item of a list into null. */
const callSchema = z.object({ method: z.string(), args: z.array(z.object({ value: z.unknown().optional() })) });

interface HttpHostOptions {
  port: number;
  pageDir: string;
  answer: (method: string, args: unknown[]) => Promise<Reply>;
  /** What a page that has just connected must be told to catch up. */
  greeting: () => HostEvent[];
}

export interface HttpHost {
  /** The token is in the fragment, which a browser never sends or logs. */
  url: string;
  broadcast(event: HostEvent): void;
  close(): void;
}

function reply(response: ServerResponse, status: number, body: Reply): void {
  const text = JSON.stringify(body);
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' }).end(text);
}

function refuse(response: ServerResponse, status: number, problem: Problem): void {
  response.setHeader('connection', 'close');
  reply(response, status, { ok: false, problem });
}

function tell(response: ServerResponse, event: HostEvent): void {
  response.write(`${JSON.stringify(event)}\n`);
}

export async function startHttpHost({ port, pageDir, answer, greeting }: HttpHostOptions): Promise<HttpHost> {
  const token = randomBytes(32).toString('base64url');
  const listeners = new Set<ServerResponse>();

  async function answerCall(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!(Number(request.headers['content-length']) <= LARGEST_CALL_BYTES)) {
      const message = 'A request must state its size, which is at most 64 MiB.';
      return refuse(response, 413, { code: 'too-large', message, nextStep: 'Send less at once.' });
    }
    const { method, args } = callSchema.parse(await json(request));
    reply(
      response,
      200,
      await answer(
        method,
        args.map(({ value }) => value),
      ),
    );
  }

  function streamEvents(response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'application/x-ndjson', 'cache-control': 'no-store' });
    for (const event of greeting()) tell(response, event);
    listeners.add(response.on('close', () => listeners.delete(response)));
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isOwnSite(request.headers)) {
      const message = 'Loopfold answers only its own page, at a loopback address.';
      return refuse(response, 403, { code: 'foreign-site', message, nextStep: USE_THE_LINK });
    }
    const url = new URL(request.url ?? '/', `http://${LOOPBACK}`);
    if (url.pathname !== CALL_PATH && url.pathname !== EVENT_PATH) {
      const file = await readPageFile(pageDir, url);
      response.writeHead(file ? 200 : 404, file?.headers).end(file?.body);
    } else if (!hasToken(request.headers, token)) {
      const message = 'This page does not have the token of the running server.';
      refuse(response, 401, { code: 'no-token', message, nextStep: USE_THE_LINK });
    } else if (url.pathname === EVENT_PATH) streamEvents(response);
    else await answerCall(request, response);
  }

  const server = createServer((request, response) => {
    route(request, response).catch((error: unknown) => refuse(response, 400, toProblem(error)));
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: unknown) => {
    throw new LoopfoldError({
      code: 'port-unavailable',
      message: `Port ${port} cannot be used (${messageOf(error)}).`,
      nextStep: 'Choose another with --port, or any free one with --port 0.',
    });
  });

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#token=${token}`,
    broadcast: (event) => listeners.forEach((listener) => tell(listener, event)),
    close: () => server.close().closeAllConnections(),
  };
}
