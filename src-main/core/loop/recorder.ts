import type { StopEvent, TraceEvent } from '../trace/events';
import { RequestLog } from '../trace/requests';
import type { ModelReply } from './host';
import { promptTokens } from './pricing';
import type { LoopSettings } from './settings';

export interface Recording {
  budgets: LoopSettings['budgets'];
  /** Told when an event begins and when it ends. */
  observe?: (event: TraceEvent, isOpen: boolean) => void;
}

/** Ends a context that cannot go on. A budget's stop ends the whole run, and any other only a subagent. */
export class Stop extends Error {
  readonly reason: StopEvent['reason'];
  readonly endsRun: boolean;

  constructor(reason: StopEvent['reason'], message: string, endsRun = false) {
    super(message);
    this.reason = reason;
    this.endsRun = endsRun;
  }
}

type Unplaced<Event> = Event extends TraceEvent ? Omit<Event, 'id' | 'start' | 'end'> : never;
type Placed<Kind> = Extract<TraceEvent, { kind: Kind }>;

/** One run's trace, clock and budgets, whichever runner makes it. */
export class Recorder {
  readonly events: TraceEvent[] = [];
  readonly requests = new RequestLog();
  /** The conversation as the user has seen it. */
  readonly dialogue: { speaker: 'User' | 'Assistant'; text: string }[] = [];
  playedTurns = 0;
  private readonly recording: Recording;
  private readonly now: () => number;
  private origin: number;
  private pausedAt: number | null = null;
  private userQueue: Promise<unknown> = Promise.resolve();
  private used = { turns: 0, tokens: 0, costUsd: 0 };

  /** `now` gives milliseconds on a steady clock. */
  constructor(recording: Recording, now: () => number) {
    this.recording = recording;
    this.now = now;
    this.origin = now();
  }

  begin<Fields extends Unplaced<TraceEvent>>(fields: Fields): Placed<Fields['kind']> {
    const start = this.elapsed();
    const event = { id: this.events.length, start, end: start, ...fields } as unknown as Placed<Fields['kind']>;
    this.events.push(event);
    this.recording.observe?.(event, true);
    return event;
  }

  end<Event extends TraceEvent>(event: Event, fields: Partial<Event> = {}): void {
    Object.assign(event, fields, { end: this.elapsed() });
    if ('result' in event) this.requests.noteResult(event.id, event.result);
    this.recording.observe?.(event, false);
  }

  /** Records an event that takes no time, and returns its id. */
  note(fields: Unplaced<TraceEvent>): number {
    const event = this.begin(fields) as TraceEvent;
    this.end(event);
    return event.id;
  }

  /** One thing at a time, with the clock stopped: how long a user takes says nothing about the agent. */
  waitForUser<Result>(ask: () => Promise<Result>): Promise<Result> {
    const answered = this.userQueue.then(async () => {
      const pausedAt = (this.pausedAt = this.now());
      try {
        return await ask();
      } finally {
        this.origin += this.now() - pausedAt;
        this.pausedAt = null;
      }
    });
    this.userQueue = answered.catch(() => {});
    return answered;
  }

  /** Called before each model call. */
  takeTurn(): void {
    const { turns, tokens, costUsd } = this.recording.budgets;
    if (this.used.turns >= turns) throw new Stop('turns', `The run used its budget of ${turns} model calls.`, true);
    if (this.used.tokens >= tokens) throw new Stop('tokens', `The run used its budget of ${tokens} tokens.`, true);
    if (this.used.costUsd >= costUsd) throw new Stop('cost', `The run used its budget of $${costUsd}.`, true);
    this.used.turns++;
  }

  charge({ usage, costUsd }: Pick<ModelReply, 'usage' | 'costUsd'>): void {
    this.used.tokens += usage ? promptTokens(usage) + usage.output : 0;
    this.used.costUsd += costUsd ?? 0;
  }

  renewBudgets(): void {
    this.used = { turns: 0, tokens: 0, costUsd: 0 };
  }

  private elapsed(): number {
    return Math.round(((this.pausedAt ?? this.now()) - this.origin) * 10) / 10;
  }
}
