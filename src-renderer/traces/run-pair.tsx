import { Check, ChevronLeft, ChevronRight, X } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { RunView } from '../../src-main/api/contract';
import { IconButton } from '../ui/controls';
import { count } from '../ui/format';
import { useKeys } from '../ui/use-keys';
import { align, failureRow, firstDivergence, toSteps, type Side } from './align';
import { RunDetail } from './run-detail';
import { StepDetail } from './step-detail';
import { Timeline, type Cursor } from './timeline';

export const LETTERS = { before: 'A', after: 'B' };
const MOST_STEP_BUTTONS = 24;

function CheckSummary({ run: { checks, passed } }: { run: RunView }): ReactNode {
  const failed = checks.filter((check) => !check.ok);
  return (
    <p className="bar trace-summary secondary">
      <b className={`row ${passed ? 'better' : 'worse'}`}>
        {passed ? <Check /> : <X />}
        {passed ? checks.length : failed.length} of {count(checks.length, 'check')} {passed ? 'passed' : 'failed'}
      </b>
      <span className="clip grow">
        {!passed && 'Wanted: '}
        {(passed ? checks : failed).map((check) => check.check).join(' · ')}
      </span>
    </p>
  );
}

interface RunPairProps {
  before: RunView | undefined;
  after: RunView;
  firstSide: Side;
  heading: (side: Side, run: RunView) => ReactNode;
}

/** Steps through one run, with the other beside it on the same time scale. */
export function RunPair({ before, after, firstSide, heading }: RunPairProps): ReactNode {
  const runs = { before: before ?? after, after };
  const sides: Side[] = before ? ['before', 'after'] : ['after'];
  const steps = useMemo(
    () => ({ before: toSteps(before?.trace.events ?? []), after: toSteps(after.trace.events) }),
    [before, after],
  );
  const rows = useMemo(() => align(steps.before, steps.after), [steps]);
  const divergence = firstDivergence(rows);
  const [cursor, setCursor] = useState<Cursor>(() => ({
    side: firstSide,
    row: runs[firstSide].passed ? 0 : failureRow(rows, firstSide),
  }));
  const { side } = cursor;
  const current = rows[cursor.row]?.[side];
  const span = [...steps.before, ...steps.after].reduce((most, step) => Math.max(most, step.event.end), 1);

  function goTo(number: number): void {
    const row = rows.findIndex((candidate) => candidate[side]?.number === number);
    if (row >= 0) setCursor({ side, row });
  }

  function goNear(nextSide: Side, near: number): void {
    const row = rows.findLastIndex((candidate, index) => index <= near && candidate[nextSide]);
    if (row >= 0) setCursor({ side: nextSide, row });
  }

  const back = (): void => goTo((current?.number ?? 0) - 1);
  const forward = (): void => goTo((current?.number ?? 0) + 1);
  useKeys({
    arrowleft: back,
    arrowup: back,
    arrowright: forward,
    arrowdown: forward,
    o: () => goNear(side === 'after' ? 'before' : 'after', cursor.row),
    d: () => goNear(side, divergence),
  });
  if (!current) return <p className="padded muted">This run recorded no events.</p>;

  return (
    <>
      <div className="bar">
        <IconButton small look="plain" icon={ChevronLeft} label="Previous step" onClick={back} />
        <IconButton small look="plain" icon={ChevronRight} label="Next step" onClick={forward} />
        <output className="secondary trace-position">
          <strong>Step {current.number}</strong> of {steps[side].length}
        </output>
        <div className="trace-scrubber">
          {steps[side].length <= MOST_STEP_BUTTONS &&
            steps[side].map(({ number }) => (
              <button
                key={number}
                type="button"
                tabIndex={-1}
                aria-current={number === current.number}
                onClick={() => goTo(number)}
              >
                {number}
              </button>
            ))}
        </div>
        <small className="row push">
          <kbd>←</kbd>
          <kbd>→</kbd> Step{' '}
          {before && (
            <>
              <kbd>O</kbd> Other run <kbd>D</kbd> Divergence
            </>
          )}
        </small>
      </div>
      <div className="trace-sides">
        {sides.map((shown) => (
          <div key={shown}>{heading(shown, runs[shown])}</div>
        ))}
      </div>
      <Timeline rows={rows} sides={sides} span={span} divergence={divergence} cursor={cursor} onPick={setCursor} />
      <div className="trace-sides">
        {sides.map((shown) => (
          <CheckSummary key={shown} run={runs[shown]} />
        ))}
      </div>
      <div className="trace-sides trace-details">
        <StepDetail letter={LETTERS[side]} step={current} events={runs[side].trace.events} />
        <RunDetail letter={LETTERS[side]} run={runs[side]} steps={steps[side]} current={current} />
      </div>
    </>
  );
}
