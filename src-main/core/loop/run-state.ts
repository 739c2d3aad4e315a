import { RequestLog } from '../trace/requests';
import type { User } from './user';
import type { Project } from '../project/types';
import type { StopEvent, TraceEvent } from '../trace/events';
import type { ContextLookup } from './contexts';
import type { Budgets, ModelReply } from './host';
import { promptTokens } from './pricing';
import type { World } from './world-tools';

export interface RunSetup {
  project: Project;
  contexts: ContextLookup;
  world: World;
  model: string;
  budgets: Budgets;
  /** Told when an event begins and when it ends. */
  observe?: (event: TraceEvent, isOpen: boolean) => void;
  /** Told the whole text so far of a model event that is still open. */
  onText?: (eventId: number, text: string) => void;
  user: User;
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

/** What a run's contexts share: its trace and its budgets. */
export class RunState {
  readonly setup: RunSetup;
  readonly events: TraceEvent[] = [];
  readonly requests = new RequestLog();
  private readonly origin: number;
  private readonly used = { turns: 0, tokens: 0, costUsd: 0 };

  constructor(setup: RunSetup) {
    this.setup = setup;
    this.origin = setup.world.host.now();
  }

  begin<Fields extends Unplaced<TraceEvent>>(fields: Fields): Extract<TraceEvent, { kind: Fields['kind'] }> {
    const start = this.elapsed();
    const event = { id: this.events.length, start, end: start, ...fields } as unknown as Extract<
      TraceEvent,
      { kind: Fields['kind'] }
    >;
    this.events.push(event);
    this.setup.observe?.(event, true);
    return event;
  }

  end<Event extends TraceEvent>(event: Event, fields: Partial<Event> = {}): void {
    Object.assign(event, fields, { end: this.elapsed() });
    if ('result' in event) this.requests.noteResult(event.id, event.result);
    this.setup.observe?.(event, false);
  }

  /** Records an event that takes no time. */
  note(fields: Unplaced<TraceEvent>): void {
    this.end(this.begin(fields) as TraceEvent);
  }

  /** Called before each model call. */
  takeTurn(): void {
    const { turns, tokens, costUsd } = this.setup.budgets;
    if (this.used.turns >= turns) throw new Stop('turns', `The run used its budget of ${turns} model calls.`, true);
    if (this.used.tokens >= tokens) throw new Stop('tokens', `The run used its budget of ${tokens} tokens.`, true);
    if (this.used.costUsd >= costUsd) throw new Stop('cost', `The run used its budget of $${costUsd}.`, true);
    this.used.turns++;
  }

  charge({ usage, costUsd }: ModelReply): void {
    this.used.tokens += usage ? promptTokens(usage) + usage.output : 0;
    this.used.costUsd += costUsd ?? 0;
  }

  private elapsed(): number {
    return Math.round((this.setup.world.host.now() - this.origin) * 10) / 10;
  }
}
