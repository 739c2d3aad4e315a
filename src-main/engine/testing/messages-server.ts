import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import { digest } from '../models/demo/draw';
import { textBlock, toMessage } from '../models/demo/message';
import { scriptedReply } from '../models/demo/scripted-model';
import { errorReply, jsonReply, messageReply, type WireReply } from '../models/demo/wire';
import { findRequestFault } from './request-rules';
import { ThinkingLedger } from './thinking-ledger';

type Request = Anthropic.MessageCreateParams;
type Blocks = (Anthropic.ContentBlock | Anthropic.ContentBlockParam)[];

export type Reply =
  | string
  | Blocks
  | (Partial<Omit<Anthropic.Message, 'content' | 'usage'>> & { content?: Blocks; usage?: Partial<Anthropic.Usage> });

export interface MessagesServerOptions {
  /** `timesSeen` is how many identical requests were answered before this one. The default is the scripted model. */
  reply?: (request: Request, timesSeen: number) => Reply | Promise<Reply>;
  /** The only key accepted. Without it, any key is. */
  key?: string;
  /** What `GET /v1/models` lists, two to a page. Without them there is no such path. */
  models?: { id: string }[];
  delayMs?: number;
  /** Another loopback address to listen on. */
  host?: string;
  /** Sees each valid request first. Returning true means that it has taken over the response. */
  intercept?: (request: Request, response: ServerResponse) => boolean | undefined | Promise<boolean | undefined>;
}

export interface MessagesServer {
  url: string;
  /** The valid requests, in order of arrival. */
  requests: Request[];
  readonly peakInFlight: number;
  close: () => Promise<void>;
}

function complete(request: Request, reply: Reply): Anthropic.Message {
  if (typeof reply === 'string') return toMessage(request, [textBlock(reply)]);
  const { content = [], usage, ...rest } = Array.isArray(reply) ? { content: reply, usage: {} } : reply;
  const message = toMessage(request, content as Anthropic.ContentBlock[]);
  return { ...message, ...rest, usage: { ...message.usage, ...usage } };
}

function refuseHead({ method, url = '', headers }: IncomingMessage, key?: string): WireReply | undefined {
  const given = headers['x-api-key'] ?? /^Bearer (.+)/.exec(headers.authorization ?? '')?.[1];
  if (!given || given !== (key ?? given)) return errorReply(401, 'authentication_error', 'invalid API key');
  if (!headers['anthropic-version'])
    return errorReply(400, 'invalid_request_error', 'anthropic-version: header is required');
  if (method !== 'POST' || url.split('?')[0] !== '/v1/messages') return errorReply(404, 'not_found_error', 'Not found');
}

function pageOf(models: { id: string }[], after: string | null): WireReply {
  const start = models.findIndex(({ id }) => id === after) + 1;
  const data = models.slice(start, start + 2);
  return jsonReply(200, { data, has_more: start + 2 < models.length, first_id: data[0]?.id, last_id: data.at(-1)?.id });
}

/** A Messages API on loopback that rejects what the real one would. */
export async function startMessagesServer(options: MessagesServerOptions = {}): Promise<MessagesServer> {
  const { reply = scriptedReply, key, delayMs, intercept, host = '127.0.0.1' } = options;
  const requests: Request[] = [];
  const seen = new Map<string, number>();
  const thinking = new ThinkingLedger();
  let hasPaused = false;
  let inFlight = 0;
  let peakInFlight = 0;

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<WireReply | undefined> {
    const request = (await json(incoming).catch(() => undefined)) as Request;
    const { pathname, searchParams } = new URL(incoming.url ?? '', 'http://mock');
    if (options.models && pathname === '/v1/models') return pageOf(options.models, searchParams.get('after_id'));
    const refusal = refuseHead(incoming, key);
    if (refusal) return refusal;
    const fault = findRequestFault(request, hasPaused) ?? thinking.findFault(request);
    if (fault) return errorReply(400, 'invalid_request_error', fault);
    requests.push(request);
    if (await intercept?.(request, response)) return undefined;

    const identity = digest(request);
    const timesSeen = seen.get(identity) ?? 0;
    seen.set(identity, timesSeen + 1);
    const message = complete(request, await reply(request, timesSeen));
    hasPaused ||= message.stop_reason === 'pause_turn';
    thinking.record(request, message);
    if (delayMs) await sleep(delayMs);
    return messageReply(message, request.stream);
  }

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    peakInFlight = Math.max(peakInFlight, ++inFlight);
    response.once('close', () => inFlight--);
    const wire = await answer(incoming, response).catch((error: unknown) =>
      errorReply(500, 'api_error', String(error)),
    );
    if (wire) response.writeHead(wire.status, wire.headers).end(wire.body);
  }

  const server = createServer((incoming, response) => void handle(incoming, response));
  await once(server.listen(0, host), 'listening');

  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    requests,
    get peakInFlight() {
      return peakInFlight;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
