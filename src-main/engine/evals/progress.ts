import type { ApiEvents, RunProgress } from '../../api/contract';
import { MAIN_NODE, type NodeId } from '../../core/graph/types';
import type { TraceEvent } from '../../core/trace/events';
import { nodeOf } from '../../core/trace/summary';

const PROGRESS_EVERY_MS = 200;
/** Views are dearer to rebuild than a progress line. */
const TICKS_BETWEEN_VIEWS = 5;

/** Counts an eval's or a check's runs, and tells the host at a steady pace however fast they end. */
export class Progress {
  done = 0;
  errors = 0;
  planned = 0;
  /** Runs that the rule expects to want after the present round. */
  expected = 0;
  private readonly open = new Set<TraceEvent>();
  private readonly seen = new Set<NodeId>();
  private readonly began = performance.now();
  private readonly timer: NodeJS.Timeout;
  private readonly events: ApiEvents;

  constructor(events: ApiEvents, subject: Pick<RunProgress, 'variant' | 'mode'>, spentUsd: () => number | null) {
    this.events = events;
    let [ticks, shown] = [0, 0];
    const tick = (): void => {
      const ended = this.done + this.errors;
      const planned = this.planned + this.expected;
      const secondsLeft =
        ended < 3 ? null : Math.ceil(((performance.now() - this.began) / ended / 1000) * Math.max(0, planned - ended));
      const active = new Set([...this.seen, ...[...this.open].map((event) => nodeOf(event) ?? MAIN_NODE)]);
      this.seen.clear();
      events.progress({
        ...subject,
        done: this.done,
        planned,
        errors: this.errors,
        spentUsd: spentUsd(),
        secondsLeft,
        active: [...active],
      });
      if (++ticks % TICKS_BETWEEN_VIEWS !== 0 || shown === ended) return;
      shown = ended;
      events.changed();
    };
    this.timer = setInterval(tick, PROGRESS_EVERY_MS);
    tick();
  }

  readonly observe = (event: TraceEvent, isOpen: boolean): void => {
    if (isOpen) this.open.add(event);
    else this.open.delete(event);
    this.seen.add(nodeOf(event) ?? MAIN_NODE);
  };

  stop(): void {
    clearInterval(this.timer);
    this.events.progress(null);
  }
}
