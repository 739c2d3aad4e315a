import type { ReactNode } from 'react';
import type { Evaluation, SideSummary } from '../../src-main/api/contract';
import { OutcomeBadge, type Outcome } from '../ui/badge';
import { Meter } from '../ui/controls';
import { dollars, duration, percent } from '../ui/format';
import { t } from '../ui/i18n';

/** Smaller relative differences in latency and cost are called the same. */
const NOTABLE = 0.05;
const USUAL_K = 4;

interface Metric {
  label: string;
  read: (side: SideSummary) => number | null;
  show: (value: number) => string;
  /** Words for a fall and for a rise. A rate gets neutral ones: only the verdict can tell it from noise. */
  words: [Outcome, Outcome];
  isRate?: boolean;
  second?: (side: SideSummary) => string;
  interval?: (side: SideSummary) => [number, number];
}

function listMetrics(sides: SideSummary[]): Metric[] {
  const depth = Math.min(USUAL_K, ...sides.map((side) => side.passHatK.length));
  const rate = { show: percent, words: ['lower', 'higher'] as Metric['words'], isRate: true };
  return [
    { ...rate, label: t('Pass rate'), read: (side) => side.passRate, interval: (side) => side.interval },
    ...(depth > 1
      ? [
          {
            ...rate,
            label: t('pass^{{depth}} ({{depth}} of {{depth}} pass)', { depth }),
            read: (side: SideSummary) => side.passHatK[depth - 1] ?? null,
          },
        ]
      : []),
    {
      label: t('Latency p50 / p95'),
      read: (side) => side.latencyMs,
      show: duration,
      words: ['faster', 'slower'],
      second: (side) => ` / ${duration(side.latencyP95Ms)}`,
    },
    { label: t('Cost per run'), read: (side) => side.costUsd, show: dollars, words: ['cheaper', 'dearer'] },
    ...(sides.some((side) => side.routeAccuracy !== null)
      ? [{ ...rate, label: t('Right route taken'), read: (side: SideSummary) => side.routeAccuracy }]
      : []),
  ];
}

function compare({ isRate, show, words }: Metric, was: number, now: number): Outcome {
  const isSame = show(was) === show(now) || (!isRate && Math.abs(now - was) < was * NOTABLE);
  return isSame ? 'same' : words[now < was ? 0 : 1];
}

function Interval({
  value,
  range: [low, high],
  accent,
}: {
  value: number;
  range: [number, number];
  accent: boolean;
}): ReactNode {
  return (
    <span className="interval" data-accent={accent}>
      <span style={{ left: percent(low), width: percent(high - low) }} />
      <i style={{ left: percent(value) }} />
    </span>
  );
}

function MetricCard({
  metric,
  before,
  after,
}: {
  metric: Metric;
  before: SideSummary | null;
  after: SideSummary;
}): ReactNode {
  const { label, read, show, second, interval } = metric;
  const now = read(after);
  const was = before && read(before);
  const scale = metric.isRate ? 1 : Math.max(now ?? 0, was ?? 0) * 1.15 || 1;
  const notes = [
    before && was !== null && t('from {{value}}', { value: show(was) + (second?.(before) ?? '') }),
    interval &&
      t('95% interval {{range}}', {
        range: interval(after)
          .map((end) => Math.round(end * 100))
          .join('–'),
      }),
  ];
  const bars = [
    { name: t('Before'), side: before, value: was },
    { name: before ? t('After') : t('Now'), side: after, value: now },
  ];

  return (
    <section className="metric card" aria-label={label}>
      <div className="row secondary">
        <span className="clip grow" title={label}>
          {label}
        </span>
        {now !== null && was !== null && <OutcomeBadge outcome={compare(metric, was, now)} />}
      </div>
      <p className="metric-value">
        {now === null ? t('Unknown') : show(now)}
        <span>{second?.(after)}</span>
      </p>
      <small>{notes.filter(Boolean).join(' · ')}</small>
      {bars.map(
        ({ name, side, value }) =>
          side &&
          value !== null && (
            <div key={name} className="metric-bar caption">
              {name}
              {interval ? (
                <Interval value={value} range={interval(side)} accent={side === after} />
              ) : (
                <Meter share={value / scale} accent={side === after} />
              )}
            </div>
          ),
      )}
    </section>
  );
}

export function Metrics({
  before,
  after,
  evaluation,
}: {
  before: SideSummary | null;
  after: SideSummary;
  evaluation: Evaluation;
}): ReactNode {
  return (
    <div className={`metrics ${evaluation.stale ? 'stale' : ''}`}>
      {listMetrics(before ? [before, after] : [after]).map((metric) => (
        <MetricCard key={metric.label} metric={metric} before={before} after={after} />
      ))}
    </div>
  );
}
