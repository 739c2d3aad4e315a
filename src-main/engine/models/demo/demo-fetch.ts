import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import { draw } from './draw';
import { scriptedReply } from './scripted-model';
import { errorReply, messageReply, type WireReply } from './wire';

const FIRST_TOKEN_MS = 60;
const MS_PER_OUTPUT_TOKEN = 0.2;
const JITTER = 0.2;

async function answer(request: Request, seed: number, signal?: AbortSignal): Promise<WireReply> {
  if (request.method !== 'POST' || !new URL(request.url).pathname.endsWith('/v1/messages')) {
    return errorReply(404, 'not_found_error', 'The scripted demo model answers only POST /v1/messages.');
  }
  const params = (await request.json()) as Anthropic.MessageCreateParams;
  const message = scriptedReply(params, seed);
  // The wait is real, so latency is measured as for any model, and fewer calls do take less time.
  const typicalMs = FIRST_TOKEN_MS + MS_PER_OUTPUT_TOKEN * message.usage.output_tokens;
  await sleep(typicalMs * (1 + JITTER * (2 * draw(seed, message.id) - 1)), undefined, { signal });
  return messageReply(message, params.stream);
}

/** A `fetch` for the SDK that answers from the scripted demo model and never touches the network. */
export function demoFetch(seed: number): typeof fetch {
  return async (input, init) => {
    const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    const { body, ...head } = await answer(new Request(input, init), seed, signal);
    return new Response(body, head);
  };
}
