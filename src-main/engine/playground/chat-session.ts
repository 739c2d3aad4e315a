import { setMaxListeners } from 'node:events';
import type { ChatReply, ChatState, ChatView } from '../../api/contract';
import type { Task } from '../../core/evals/task';
import type { User } from '../../core/loop/user';
import { nodesOf, transcriptOf, withoutSecretStart } from '../../core/playground/transcript';
import { LoopfoldError, toProblem } from '../../core/problem';
import type { Trace, TraceEvent } from '../../core/trace/events';
import { masked } from '../methods/masked';
import { withPool } from '../methods/run-methods';
import { withoutKey } from '../models/endpoint';
import { ModelClient } from '../models/model-client';
import { CapReached, SpendCap } from '../models/spend-cap';
import { startBuiltInChat } from '../runners/built-in';
import type { ChatPlan } from './chat-plan';

/** Text streams faster than anyone reads it. */
const REPORT_PAUSE_MS = 40;

/** One conversation with a person, from starting its servers to ending them. */
export class ChatSession {
  readonly plan: ChatPlan;
  /** The task that opens with the same message lends its fixtures, customer and time. */
  readonly world: Partial<Pick<Task, 'customer' | 'time' | 'fixtures'>>;
  readonly ended: Promise<void>;
  private readonly id: number;
  private readonly onChange: (view: ChatView) => void;
  private readonly startedAt = new Date().toISOString();
  private readonly controller = new AbortController();
  private readonly cap: SpendCap;
  private readonly live = { events: [] as TraceEvent[], open: new Set<number>(), streamed: new Map<number, string>() };
  private readonly waiting: (() => void)[] = [];
  private state: ChatState = { kind: 'working' };
  private revision = 0;
  private resume: ((reply: ChatReply) => void) | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(id: number, plan: ChatPlan, message: string, onChange: (view: ChatView) => void) {
    const { board, estimate } = plan;
    const { customer, time, fixtures } = board.tasks.find(({ turns }) => turns[0]?.trim() === message.trim()) ?? {};
    this.id = id;
    this.plan = plan;
    this.onChange = onChange;
    this.world = { customer, time, fixtures };
    this.cap = new SpendCap(estimate.maxCostUsd, estimate.maxTokens ?? Infinity, board.prices);
    setMaxListeners(0, this.controller.signal);
    this.ended = this.converse(withoutKey(message, board.endpoint));
  }

  view(): ChatView {
    const { board, variant, estimate } = this.plan;
    return this.safe({
      id: this.id,
      variant: variant.id,
      source: estimate.source,
      state: this.state,
      items: transcriptOf(this.live),
      ...nodesOf(this.live),
      revision: this.revision,
      spentUsd: board.endpoint.demo ? 0 : this.cap.spentUsd,
      maxCostUsd: estimate.maxCostUsd,
      notices: this.cap.notices,
    });
  }

  trace(): Trace {
    return this.safe({ startedAt: this.startedAt, events: this.live.events });
  }

  /** Resolves when the user is needed, or the conversation has ended. */
  async settled(): Promise<ChatView> {
    if (this.state.kind === 'working') await new Promise<void>((wake) => this.waiting.push(wake));
    return this.view();
  }

  reply(reply: ChatReply): Promise<ChatView> {
    const { resume, state } = this;
    if (!resume)
      throw new LoopfoldError(
        state.kind === 'ended'
          ? { code: 'chat-ended', message: 'This conversation has ended.', nextStep: 'Start a new one.' }
          : { code: 'busy', message: 'The model is still answering.', nextStep: 'Wait for it, or cancel it.' },
      );
    const fits =
      state.kind === 'approval' ? typeof reply === 'boolean' : typeof reply === 'string' && reply.trim() !== '';
    if (!fits && reply !== null)
      throw new LoopfoldError({
        code: 'bad-reply',
        message: state.kind === 'approval' ? 'A call is waiting for approval.' : 'The message is empty.',
        nextStep: state.kind === 'approval' ? 'Allow it or refuse it first.' : 'Write something, then send it.',
      });
    this.resume = undefined;
    this.enter({ kind: 'working' });
    resume(typeof reply === 'string' ? withoutKey(reply, this.plan.board.endpoint) : reply);
    return this.settled();
  }

