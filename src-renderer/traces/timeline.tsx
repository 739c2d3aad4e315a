import './timeline.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight, Split } from 'lucide-react';
import { memo, useEffect, useEffectEvent, useId, useMemo, useRef, type CSSProperties, type ReactNode } from 'react';
import { duration } from '../ui/format';
import { t } from '../ui/i18n';
import { ContextMenu, type MenuItem } from '../ui/menu';
import { timeTicks } from '../ui/ticks';
import { otherSide, type Side } from './align';
import { StepLabel } from './step-label';
import { describeDeed, describeStep } from './step-words';
import { isCall, ownerOf, type Step } from './steps';
import type { Cursor, Stepper } from './use-stepper';

const ROW_HEIGHT = 23;
const INDENT = 18;
const DEEPEST_INDENT = 5;

interface TimelineProps {
  stepper: Stepper;
  cursor: Cursor;
  /** The steps that a search found. */
  found: ReadonlySet<Step>;
  /** What can be done with the chosen step. */
  actions: MenuItem[];
  onPreview: (cursor: Cursor | undefined) => void;
}

/** Milliseconds across the track, the same for both runs, as shares of its width. */
interface Scale {
  at: (ms: number) => string;
  ticks: ReturnType<typeof timeTicks>;
}

const StepCell = memo(function StepCell({
  step,
  scale,
  differs,
  isCollapsed,
}: {
  step: Step;
  scale: Scale;
  differs: boolean;
  isCollapsed: boolean;
}): ReactNode {
  const { event, depth, number, inside } = step;
  return (
    <>
      <small>{number}</small>
      <span className="row" data-nested={depth > 0} style={{ paddingLeft: Math.min(depth, DEEPEST_INDENT) * INDENT }}>
        <StepLabel step={step} />
        {differs && <Split className="timeline-differs" role="img" aria-label={t('Differs from the other run')} />}
        {inside > 0 && (
          <span className="timeline-toggle caption" data-open={!isCollapsed}>
            <ChevronRight />
            {isCollapsed && t('{{count}} steps', { count: inside, defaultValue_one: '{{count}} step' })}
          </span>
        )}
      </span>
      <span className="timeline-track">
        {scale.ticks.map((tick) => (
          <i key={tick.ms} style={{ left: scale.at(tick.ms) }} />
        ))}
        <span
          className={`timeline-bar event-${event.kind}`}
          style={{ left: scale.at(event.start), width: scale.at(event.end - event.start) }}
        />
      </span>
      <small>{event.kind !== 'user' && duration(event.end - event.start)}</small>
    </>
  );
});

function GapCell({
  stepper: { rows },
  index,
  side,
  lone,
}: {
  stepper: Stepper;
  index: number;
  side: Side;
  lone: ReadonlySet<Step>;
}): ReactNode {
  const isFirst = index === 0 || Boolean(rows[index - 1]?.[side]);
  const isLast = index === rows.length - 1 || Boolean(rows[index + 1]?.[side]);
  const other = rows[index]![otherSide(side)]!;
  const missing =
    lone.has(other) && isCall(other.event) && t('No such call of {{name}} in this run', describeStep(other));
  return (
    <div className="timeline-gap caption clip" data-first={isFirst} data-last={isLast} aria-hidden>
      {missing ? (
        <b>{missing}</b>
      ) : (
        isFirst && (ownerOf(other) ? t('No such nested step in this run') : t('No such step in this run'))
      )}
    </div>
  );
}

function Divergence({ side, deed }: { side: Side; deed: Step | undefined }): ReactNode {
  const values = { deed: describeDeed(deed) };
  return (
    <p className="row timeline-divergence caption" aria-hidden>
      <Split />
      <b className="nowrap">{t('First divergence')}</b>
      <span className="clip">{side === 'before' ? t('Before: {{deed}}', values) : t('After: {{deed}}', values)}</span>
    </p>
  );
}

