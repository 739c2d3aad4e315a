import './node-figures.css';
import type { ReactNode } from 'react';
import type { NodeView, VariantView } from '../../src-main/api/contract';
import { count, dollars, duration, modelLabel, percent, sourceLabel } from '../ui/format';

const points = (share: number): string => count(Math.round(share * 100), 'pt');

/** A difference under `least` would be printed as zero, or is within the clock's noise. */
const MEASURES = [
  { key: 'passRate', label: 'Pass', show: percent, showDelta: points, least: 0.005, good: 1 },
  { key: 'latencyMs', label: 'p50', show: duration, showDelta: duration, least: 10, good: -1 },
  { key: 'costUsd', label: 'Cost', show: dollars, showDelta: dollars, least: 0.0005, good: -1 },
] as const;

function Delta({
  measure,
  amount,
}: {
  measure: (typeof MEASURES)[number];
  amount: number | null | undefined;
}): ReactNode {
  if (amount === null || amount === undefined) return <small />;
  if (Math.abs(amount) < measure.least) return <small>same</small>;
  return (
    <small className={Math.sign(amount) === measure.good ? 'better' : 'worse'}>
      {amount > 0 ? '↑' : '↓'} {measure.showDelta(Math.abs(amount))}
    </small>
  );
}

interface FiguresProps {
  node: NodeView;
  variant: VariantView;
  /** Side by side, for a wide card. */
  across?: boolean;
}

export function NodeFigures({ node: { figures, delta }, variant, across }: FiguresProps): ReactNode {
  if (!figures)
    return (
      <p className="figures-none secondary">{variant.source ? 'No run reached it' : 'No run has reached it yet'}</p>
    );
  return (
    <div className={`figures ${variant.stale ? 'stale' : ''}`} data-across={across}>
      {MEASURES.map((measure) => {
        const value = figures[measure.key];
        return (
          <div key={measure.key}>
            <span className="muted">{measure.label}</span> <b>{value === null ? 'unknown' : measure.show(value)}</b>{' '}
            <Delta measure={measure} amount={delta?.[measure.key]} />
          </div>
        );
      })}
    </div>
  );
}

export function FigureOrigin({ node, variant: { source, stale } }: FiguresProps): ReactNode {
  if (!node.figures || !source) return null;
  return (
    <small className="figures-origin clip" title={`${count(node.figures.runs, 'run')} · ${sourceLabel(source)}`}>
      {stale && 'Stale · '}
      {modelLabel(source)}
    </small>
  );
}
