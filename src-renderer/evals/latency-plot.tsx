import type { ReactNode } from 'react';
import type { Evaluation, SideSummary } from '../../src-main/api/contract';
import { duration } from '../ui/format';
import { t } from '../ui/i18n';
import { timeTicks } from '../ui/ticks';

const STRIP_HEIGHT = 56;
/** Multiples of the golden ratio spread dots evenly, and put each in the same place every time. */
const SPREAD = 0.618034;

function Strip({
  name,
  isBefore,
  summary,
  latencies,
  most,
}: {
  name: string;
  isBefore?: boolean;
  summary: SideSummary;
  latencies: number[];
  most: number;
}): ReactNode {
  const at = (ms: number): string => `${(ms / most) * 100}%`;
  return (
    <div>
      <p className="row caption">
        <strong className="grow">{name}</strong> p50 {duration(summary.latencyMs)} · p95{' '}
        {duration(summary.latencyP95Ms)}
      </p>
      <svg className="latency-strip" data-before={isBefore} height={STRIP_HEIGHT} aria-hidden>
        {timeTicks(most).map((tick) => (
          <line key={tick.ms} className="latency-grid" x1={at(tick.ms)} x2={at(tick.ms)} y2="100%" />
        ))}
        {latencies.map((ms, index) => (
          <circle key={index} cx={at(ms)} cy={6 + ((index * SPREAD) % 1) * (STRIP_HEIGHT - 12)} r={2.2} />
        ))}
        <line x1={at(summary.latencyMs)} x2={at(summary.latencyMs)} y2="100%" />
        <line x1={at(summary.latencyP95Ms)} x2={at(summary.latencyP95Ms)} y2="100%" strokeDasharray="3 2" />
      </svg>
    </div>
  );
}

export function LatencyPlot({ evaluation: { before, after, tasks } }: { evaluation: Evaluation }): ReactNode {
  const latenciesOf = (side: 'before' | 'after'): number[] =>
    tasks.flatMap((task) => task[side]?.runs.map((run) => run.latencyMs) ?? []);
  const most = Math.max(1, ...latenciesOf('before'), ...latenciesOf('after')) * 1.05;
  const gain = before && after ? before.latencyMs - after.latencyMs : 0;

  return (
    <section className="latency card padded stack" aria-label={t('Latency')}>
      <div className="row">
        <h3 className="grow">{t('Latency')}</h3>
        <small>{t('One dot per run')}</small>
      </div>
      {before && <Strip name={t('Before')} isBefore summary={before} latencies={latenciesOf('before')} most={most} />}
      {after && (
        <Strip name={before ? t('After') : t('Now')} summary={after} latencies={latenciesOf('after')} most={most} />
      )}
      <div className="latency-axis caption">
        {timeTicks(most).map((tick) => (
          <span key={tick.ms} style={{ left: `${(tick.ms / most) * 100}%` }}>
            {tick.label}
          </span>
        ))}
      </div>
      {Math.abs(gain) >= 10 && (
        <p className="secondary">
          <b className={gain > 0 ? 'better' : 'worse'}>
            {gain > 0
              ? t('↓ {{time}} faster at p50', { time: duration(gain) })
              : t('↑ {{time}} slower at p50', { time: duration(-gain) })}
          </b>
        </p>
      )}
    </section>
  );
}
