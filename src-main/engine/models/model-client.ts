import Anthropic from '@anthropic-ai/sdk';
import type { MessageStream } from '@anthropic-ai/sdk/lib/MessageStream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelReply, ModelRequest } from '../../core/loop/host';
import { costOf } from '../../core/loop/pricing';
import { memoize } from '../../core/memoize';
import type { Usage } from '../../core/trace/events';
import { remedyFor } from './api-errors';
import { demoFetch } from './demo/demo-fetch';
import type { Endpoint } from './endpoint';
import { CapReached, NO_USAGE, type SpendCap } from './spend-cap';
import { Throttle } from './throttle';

const STALL_MS = 120_000;
/** About 512 tokens, below which no model caches a prefix. */
const SMALLEST_CACHED_BYTES = 2000;
const LONGEST_WARM_UP_MS = 3000;
const EPHEMERAL = { type: 'ephemeral' } as const;

/** Requests share their tools, system prompt and earlier messages, so each part is measured once. */
const bytesOf = memoize((part: object): number => Buffer.byteLength(JSON.stringify(part)));

function usageOf(usage: Partial<Anthropic.Usage> | undefined): Usage | null {
  if (typeof usage?.input_tokens !== 'number' || typeof usage.output_tokens !== 'number') return null;
  const { input_tokens: input, output_tokens: output } = usage;
  const counted = {
    input,
    output,
    cacheWrite: usage.cache_creation_input_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
  };
  // No request is free: an endpoint that reports zeros does not count.
  return Object.values(counted).some(Boolean) ? counted : null;
}

function paramsOf(
  { model, system, tools, messages, effort }: ModelRequest,
  maxTokens: number,
): Anthropic.MessageStreamParams {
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

/** Makes every model call of one eval or check, under its cap and the endpoint's rate limits. */
export class ModelClient {
  private readonly endpoint: Endpoint;
  private readonly cap: SpendCap;
  private readonly signal: AbortSignal;
  private readonly sdk: Anthropic;
  private readonly throttle = new Throttle();
  private readonly warmUps = new WeakMap<object, Promise<unknown>>();
  private hasWorked = false;

  constructor(endpoint: Endpoint, cap: SpendCap, signal: AbortSignal) {
    this.endpoint = endpoint;
    this.cap = cap;
    this.signal = signal;
    // Retries are made here, so that their waits can be left out of latency.
    const limits = { maxRetries: 0, timeout: STALL_MS, streamIdleTimeout: STALL_MS };
    const baseURL = endpoint.demo ? 'http://scripted.invalid' : endpoint.url;
    this.sdk = new Anthropic({
      apiKey: endpoint.apiKey ?? 'none',
      authToken: null,
      baseURL,
      logLevel: 'off',
      openTelemetry: false,
      ...limits,
    });
  }

  /** `seed` varies the scripted demo model. A real one needs none. */
  async call(request: ModelRequest, seed = 0): Promise<ModelReply> {
    const sdk = this.endpoint.demo ? this.sdk.withOptions({ fetch: demoFetch(seed) }) : this.sdk;
    const began = performance.now();
    const markWarm = await this.waitForWarmCache(request);
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          const { sentAt, ...reply } = await this.throttle.run(() => this.send(sdk, request, markWarm), this.signal);
          return {
            ...reply,
            costUsd: costOf(request.model, reply.usage),
            waitedMs: Math.round((sentAt - began) * 10) / 10,
          };
        } catch (error) {
          this.signal.throwIfAborted();
          if (error instanceof CapReached) throw error;
          const remedy = remedyFor(error, attempt, {
            endpoint: this.endpoint,
            model: request.model,
            hasWorked: this.hasWorked,
          });
          if (remedy.kind === 'give-up') throw remedy.error;
          if (remedy.kind === 'too-long')
            return {
              content: [],
              stopReason: 'model_context_window_exceeded',
              usage: NO_USAGE,
              costUsd: 0,
              waitedMs: 0,
            };
          if (remedy.isRateLimit) this.throttle.refused(remedy.waitMs);
          else await sleep(remedy.waitMs, undefined, { signal: this.signal });
        }
      }
    } finally {
      markWarm();
    }
  }

  /** A cache entry exists only once a first response has begun, so the first call with each prefix goes alone. */
  private async waitForWarmCache({ tools, system }: ModelRequest): Promise<() => void> {
    let markWarm = (): void => {};
    const warmUp = this.warmUps.get(tools);
    if (warmUp) await warmUp;
    else if (bytesOf(tools) + bytesOf(system) >= SMALLEST_CACHED_BYTES) {
      const begun = new Promise<void>((resolve) => (markWarm = resolve));
      this.warmUps.set(tools, Promise.race([begun, sleep(LONGEST_WARM_UP_MS, undefined, { ref: false })]));
    }
    return markWarm;
  }

  private async send(
    sdk: Anthropic,
    request: ModelRequest,
    markWarm: () => void,
  ): Promise<Pick<ModelReply, 'content' | 'stopReason' | 'usage'> & { sentAt: number }> {
    const promptBytes = [request.tools, request.system, ...request.messages].reduce(
      (total, part) => total + bytesOf(part),
      0,
    );
    const { maxTokens, settle } = await this.cap.reserve(request.model, promptBytes, request.maxTokens);
    let billed: Usage | null = NO_USAGE;
    let stream: MessageStream | undefined;
    try {
      this.signal.throwIfAborted();
      const sentAt = performance.now();
      stream = sdk.messages.stream(paramsOf(request, maxTokens), { signal: this.signal });
      stream.on('connect', () => {
        this.hasWorked = true;
        if (stream?.response) this.throttle.accepted(stream.response.headers);
        markWarm();
      });
      const { content, stop_reason: stopReason, usage } = await stream.finalMessage();
      billed = usageOf(usage);
      // The reply was cut by the cap and not by the task's own budget.
      if (stopReason === 'max_tokens' && maxTokens < request.maxTokens) throw new CapReached();
      return { content, stopReason, usage: billed, sentAt };
    } catch (error) {
      const partial = billed === NO_USAGE ? stream?.currentMessage : undefined;
      const seen = partial && usageOf(partial.usage);
      if (partial)
        billed = seen
          ? { ...seen, output: Math.max(seen.output, Math.ceil(JSON.stringify(partial.content).length / 3)) }
          : null;
      throw error;
    } finally {
      settle(billed);
    }
  }
}
