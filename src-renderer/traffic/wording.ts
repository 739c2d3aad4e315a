import type { ImportOutcome, TokenTotals } from '../../src-main/api/contract';
import { duration } from '../ui/format';
import { language, t } from '../ui/i18n';

const COMPACT = new Intl.NumberFormat(language, { notation: 'compact', maximumFractionDigits: 1 });
const DAY = new Intl.DateTimeFormat(language, { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });

export function compact(amount: number | null): string {
  return amount === null ? t('unknown') : COMPACT.format(amount);
}

export function exact(amount: number | null): string {
  return amount === null ? t('unknown') : amount.toLocaleString(language);
}

export function dayRange(from: string, to: string): string {
  return DAY.formatRange(new Date(from), new Date(to));
}

export function moment(time: string): string {
  return MOMENT.format(new Date(time));
}

export function megabytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}

/** A conversation can last hours, where a run lasts seconds. */
export function lasting(ms: number): string {
  if (ms === 0) return '–';
  if (ms < 120_000) return duration(ms);
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** Everything that the model read, cached or not. */
export function tokensIn({ input, cacheWrite, cacheRead }: TokenTotals): number | null {
  return input === null ? null : input + (cacheWrite ?? 0) + (cacheRead ?? 0);
}

export function chainName(agents: string[]): string {
  return agents.join(' → ') || t('Main loop alone');
}

export function conversationCount(count: number): string {
  return t('{{amount}} conversations', { count, amount: exact(count), defaultValue_one: '1 conversation' });
}

export function describeOutcome({ added, updated, leftOut, isCancelled }: ImportOutcome): string {
  const parts = [
    isCancelled && t('Cancelled. What was stored stays, and importing again adds the rest.'),
    added > 0 && t('Added {{conversations}}.', { conversations: conversationCount(added) }),
    updated > 0 && t('Updated {{conversations}}.', { conversations: conversationCount(updated) }),
    leftOut > 0 && t('Left out {{conversations}} of another folder.', { conversations: conversationCount(leftOut) }),
  ];
  return parts.filter(Boolean).join(' ') || t('Nothing was new.');
}
