import './timeline.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { Split } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { duration } from '../ui/format';
import { secondsTick, ticksUpTo } from '../ui/ticks';
import type { Row, Side, Step } from './align';
import { describeEvent, StepLabel } from './step-label';

const ROW_HEIGHT = 23;
const INDENT = 18;

export interface Cursor {
  side: Side;
  row: number;
}

interface TimelineProps {
  rows: Row[];
  sides: Side[];
  /** Milliseconds across the track, the same for both runs. */
  span: number;
  divergence: number;
  cursor: Cursor;
  onPick: (cursor: Cursor) => void;
}

function StepCell({
  step: { event, depth, number },
  span,
  isCurrent,
  onPick,
}: {
  step: Step;
  span: number;
  isCurrent: boolean;
  onPick: () => void;
}): ReactNode {
  const at = (ms: number): string => `${(ms / span) * 100}%`;
  return (
    <button type="button" tabIndex={-1} className="timeline-cell" aria-current={isCurrent} onClick={onPick}>
      <small>{number}</small>
      <span className="row" data-nested={depth > 0} style={{ paddingLeft: depth * INDENT }}>
        <StepLabel event={event} />
      </span>
      <span className="timeline-track">
        {ticksUpTo(span).map((tick) => (
          <i key={tick} style={{ left: at(tick) }} />
        ))}
        <span
          className={`timeline-bar event-${event.kind}`}
          style={{ left: at(event.start), width: at(event.end - event.start) }}
        />
      </span>
      <small>{event.kind !== 'user' && duration(event.end - event.start)}</small>
    </button>
  );
}

function GapCell({ rows, index, side }: { rows: Row[]; index: number; side: Side }): ReactNode {
  const isFirst = index === 0 || Boolean(rows[index - 1]?.[side]);
  const isLast = index === rows.length - 1 || Boolean(rows[index + 1]?.[side]);
  const other = rows[index]?.[side === 'after' ? 'before' : 'after'];
  return (
    <div className="timeline-gap caption" data-first={isFirst} data-last={isLast}>
      {isFirst && (other?.depth ? 'No nested loop here in this run' : 'No such step in this run')}
    </div>
  );
}

function describeTurn(step: Step | undefined): string {
  if (!step) return 'does nothing here';
  const verbs = { agent: 'delegates to', skill: 'loads', tool: 'calls' };
  return 'name' in step.event
    ? `${verbs[step.event.kind]} ${describeEvent(step.event).name}`
    : 'goes on without a call';
}

export function Timeline({ rows, sides, span, divergence, cursor, onPick }: TimelineProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- it matters only to the React Compiler, which is not used.
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => ROW_HEIGHT * (index === divergence ? 2 : 1),
    overscan: 12,
  });

  useEffect(() => {
    list.scrollToIndex(cursor.row);
  }, [list, cursor.row]);

  return (
    <section className="timeline" aria-label="Steps of the runs">
      <div className="trace-sides timeline-axis">
        {sides.map((side) => (
          <div key={side} className="timeline-cell caption">
            <span className="timeline-track">
              {ticksUpTo(span).map((tick) => (
                <span key={tick} style={{ left: `${(tick / span) * 100}%` }}>
                  {secondsTick(tick)}
                </span>
              ))}
            </span>
          </div>
        ))}
      </div>
      <div ref={scroller} className="scroll timeline-rows">
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => (
            <div
              key={index}
              className="trace-sides timeline-row"
              data-marked={index === cursor.row || index === divergence}
              style={{ top: start }}
            >
              {sides.map((side) => {
                const step = rows[index]?.[side];
                return (
                  <div key={side}>
                    {index === divergence && (
                      <p className="row timeline-divergence caption">
                        <Split />
                        <b className="nowrap">First divergence</b>
                        <span className="clip">
                          {side === 'before' ? 'Before' : 'After'}: {describeTurn(step)}
                        </span>
                      </p>
                    )}
                    {step ? (
                      <StepCell
                        step={step}
                        span={span}
                        isCurrent={cursor.row === index && cursor.side === side}
                        onPick={() => onPick({ side, row: index })}
                      />
                    ) : (
                      <GapCell rows={rows} index={index} side={side} />
                    )}
                  </div>
                );
              })}
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}
