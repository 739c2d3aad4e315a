import type Anthropic from '@anthropic-ai/sdk';
import { APIError } from '@anthropic-ai/sdk';
import { hear } from '../../../core/loop/played-user';
import { Stop } from '../../../core/loop/recorder';
import { type RunSetup, RunState } from '../../../core/loop/run-state';
import { LoopfoldError } from '../../../core/problem';
import type { ModelEvent, TraceEvent } from '../../../core/trace/events';
import { CallFailed, PromptTooLong } from '../../models/api-errors';
import { type ModelClient, promptBytesOf } from '../../models/model-client';
import { NO_USAGE } from '../../models/spend-cap';
import type { StreamedReply } from '../../models/streamed-reply';
import { CallTracer } from './call-tracer';
import { type ProxiedCall, type ModelProxy, startModelProxy } from './model-proxy';
import { RequestParts } from './wire-requests';

/** Tools that the API runs itself, with fees and prompts that no request bounds. */
const SERVER_TOOL = /^(web_search|web_fetch|code_execution|advisor|mcp_toolset)/;

/** Another program that holds one conversation. */
export interface Runtime {
  /** Resolves once it has started. That time is left out of the trace. */
  ready?(): Promise<void>;
  /** The subagent call that a request belongs to. It may alter the request before that is sent. */
  place(call: ProxiedCall): number | null;
  onReply?(event: ModelEvent): void;
  /** Resolves with what the user is told. */
  takeTurn(text: string): Promise<string>;
  /** Resolves once the program is gone. `isDone` lets it leave by itself first. */
  close(isDone: boolean): Promise<void>;
}

function unboundedPart(params: Anthropic.MessageCreateParams): string | undefined {
  const { mcp_servers: servers, speed } = params as { mcp_servers?: unknown[]; speed?: string };
  const tool = params.tools?.find(({ type }) => SERVER_TOOL.test(type ?? ''))?.type;
  return tool ?? (servers?.length ? 'mcp_servers' : speed === 'fast' ? 'fast mode' : undefined);
}

/** One run on another runtime: its model calls pass through here, under the cap and the run's budgets, into a trace. */
export class ProxiedRun {
  readonly state: RunState;
  readonly tracer: CallTracer;
  /** When the program was last heard of. */
  lastHeardAt = performance.now();
  private readonly client: ModelClient;
  private readonly seed: number;
  private readonly parts = new RequestParts();
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly ending = new AbortController();
  /** The last request that the endpoint refused. It explains a failure that follows. */
  private refusal: CallFailed | undefined;

  constructor(setup: RunSetup, client: ModelClient, seed: number, isAction: (tool: string) => boolean) {
    this.state = new RunState(setup);
    this.tracer = new CallTracer(this.state, isAction);
    this.client = client;
    this.seed = seed;
  }

  /** Ends the run: with a stop event for a `Stop`, and otherwise as an error. Only the first reason counts. */
  readonly end = (reason: unknown): void => this.ending.abort(reason);

  /** Time spent on this is not the program's silence. */
  async busyWith<Result>(work: Promise<Result>): Promise<Result> {
    this.inFlight.add(work);
    try {
      return await work;
    } finally {
      this.inFlight.delete(work);
      this.lastHeardAt = performance.now();
    }
  }

