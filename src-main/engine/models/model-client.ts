import type Anthropic from '@anthropic-ai/sdk';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../core/collections';
import type { ModelReply, ModelRequest } from '../../core/loop/host';
import { costOf, type ModelLimits, publishedLimitsOf } from '../../core/loop/pricing';
import { memoize } from '../../core/memoize';
import { ENDED_EARLY, isStall, mayBeBilled, PromptTooLong, remedyFor } from './api-errors';
import { connectTo } from './connection';
import { demoFetch } from './demo/demo-fetch';
import { ANTHROPIC_URL, type Endpoint } from './endpoint';
import { fetchModels, type ListedModel } from './model-list';
import { type Bill, CapReached, NO_USAGE, type SpendCap } from './spend-cap';
import { StreamedReply } from './streamed-reply';
import { Throttle } from './throttle';

/** About 512 tokens, below which no model caches a prefix. */
const SMALLEST_CACHED_BYTES = 2000;
const LONGEST_WARM_UP_MS = 3000;
const BYTES_PER_OUTPUT_TOKEN = 3;
const LARGEST_IMAGE_TOKENS = 5000;
/** No model's limit on a reply is lower. */
const SAFE_OUTPUT_TOKENS = 8192;
const EPHEMERAL = { type: 'ephemeral' } as const;

/** One request as it goes on the wire. */
export interface Call {
  params: Anthropic.MessageCreateParams;
  /** No fewer than the prompt has tokens. */
  promptBytes: number;
  /** Varies the scripted demo model. A real one needs none. */
  seed: number;
  options?: Pick<Anthropic.RequestOptions, 'headers' | 'query'>;
  onBegun?: () => void;
  /** Given all the text so far. */
  onText?: (text: string) => void;
}

export interface Answered {
  reply: StreamedReply;
  model: string;
  costUsd: number | null;
  waitedMs: number;
}

/** An image is paid for by its area, which the API limits, and not by its bytes. */
export function promptBytesOf(json: string): number {
  const images = json.includes('"image/') ? [...json.matchAll(/"data":"(?:iVBOR|\/9j\/|R0lGOD|UklGR)[^"]*/g)] : [];
  return Buffer.byteLength(json) + sum(images.map(([data]) => LARGEST_IMAGE_TOKENS - data.length));
}

/** Requests share their tools, system prompt and earlier messages, so each part is measured once. */
const bytesOf = memoize((part: object): number => promptBytesOf(JSON.stringify(part)));

function paramsOf({ model, system, tools, messages, effort, maxTokens }: ModelRequest): Anthropic.MessageCreateParams {
  return {
    model,
    max_tokens: maxTokens,
    // One breakpoint for the prefix that all runs share, and one that moves along with this conversation.
    system: system.map((block, index) =>
      index === system.length - 1 ? { ...block, cache_control: EPHEMERAL } : block,
    ),
    cache_control: EPHEMERAL,
    messages,
    ...(tools.length > 0 && { tools }),
    ...(effort && { output_config: { effort: effort as Anthropic.OutputConfig['effort'] } }),
  };
}

function billOfFailure(reply: StreamedReply, error: unknown): Bill {
  const [seen, { content }] = [reply.usageSoFar, reply];
  const isCut = content.length > 0 || mayBeBilled(error);
  if (!seen) return { usage: isCut ? null : NO_USAGE, isCut };
  const output = Math.max(seen.output, Math.ceil(JSON.stringify(content).length / BYTES_PER_OUTPUT_TOKEN));
  return {
    usage: reply.usage ?? { ...seen, output },
    hourCacheWrite: reply.hourCacheWrite,
    isCut: isCut && !reply.usage,
  };
}

/** Makes every model call of one eval or check, under its cap and the endpoint's rate limits. */
export class ModelClient {
  readonly cap: SpendCap;
  readonly signal: AbortSignal;
  readonly sdk: Anthropic;
  readonly endpoint: Endpoint;
  private readonly throttle = new Throttle();
  private readonly warmUps = new WeakMap<object, Promise<unknown>>();
  private models: Promise<ListedModel[]> | undefined;
  private hasWorked = false;
  private readonly stalls = { inARow: 0, lastAt: -Infinity };

  constructor(endpoint: Endpoint, cap: SpendCap, signal: AbortSignal) {
    this.endpoint = endpoint;
    this.cap = cap;
    this.signal = signal;
    this.sdk = connectTo(endpoint);
  }

  /** From the endpoint's list, or else as published. */
  async limitsOf(model: string): Promise<ModelLimits> {
    return (await this.listed()).find(({ id, answersAll }) => answersAll || id === model) ?? publishedLimitsOf(model);
  }

  /** The model that will answer a call for `model`. Costs and traces go by it. */
  async answererOf(model: string): Promise<string> {
    const listed = this.endpoint.url === ANTHROPIC_URL ? [] : await this.listed();
    return listed.find(({ answersAll }) => answersAll)?.id ?? model;
  }

