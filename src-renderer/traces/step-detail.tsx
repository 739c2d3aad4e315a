import { useState, type ReactNode } from 'react';
import type { TraceEvent } from '../../src-main/core/trace/events';
import { Badge } from '../ui/badge';
import { Segments } from '../ui/controls';
import { dollars, duration, tokens } from '../ui/format';
import { Facts } from '../ui/notes';
import type { Step } from './align';
import { describeEvent } from './step-label';

const TABS = [
  { value: 'result', label: 'Result' },
  { value: 'input', label: 'Input' },
  { value: 'usage', label: 'Usage' },
];

function indentIfJson(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}

function resultOf(event: TraceEvent): string {
  if ('result' in event) return indentIfJson(event.result);
  if (event.kind !== 'model') return event.text;
  return [event.text, ...event.calls.map((call) => `${call.name} ${JSON.stringify(call.input, null, 2)}`)]
    .filter(Boolean)
    .join('\n\n');
}

/** For a model call: what entered its context since its last turn. */
function inputOf(event: TraceEvent, events: TraceEvent[]): string {
  if ('input' in event) return JSON.stringify(event.input, null, 2);
  if (event.kind !== 'model') return event.text;
  const earlier = events.filter((other) => other.parent === event.parent && other.id < event.id);
  const news = earlier.slice(earlier.findLastIndex((other) => other.kind === 'model') + 1);
  const handoff = events.find((other) => other.id === event.parent);
  if (news.length === 0 && handoff) return inputOf(handoff, events);
  return news.map((other) => `${describeEvent(other).name}:\n${resultOf(other)}`).join('\n\n');
}

function usageOf(event: TraceEvent): Record<string, ReactNode> {
  const timing = { Started: `${duration(event.start)} into the run`, Took: duration(event.end - event.start) };
  if (event.kind === 'tool')
    return { ...timing, Tool: event.name, Kind: event.isAction ? 'Action' : 'Read-only', 'Answered by': event.source };
  if (event.kind !== 'model') return timing;
  const { model, usage, costUsd, waitedMs, stopReason } = event;
  return {
    ...timing,
    Model: model,
    Tokens: usage ? `${tokens(usage.input)} in, ${tokens(usage.output)} out` : 'unknown',
    Cache: usage && `${tokens(usage.cacheRead)} read, ${tokens(usage.cacheWrite)} written`,
    Cost: dollars(costUsd),
    'Waited for rate limits': waitedMs > 0 && duration(waitedMs),
    'Stop reason': stopReason,
  };
}

export function StepDetail({
  letter,
  step: { event, number },
  events,
}: {
  letter: string;
  step: Step;
  events: TraceEvent[];
}): ReactNode {
  const [tab, setTab] = useState('result');
  const parent = events.find((other) => other.id === event.parent);
  return (
    <section className="trace-panel" aria-label="Step detail">
      <header className="bar">
        <Badge>{letter}</Badge>
        <h3>Step {number}</h3>
        <code className="clip">{describeEvent(event).name}</code>
        <span className="secondary clip grow wide-only">
          in {parent ? describeEvent(parent).name : 'the main loop'}
        </span>
        <span className="push" />
        <Segments look="tabs" label="Detail" options={TABS} value={tab} onChange={setTab} />
      </header>
      <div className="scroll padded">
        {tab === 'usage' ? (
          <Facts facts={usageOf(event)} />
        ) : (
          <pre className="trace-text">{(tab === 'input' ? inputOf(event, events) : resultOf(event)) || 'Empty'}</pre>
        )}
      </div>
    </section>
  );
}
