import { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk';
import { LoopfoldError, messageOf } from '../../core/problem';
import { shorten } from '../../core/text';
import { type Endpoint, withoutKey } from './endpoint';

/** An API error that retrying did not cure. It ends one run, which counts as neither pass nor failure. */
export class CallFailed extends Error {}

export class PromptTooLong extends CallFailed {}

export type Remedy = { kind: 'retry'; waitMs: number; isRateLimit: boolean } | { kind: 'give-up'; error: Error };

export const ENDED_EARLY = 'the stream ended before the message did';

const ATTEMPTS = { rateLimit: 10, other: 4, stalled: 3 };
const LONGEST_BACKOFF_MS = 8000;
const LONGEST_WAIT_MS = 5 * 60_000;
const KEY_ADVICE =
  'Check ANTHROPIC_API_KEY, or the key in the window’s Settings, and that it belongs to this endpoint.';

function retryAfterMs(headers: Headers | undefined): number | null {
  const [milliseconds, seconds] = [headers?.get('retry-after-ms'), headers?.get('retry-after')];
  const wait = milliseconds ? Number(milliseconds) : seconds ? Number(seconds) * 1000 : NaN;
  return Number.isNaN(wait) ? (seconds && Math.max(0, Date.parse(seconds) - Date.now())) || null : wait;
}

function rootCause(error: unknown): string {
  return error instanceof Error && error.cause
    ? rootCause(error.cause)
    : messageOf(error) || String((error as { code?: string }).code);
}

export function isStall(error: unknown): boolean {
  return error instanceof APIConnectionTimeoutError;
}

/** Whether the endpoint may have worked on a request that got no answer. One that it refused, or never saw, is free. */
export function mayBeBilled(error: unknown): boolean {
  if (isStall(error) || !(error instanceof APIError)) return true;
  if (error instanceof APIConnectionError)
    return /aborted|other side closed|ECONNRESET|socket hang up/.test(rootCause(error));
  return error.headers === undefined;
}

/** Decides what to do about a failed call. An error that every other call would meet too stops everything. */
export function remedyFor(
  error: unknown,
  attempt: number,
  call: { endpoint: Endpoint; model: string; hasWorked: boolean; stallsInARow: number },
): Remedy {
  const { status, headers, apiMessage, type, errorCode } =
    error instanceof APIError ? (error as APIError) : ({} as Partial<APIError>);
  const said = shorten(
    withoutKey(apiMessage ?? rootCause(error).replace(/^aborted$/, ENDED_EARLY), call.endpoint),
    300,
  ).replace(/\.$/, '');
  const { host } = URL.canParse(call.endpoint.url) ? new URL(call.endpoint.url) : { host: call.endpoint.url };
  const stop = (code: string, cause: string, nextStep: string): Remedy => ({
    kind: 'give-up',
    error: new LoopfoldError({ code, message: `${cause} (${status ? `${status}: ` : ''}${said}).`, nextStep }),
  });
  const asked = retryAfterMs(headers);

  if (isStall(error) && call.stallsInARow >= ATTEMPTS.stalled)
    return stop(
      'stalled',
      `${host} stayed silent for ${call.endpoint.stallMs / 1000} s, ${call.stallsInARow} times in a row`,
      'Check the endpoint, then run again: finished runs are kept. For a slow local model, raise LOOPFOLD_STALL_SECONDS.',
    );
  if (status === 401) return stop('bad-key', `${host} rejected the API key`, KEY_ADVICE);
  if (status === 403) return stop('not-allowed', `The API key may not use ${call.model} at ${host}`, KEY_ADVICE);
  if (status !== undefined && status < 400)
    return stop(
      'redirected',
      `${host} redirects to ${headers?.get('location')?.split('?')[0] ?? 'another address'}`,
      'The key is not sent on. If you trust that address, make it the endpoint.',
    );
  if (status === 404)
    return stop(
      'not-found',
      `${host} does not know ${call.model}, or is not a Messages endpoint`,
      'Check the model, and that ANTHROPIC_BASE_URL does not end in /v1.',
    );
  const isSpendCap =
    asked === null && /spend|billing|credit balance|usage limit|quota|monthly/i.test(`${errorCode} ${said}`);
  if (status === 402 || ((status === 429 || status === 400) && isSpendCap)) {
    return stop(
      'billing',
      'The account has reached its spend limit or has no credit',
      'Add credit or raise the limit, then run again. Finished runs are kept.',
    );
  }
  if (asked !== null && asked > LONGEST_WAIT_MS) {
    return stop(
      'rate-limit',
      `${host} asks for a wait of ${Math.round(asked / 60_000)} minutes`,
      'Run again after that. Finished runs are kept.',
    );
  }
  if (status === 413 || (status === 400 && /prompt is too long|context (size|length|window)/i.test(said)))
    return { kind: 'give-up', error: new PromptTooLong(said, { cause: error }) };

  const isRateLimit = status === 429 || status === 529 || type === 'overloaded_error';
  const isPassing = status === undefined || isRateLimit || status >= 500 || status === 408 || status === 409;
  if (isPassing && attempt < (isRateLimit ? ATTEMPTS.rateLimit : ATTEMPTS.other)) {
    return {
      kind: 'retry',
      isRateLimit,
      waitMs: asked ?? Math.min(LONGEST_BACKOFF_MS, 250 * 2 ** (attempt - 1)) * (0.75 + Math.random() / 2),
    };
  }
  if (error instanceof APIConnectionError && !call.hasWorked) {
    return stop(
      'no-connection',
      `${host} cannot be reached`,
      'Check the network, HTTPS_PROXY and NO_PROXY, and the endpoint in ANTHROPIC_BASE_URL or the window’s Settings.',
    );
  }
  return {
    kind: 'give-up',
    error: new CallFailed(`${status ? `API error ${status}` : 'The reply failed'}: ${said}`, { cause: error }),
  };
}
