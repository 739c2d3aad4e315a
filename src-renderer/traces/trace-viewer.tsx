import './traces.css';
import { useMemo, useState, type ReactNode } from 'react';
import type { Trace } from '../../src-main/core/trace/events';
import { align, toSteps } from './align';
import { StepDetail } from './step-detail';
import { Timeline } from './timeline';

interface TraceViewerProps {
  trace: Trace;
  /** The id of the event to open at. */
  initialEvent?: number;
  /** The trace is still growing: the viewer stays on its newest step until the user picks one. */
  live?: boolean;
}

/** One trace, step by step. It fills a flex column. */
export function TraceViewer({ trace, initialEvent, live }: TraceViewerProps): ReactNode {
  const rows = useMemo(() => align([], toSteps(trace.events)), [trace]);
  const [picked, setPicked] = useState(initialEvent);
  const found = rows.findIndex((candidate) => candidate.after?.event.id === picked);
  const row = found >= 0 ? found : live ? rows.length - 1 : 0;
  const step = rows[row]?.after;
  if (!step) return null;
  return (
    <div className="traces">
      <Timeline
        rows={rows}
        sides={['after']}
        span={trace.events.reduce((most, event) => Math.max(most, event.end), 1)}
        divergence={-1}
        cursor={{ side: 'after', row }}
        onPick={(cursor) => setPicked(rows[cursor.row]?.after?.event.id)}
      />
      <div className="trace-sides trace-details">
        <StepDetail letter="A" step={step} events={trace.events} />
      </div>
    </div>
  );
}
