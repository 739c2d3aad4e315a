import type { FigureSource } from './eval-views';

export const UNKNOWN = 'unknown';

/** Never rounds to all or nothing what is neither. */
export function percent(share: number | null): string {
  if (share === null) return UNKNOWN;
  const whole = Math.round(share * 100);
  if (whole === 100 && share < 1 - 1e-9) return '>99%';
  return whole === 0 && share > 1e-9 ? '<1%' : `${whole}%`;
}

export function seconds(milliseconds: number | null): string {
  return milliseconds === null ? UNKNOWN : `${(milliseconds / 1000).toFixed(milliseconds < 1000 ? 2 : 1)} s`;
}

/** One run often costs less than a cent, so small sums keep more digits. */
export function dollars(usd: number | null): string {
  if (usd === null) return UNKNOWN;
  if (usd > 0 && usd < 0.0001) return '<$0.0001';
  return `$${usd.toFixed(usd === 0 || usd >= 0.1 ? 2 : usd >= 0.01 ? 3 : 4)}`;
}

export function sourceLabel({ model, runner, demo }: FigureSource): string {
  return `${demo ? `scripted demo model (as ${model})` : model}, ${runner} runner`;
}

const AGE_UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** The time between two ISO times, such as "3 hours". */
export function age(from: string, to: string): string {
  const elapsed = Date.parse(to) - Date.parse(from);
  if (Number.isNaN(elapsed)) return UNKNOWN;
  const unit = AGE_UNITS.find(([, length]) => elapsed >= length);
  if (!unit) return 'under a minute';
  const count = Math.floor(elapsed / unit[1]);
  return `${count} ${unit[0]}${count === 1 ? '' : 's'}`;
}