  async play(name: string, start: (env: ModelProxy['env']) => Runtime): Promise<TraceEvent[]> {
    const { state, client, ending } = this;
    const ended = new Promise<never>((_, reject) =>
      ending.signal.addEventListener('abort', () => reject(ending.signal.reason)),
    );
    ended.catch(() => {});
    let runtime: Runtime | undefined;
    const proxy = await startModelProxy(client.endpoint, client.sdk, (call) =>
      this.busyWith(this.callModel(call, runtime)),
    );
    const stopWatching = this.watch(name);
    let isDone = false;
    try {
      client.signal.throwIfAborted();
      runtime = start(proxy.env);
      await state.waitForUser(async () => Promise.race([ended, runtime?.ready?.()]));
      for (
        let heard;
        (heard = await this.busyWith(hear(state, () => state.setup.user.nextTurn(), state.setup.player)));
      ) {
        state.note({ kind: 'user', parent: null, ...heard });
        const text = await Promise.race([ended, runtime.takeTurn(heard.text)]);
        state.note({ kind: 'reply', parent: null, text });
        state.dialogue.push({ speaker: 'Assistant', text });
      }
      isDone = true;
    } catch (thrown) {
      const error: unknown = ending.signal.reason ?? this.asStop() ?? thrown;
      if (!(error instanceof Stop)) throw error;
      state.note({ kind: 'stop', parent: null, reason: error.reason, text: error.message });
    } finally {
      stopWatching();
      this.tracer.closeAll(!isDone);
      this.end(new Error('The run is over.'));
      await runtime?.close(isDone);
      proxy.close();
      await Promise.allSettled(this.inFlight);
    }
    return state.events;
  }

  /** A program that gives up after a refused request has met the context limit, or an API error. */
  private asStop(): Error | undefined {
    return this.refusal instanceof PromptTooLong
      ? new Stop('context', 'The conversation no longer fits the context window.')
      : this.refusal;
  }

  private watch(name: string): () => void {
    const { signal, endpoint } = this.client;
    const cancel = (): void => this.end(signal.reason);
    signal.addEventListener('abort', cancel);
    const timer = setInterval(() => {
      if (this.inFlight.size > 0 || performance.now() - this.lastHeardAt < endpoint.stallMs) return;
      this.end(new CallFailed(`${name} neither replied nor called the model for ${endpoint.stallMs / 1000} s.`));
    }, endpoint.stallMs / 8);
    return () => {
      clearInterval(timer);
      signal.removeEventListener('abort', cancel);
    };
  }

  private requireBound(params: Anthropic.MessageCreateParams): void {
    const unbounded = unboundedPart(params);
    if (unbounded)
      throw new LoopfoldError({
        code: 'unbounded-call',
        message: `The program asked the API for ${unbounded}, whose cost no cap can bound.`,
        nextStep: 'Leave it out, or put a stand-in in its place, when LOOPFOLD_RUN is set.',
      });
    if (!this.client.endpoint.demo) this.client.cap.requirePrices([params.model]);
  }

  private async callModel(call: ProxiedCall, runtime: Runtime | undefined): Promise<StreamedReply> {
    const { state } = this;
    let event: ModelEvent | undefined;
    try {
      this.ending.signal.throwIfAborted();
      this.requireBound(call.params);
      const parent = runtime?.place(call) ?? null;
      const { params, options } = call;
      state.takeTurn();
      const { context, size } = this.parts.of(params);
      const unanswered = { text: '', calls: [], stopReason: null, usage: NO_USAGE, costUsd: 0, waitedMs: 0 };
      event = state.begin({ kind: 'model', parent, model: params.model, ...unanswered, context: size });
      event.sent = state.requests.record(event.id, context);
      const promptBytes = promptBytesOf(JSON.stringify(params));
      const { reply, ...figures } = await this.client.send({ params, options, promptBytes, seed: this.seed });
      const { content, stop_reason: stopReason } = reply.message;
      const uses = content.filter((block) => block.type === 'tool_use');
      const answered = { ...figures, stopReason, usage: reply.usage };
      this.refusal = undefined;
      state.charge(answered);
      state.end(event, { ...answered, text: reply.text, calls: uses.map(({ name, input }) => ({ name, input })) });
      // A forced call is a way to get structured output, and runs no tool.
      if (params.tool_choice?.type !== 'tool' && !this.ending.signal.aborted)
        for (const use of uses) this.tracer.requested(event, use);
      runtime?.onReply?.(event);
      return reply;
    } catch (error) {
      if (event) state.end(event, { stopReason: 'refused_by_endpoint' });
      // The program may mend a bad request, as by compacting. Nothing else is its to mend.
      const status =
        error instanceof CallFailed && error.cause instanceof APIError ? (error.cause as APIError).status : 0;
      if (status === 400 || status === 413) this.refusal = error as CallFailed;
      else this.end(error);
      throw error;
    }
  }
}