  /** `seed` varies the scripted demo model. A real one needs none. */
  async call(request: ModelRequest, seed = 0): Promise<ModelReply> {
    const began = performance.now();
    const markWarm = await this.waitForWarmCache(request);
    const promptBytes = sum([request.tools, request.system, ...request.messages].map(bytesOf));
    const limit = request.maxTokens > SAFE_OUTPUT_TOKENS ? (await this.limitsOf(request.model)).outputTokens : null;
    try {
      const params = paramsOf({ ...request, maxTokens: Math.min(request.maxTokens, limit ?? Infinity) });
      const call = { params, promptBytes, seed, onBegun: markWarm, onText: request.onText };
      const { reply, ...figures } = await this.send(call, began);
      const { content, stop_reason: stopReason } = reply.message;
      return { content, stopReason, usage: reply.usage, ...figures };
    } catch (error) {
      if (!(error instanceof PromptTooLong)) throw error;
      return { content: [], stopReason: 'model_context_window_exceeded', usage: NO_USAGE, costUsd: 0, waitedMs: 0 };
    } finally {
      markWarm();
    }
  }

  /** Sends a request until it has a whole reply, or retrying is of no use. */
  async send(asked: Call, began = performance.now()): Promise<Answered> {
    const { endpoint, signal } = this;
    const model = await this.answererOf(asked.params.model);
    const call = { ...asked, params: { ...asked.params, model } };
    for (let attempt = 1; ; attempt++) {
      try {
        const { reply, sentAt } = await this.throttle.run(() => this.sendOnce(call), signal);
        const costUsd = costOf(model, reply.usage, this.cap.prices, reply.hourCacheWrite);
        return { reply, model, costUsd, waitedMs: Math.round((sentAt - began) * 10) / 10 };
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof CapReached) throw error;
        const history = { hasWorked: this.hasWorked, stallsInARow: this.stalls.inARow };
        const remedy = remedyFor(error, attempt, { endpoint, model, ...history });
        if (remedy.kind === 'give-up') throw remedy.error;
        if (remedy.isRateLimit) this.throttle.refused(remedy.waitMs);
        else await sleep(remedy.waitMs, undefined, { signal });
      }
    }
  }

  private listed(): Promise<ListedModel[]> {
    return (this.models ??= this.endpoint.demo
      ? Promise.resolve([])
      : fetchModels(this.sdk, this.signal).catch(() => []));
  }

  /** A cache entry exists only once a first response has begun, so the first call with each prefix goes alone. */
  private async waitForWarmCache({ tools, system }: ModelRequest): Promise<() => void> {
    const { promise: begun, resolve: markWarm } = Promise.withResolvers<void>();
    const warmUp = this.warmUps.get(tools);
    if (warmUp) await warmUp;
    else if (bytesOf(tools) + bytesOf(system) >= SMALLEST_CACHED_BYTES)
      this.warmUps.set(tools, Promise.race([begun, sleep(LONGEST_WARM_UP_MS, undefined, { ref: false })]));
    return markWarm;
  }

  private async sendOnce({
    params,
    promptBytes,
    seed,
    options,
    onBegun,
    onText,
  }: Call): Promise<{ reply: StreamedReply; sentAt: number }> {
    const { signal } = this;
    const sdk = this.endpoint.demo ? this.sdk.withOptions({ fetch: demoFetch(seed) }) : this.sdk;
    const { maxTokens, settle } = await this.cap.reserve(params.model, promptBytes, params.max_tokens);
    const reply = new StreamedReply();
    const sentAt = performance.now();
    // The API refuses a reply that is to be shorter than its thinking.
    const isAffordable =
      maxTokens === params.max_tokens ||
      params.thinking?.type !== 'enabled' ||
      maxTokens > params.thinking.budget_tokens;
    if (signal.aborted || !isAffordable) {
      settle({ usage: NO_USAGE });
      throw new CapReached();
    }
    try {
      const body = { ...params, max_tokens: maxTokens, stream: true } as const;
      const { data: events, response } = await sdk.messages.create(body, { ...options, signal }).withResponse();
      this.hasWorked = true;
      this.throttle.accepted(response.headers);
      onBegun?.();
      for await (const event of events) {
        reply.add(event);
        if (event.type === 'content_block_delta' && event.delta.type === 'text_delta') onText?.(reply.text);
      }
      if (!reply.isWhole) throw new Error(ENDED_EARLY);
    } catch (error) {
      settle(billOfFailure(reply, error));
      // Calls that were sent together stall together, and count as one stall.
      if (isStall(error) && sentAt >= this.stalls.lastAt)
        Object.assign(this.stalls, { inARow: this.stalls.inARow + 1, lastAt: performance.now() });
      throw error;
    }
    settle({ usage: reply.usage, hourCacheWrite: reply.hourCacheWrite });
    this.stalls.inARow = 0;
    // The reply was cut by the cap and not by the task's own budget.
    if (maxTokens < params.max_tokens && reply.message.stop_reason === 'max_tokens') throw new CapReached();
    return { reply, sentAt };
  }
}