  async cancel(): Promise<void> {
    const { resume, state } = this;
    this.resume = undefined;
    // Between turns there is nothing to cut short.
    if (state.kind !== 'ready') this.controller.abort();
    if (resume) this.enter({ kind: 'working' });
    resume?.(null);
    await this.ended;
  }

  private safe<Value>(value: Value): Value {
    const { board } = this.plan;
    return masked(board.workspace, JSON.parse(withoutKey(JSON.stringify(value), board.endpoint)) as Value);
  }

  private report(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.onChange(this.view());
  }

  private reportSoon(): void {
    if (this.state.kind !== 'ended') this.timer ??= setTimeout(() => this.report(), REPORT_PAUSE_MS);
  }

  private enter(state: ChatState): void {
    this.state = state;
    this.report();
    if (state.kind !== 'working') for (const wake of this.waiting.splice(0)) wake();
  }

  private userStartingWith(message: string): User {
    const opening = [message];
    // Subagents that run side by side may each need the user, who takes them in turn.
    let queue: Promise<ChatReply> = Promise.resolve(null);
    const ask = (state: ChatState): Promise<ChatReply> =>
      (queue = queue.then(
        () =>
          new Promise<ChatReply>((resolve) => {
            if (this.controller.signal.aborted) return resolve(null);
            this.resume = resolve;
            this.enter(state);
          }),
      ));
    const askText = (state: ChatState): Promise<string | null> => ask(state) as Promise<string | null>;
    return {
      nextTurn: async () => opening.shift() ?? askText({ kind: 'ready' }),
      answer: ({ questions, text }) => askText({ kind: 'question', questions, text }),
      approve: async ({ tool, args, text }) => {
        const reply = await ask({ kind: 'approval', tool, args, text });
        if (reply === null) this.controller.abort();
        return reply === true;
      },
    };
  }

  private async play(message: string): Promise<void> {
    const { board, variant } = this.plan;
    const { signal } = this.controller;
    const secrets = [...board.workspace.secrets.map(({ value }) => value), board.endpoint.apiKey ?? ''];
    await withPool(board.workspace, signal, async (pool) => {
      const chat = await startBuiltInChat(board, variant, pool, new ModelClient(board.endpoint, this.cap, signal));
      await chat({
        ...this.world,
        user: this.userStartingWith(message),
        observe: (event, isOpen) => {
          this.live.events[event.id] = event;
          this.live.open[isOpen ? 'add' : 'delete'](event.id);
          this.revision++;
          this.reportSoon();
        },
        onText: (id, text) => {
          this.live.streamed.set(id, withoutSecretStart(text, secrets));
          this.reportSoon();
        },
      });
    });
  }

  private async converse(message: string): Promise<void> {
    const { board, estimate } = this.plan;
    let ending: ChatState;
    try {
      await this.play(message).finally(() => {
        if (this.live.events.length > 0)
          board.workspace.store.saveSession({
            at: this.startedAt,
            source: estimate.source,
            spentUsd: this.cap.spentUsd,
            sides: [],
          });
      });
      const isStopped = this.live.events.some(({ kind, parent }) => kind === 'stop' && parent === null);
      ending = { kind: 'ended', reason: isStopped ? 'stopped' : 'finished' };
    } catch (error) {
      ending =
        error instanceof CapReached
          ? { kind: 'ended', reason: 'cap' }
          : { kind: 'ended', reason: 'failed', problem: toProblem(error) };
    }
    const isCancelled = this.controller.signal.aborted;
    // A failure in one branch may leave another calling the model, or waiting for the user.
    this.controller.abort();
    this.resume?.(null);
    this.resume = undefined;
    this.live.open.clear();
    this.enter(isCancelled ? { kind: 'ended', reason: 'cancelled' } : ending);
  }
}
