import type Anthropic from '@anthropic-ai/sdk';
import { APIError } from '@anthropic-ai/sdk';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { z } from 'zod';
import { messageOf } from '../../../core/problem';
import { errorReply, jsonReply, sseText, type WireReply } from '../../models/demo/wire';
import { type Endpoint, withoutKey } from '../../models/endpoint';
import type { StreamedReply } from '../../models/streamed-reply';

/** The API's own limit. */
const LARGEST_REQUEST = 32 * 1024 * 1024;
/** Others, such as the program's credentials, stop here. */
const FORWARDED_HEADERS = ['anthropic-version', 'anthropic-beta'];
/** Calls that cost nothing. Batches and the rest would escape the cap. */
const FREE_CALL = /^(POST \/v1\/messages\/count_tokens|GET \/v1\/models(\/[\w.:-]+)?)$/;
/** For a client that cannot do without. The trace says unknown. */
const UNCOUNTED = { input_tokens: 0, output_tokens: 0 };

const blocks = z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]);
/** Only what the cap and the trace rely on. The endpoint judges the rest. */
const requestSchema = z.looseObject({
  model: z.string().min(1),
  max_tokens: z.int().min(0),
  system: blocks.nullish(),
  tools: z.array(z.looseObject({})).nullish(),
  messages: z.array(z.looseObject({ role: z.string(), content: blocks })),
});

export interface ProxiedCall {
  params: Anthropic.MessageCreateParams;
  /** As the program sent them. */
  headers: IncomingHttpHeaders;
  options: Pick<Anthropic.RequestOptions, 'headers' | 'query'>;
}

export interface ModelProxy {
  /** The variables that send a program's model calls here. The key in them opens only this proxy, for one run. */
  env: { ANTHROPIC_BASE_URL: string; ANTHROPIC_API_KEY: string };
  close: () => void;
}

async function bodyOf(incoming: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    if ((size += chunk.length) <= LARGEST_REQUEST) chunks.push(chunk);
  }
  if (size > LARGEST_REQUEST) throw new Error('The request is larger than 32 MB.');
  return size === 0 ? undefined : JSON.parse(Buffer.concat(chunks).toString());
}

/** The reply is passed on only once it is whole, so that a cut stream can be retried unseen. */
function wireOf({ events, message }: StreamedReply, isStreamed: boolean | undefined): WireReply {
  if (!isStreamed) return jsonReply(200, { ...message, usage: { ...UNCOUNTED, ...(message.usage as object) } });
  const counted = events.map((event) => {
    if (event.type === 'message_delta') return { ...event, usage: event.usage ?? UNCOUNTED };
    if (event.type !== 'message_start') return event;
    return { ...event, message: { ...event.message, usage: event.message.usage ?? UNCOUNTED } };
  });
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body: counted.map(sseText).join('') };
}

function refusalOf(error: unknown): WireReply {
  const cause = error instanceof APIError ? error : (error as Error).cause;
  const { status, error: body } = cause instanceof APIError ? (cause as APIError) : ({} as Partial<APIError>);
  const reply =
    status && body ? jsonReply(status, body) : errorReply(status ?? 400, 'invalid_request_error', messageOf(error));
  // Whatever retrying could cure has been retried.
  return { ...reply, headers: { ...reply.headers, 'x-should-retry': 'false' } };
}

/** A Messages endpoint on loopback for one run. The real key stays on this side of it. */
export async function startModelProxy(
  endpoint: Endpoint,
  sdk: Anthropic,
  callModel: (call: ProxiedCall) => Promise<StreamedReply>,
): Promise<ModelProxy> {
  const token = `loopfold-run-${randomBytes(24).toString('hex')}`;

  async function answer(incoming: IncomingMessage): Promise<WireReply> {
    const { method, headers } = incoming;
    if (headers['x-api-key'] !== token && headers.authorization !== `Bearer ${token}`)
      return errorReply(401, 'authentication_error', 'Use the ANTHROPIC_API_KEY that Loopfold gave this run.');
    const { pathname, searchParams } = new URL(incoming.url ?? '', 'http://proxy');
    const options = {
      headers: Object.fromEntries(FORWARDED_HEADERS.flatMap((name) => (headers[name] ? [[name, headers[name]]] : []))),
      query: Object.fromEntries(searchParams),
    };
    const body = await bodyOf(incoming);
    if (method === 'POST' && pathname === '/v1/messages') {
      const issue = requestSchema.safeParse(body).error?.issues[0];
      if (issue) throw new Error(`${issue.path.join('.') || 'body'}: ${issue.message}`);
      const params = body as Anthropic.MessageCreateParams;
      return wireOf(await callModel({ params, headers, options }), params.stream);
    }
    if (endpoint.demo || !FREE_CALL.test(`${method} ${pathname}`))
      return errorReply(404, 'not_found_error', `Loopfold does not pass on ${method} ${pathname}.`);
    return jsonReply(200, await sdk[method === 'GET' ? 'get' : 'post'](pathname, { ...options, body }));
  }

  const server = createServer((incoming, response) => {
    void answer(incoming)
      .catch(refusalOf)
      .then(({ status, headers, body }) => response.writeHead(status, headers).end(withoutKey(body, endpoint)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    env: { ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`, ANTHROPIC_API_KEY: token },
    close: () => server.close().closeAllConnections(),
  };
}
