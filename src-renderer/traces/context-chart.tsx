import { useMemo, type ReactNode } from 'react';
import type { ContextSize } from '../../src-main/core/trace/events';
import { tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { useSize } from '../ui/use-size';
import { LETTERS, type Side } from './align';
import type { Step } from './steps';
import type { Cursor, Stepper } from './use-stepper';

const PARTS: [keyof ContextSize, string][] = [
  ['system', t('System')],
  ['tools', t('Tools')],
  ['skills', t('Skills')],
  ['messages', t('Messages')],
];
const BAR_PITCH = 34;

interface Bar {
  side: Side;
  step: Step;
  total: number;
  /** Null where only the total is known, as in traffic. */
  parts: ContextSize | null;
}

function barOf(side: Side, step: Step | undefined): Bar | [] {
  if (step?.event.kind !== 'model') return [];
  const { context, usage } = step.event;
  if (context) return { side, step, parts: context, total: PARTS.reduce((sum, [part]) => sum + context[part], 0) };
  return usage ? { side, step, parts: null, total: usage.input + usage.cacheRead + usage.cacheWrite } : [];
}

/** One bar for each model call, on one scale for both runs. A long trace shows the calls around the chosen step. */
export function ContextChart({ stepper, cursor }: { stepper: Stepper; cursor: Cursor }): ReactNode {
  const { rows, sides, pick, rowOf } = stepper;
  const isPair = sides.length > 1;
  const [ref, size] = useSize();
  const columns = useMemo(
    () =>
      rows
        .map(({ before, after }, row) => ({ row, bars: [barOf('before', before), barOf('after', after)].flat() }))
        .filter(({ bars }) => bars.length > 0),
    [rows],
  );
  if (columns.length === 0)
    return <p className="secondary">{t('This trace does not record the size of its requests.')}</p>;

  const currentRow = rowOf(cursor.step);
  const current = columns.findLastIndex(
    ({ row, bars }) => row <= currentRow && bars.some((bar) => bar.side === cursor.side),
  );
  const fitting = Math.max(1, Math.floor((size?.width ?? 0) / (BAR_PITCH * sides.length + 4)));
  const from = Math.max(0, Math.min(current - Math.floor(fitting / 2), columns.length - fitting));
  const shown = columns.slice(from, from + fitting);
  const most = Math.max(1, ...shown.flatMap(({ bars }) => bars.map((bar) => bar.total)));
  const hasParts = shown.some(({ bars }) => bars[0]!.parts);
  return (
    <>
      <p className="row caption">
        <span className="grow clip">
          {hasParts ? t('Estimated tokens a call') : t('Input tokens a call')}
          {shown.length < columns.length && ` · ${from + 1}–${from + shown.length} / ${columns.length}`}
        </span>
        {hasParts &&
          PARTS.map(([part, name]) => (
            <span key={part} className="nowrap">
              <i className={`swatch part-${part}`} /> {name}
            </span>
          ))}
      </p>
      <div ref={ref} className="context-chart caption">
        {shown.map(({ row, bars }, index) => (
          <div key={row} data-current={from + index === current}>
            {bars.map(({ side, step, total, parts }) => (
              <button
                key={side}
                type="button"
                tabIndex={-1}
                title={parts ? PARTS.map(([part, name]) => `${name} ${tokens(parts[part])}`).join(', ') : undefined}
                onClick={() => pick({ side, step })}
              >
                {tokens(total)}
                <span className="context-bar part-tools" style={{ height: `calc((100% - 40px) * ${total / most})` }}>
                  {parts &&
                    PARTS.map(([part]) => <span key={part} className={`part-${part}`} style={{ flex: parts[part] }} />)}
                </span>
                <span className="nowrap">
                  {step.depth > 0 && '↳'}
                  {isPair && LETTERS[side]}
                  {step.number}
                </span>
              </button>
            ))}
          </div>
        ))}
      </div>
    </>
  );
}
