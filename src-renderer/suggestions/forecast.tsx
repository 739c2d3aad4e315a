import type { ReactNode } from 'react';
import type { Saving } from '../../src-main/api/contract';
import { useQuery } from '../state/use-query';
import { duration, sourceLabel, tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { Facts } from '../ui/notes';

/** As the change that it makes: "−1 model calls · −2.1 s". */
export function describeSaving({ calls, seconds, tokens: input }: Saving): string {
  const signed = (saved: number, format: (size: number) => string): string =>
    `${saved < 0 ? '+' : '−'}${format(Math.abs(saved))}`;
  return [
    t('{{change}} model calls', { change: signed(calls, (size) => size.toFixed(1)) }),
    seconds !== null && signed(1000 * seconds, duration),
    input !== null && t('{{change}} input tokens', { change: signed(input, tokens) }),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** What a fold or merge was expected to save, beside what it did. */
export function Forecast({ variant }: { variant: string }): ReactNode {
  const { data: view, isCurrent } = useQuery('getForecast', [variant]);
  if (!view || !isCurrent) return null;
  const { forecast, measured } = view;
  return (
    <section className="inspector-section">
      <h3>{t('Each time it applies')}</h3>
      <Facts
        facts={{
          [t('Forecast')]: describeSaving(forecast),
          [t('Measured')]: measured ? describeSaving(measured) : t('Not yet'),
        }}
      />
      {measured && <small>{sourceLabel(measured.source)}</small>}
    </section>
  );
}
