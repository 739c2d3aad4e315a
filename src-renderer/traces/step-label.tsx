import { Bot, Code, Diamond, FileText, OctagonX, User } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolEvent, TraceEvent } from '../../src-main/core/trace/events';

const ICONS = { user: User, model: Diamond, tool: Code, agent: Bot, skill: FileText, stop: OctagonX };

const SOURCES: Record<ToolEvent['source'], string> = {
  live: '',
  fixture: 'answered from a fixture',
  'no-fixture': 'had no fixture',
  unavailable: 'not available in an eval',
  refused: 'refused',
};

export function shortToolName(name: string): string {
  return name.replace(/^mcp__.+?__/, '');
}

export function describeEvent(event: TraceEvent): { name: string; note: string } {
  switch (event.kind) {
    case 'user':
      return { name: 'User', note: event.text };
    case 'stop':
      return { name: 'Stopped', note: event.text };
    case 'agent':
      return { name: event.name, note: 'subagent' };
    case 'skill':
      return { name: event.name, note: 'skill loaded' };
    case 'tool':
      return { name: shortToolName(event.name), note: SOURCES[event.source] };
    case 'model':
      if (event.calls.length === 0) return { name: 'Reply', note: `“${event.text}”` };
      return { name: 'Model', note: `asks for ${event.calls.map((call) => shortToolName(call.name)).join(', ')}` };
  }
}

export function StepLabel({ event }: { event: TraceEvent }): ReactNode {
  const Icon = ICONS[event.kind];
  const { name, note } = describeEvent(event);
  return (
    <>
      <Icon className={`event-icon event-${event.kind}`} />
      <span className="clip">
        {event.kind === 'tool' ? <code>{name}</code> : <b>{name}</b>}{' '}
        {'isError' in event && event.isError && <span className="worse">error </span>}
        <span className="muted">{note}</span>
      </span>
    </>
  );
}