export function Timeline({ stepper, cursor, found, actions, onPreview }: TimelineProps): ReactNode {
  const { rows, sides, steps, differences } = stepper;
  const scroller = useRef<HTMLDivElement>(null);
  const currentId = useId();
  const digits = String(Math.max(10, steps.before.length, steps.after.length)).length;
  const [first] = differences;
  const divergence = first ? stepper.rowOf(first.step) : -1;
  const currentRow = stepper.rowOf(cursor.step);
  const differing = useMemo(() => new Set(differences.map(({ step }) => step)), [differences]);
  const lone = useMemo(
    () => new Set(differences.filter(({ kind }) => kind === 'unmatched' || kind === 'route').map(({ step }) => step)),
    [differences],
  );
  const scale = useMemo((): Scale => {
    const span = [...steps.before, ...steps.after].reduce((most, step) => Math.max(most, step.event.end), 1);
    return { at: (ms) => `${(ms / span) * 100}%`, ticks: timeTicks(span, 3) };
  }, [steps]);

  // oxlint-disable-next-line react/incompatible-library -- it matters only to the React Compiler, which is not used.
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => ROW_HEIGHT * (index === divergence ? 2 : 1),
    scrollPaddingStart: ROW_HEIGHT * 2,
    scrollPaddingEnd: ROW_HEIGHT * 2,
    overscan: 8,
  });
  useEffect(() => list.measure(), [list, divergence]);
  const isUnderPointer = useRef(false);
  const reveal = useEffectEvent(() => {
    if (!isUnderPointer.current) list.scrollToIndex(currentRow);
    isUnderPointer.current = false;
  });
  useEffect(() => reveal(), [currentRow]);

  function cell(index: number, side: Side): ReactNode {
    const step = rows[index]![side];
    if (!step) return <GapCell stepper={stepper} index={index} side={side} lone={lone} />;
    const isCurrent = step === cursor.step;
    return (
      <div
        role="option"
        id={isCurrent ? currentId : undefined}
        className="timeline-cell"
        aria-selected={isCurrent}
        aria-posinset={step.number}
        aria-setsize={steps[side].length}
        data-found={found.has(step)}
        onPointerDown={() => {
          // Scrolling now would move the row from under the click.
          isUnderPointer.current = index !== currentRow;
          stepper.pick({ side, step });
        }}
        onClick={({ target }) => (target as Element).closest('.timeline-toggle') && stepper.toggle({ side, step })}
        onPointerMove={(event) => (event.movementX || event.movementY) && onPreview({ side, step })}
      >
        <StepCell
          step={step}
          scale={scale}
          differs={differing.has(step)}
          isCollapsed={stepper.isCollapsed(side, step)}
        />
      </div>
    );
  }

  return (
    <section
      className="timeline"
      style={{ '--number-width': `${digits * 7 + 4}px` } as CSSProperties}
      aria-label={t('Steps of the runs')}
    >
      <div className="trace-sides timeline-axis" aria-hidden>
        {sides.map((side) => (
          <div key={side} className="timeline-cell caption">
            <span className="timeline-track">
              {scale.ticks.map((tick) => (
                <span key={tick.ms} style={{ left: scale.at(tick.ms) }}>
                  {tick.label}
                </span>
              ))}
            </span>
          </div>
        ))}
      </div>
      <ContextMenu items={actions}>
        <div
          ref={scroller}
          role="listbox"
          tabIndex={0}
          className="scroll timeline-rows"
          aria-label={t('Steps of the trace')}
          aria-activedescendant={list.getVirtualIndexes().includes(currentRow) ? currentId : undefined}
          onPointerLeave={() => onPreview(undefined)}
        >
          <div style={{ height: list.getTotalSize() }}>
            {list.getVirtualItems().map(({ index, start }) => (
              <div
                key={index}
                className="trace-sides timeline-row"
                data-marked={index === currentRow || index === divergence}
                style={{ top: start }}
              >
                {sides.map((side) => (
                  <div key={side}>
                    {first && index === divergence && <Divergence side={side} deed={stepper.deedAt(first, side)} />}
                    {cell(index, side)}
                  </div>
                ))}
              </div>
            ))}
          </div>
        </div>
      </ContextMenu>
    </section>
  );
}
