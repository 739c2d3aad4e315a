import type { Trace, TraceEvent } from '../trace/events';

function asInTraffic(event: TraceEvent): TraceEvent {
  // A task answers the model's questions with its next turn.
  if (event.kind === 'question' && event.answer !== null) return { ...event, kind: 'user', text: event.answer };
  const wasAnswered =
    event.kind === 'tool' && (event.source === 'fixture' || (event.isAction && event.source === 'no-fixture'));
  return wasAnswered ? { ...event, source: 'live' } : event;
}

/** A conversation as it would lie in traffic, so that its writes too become fixtures and expected calls. */
export function asReplayable(trace: Trace): Trace {
  return { ...trace, events: trace.events.map(asInTraffic) };
}
