import { isRecord } from '../../project/frontmatter';
import { shorten } from '../../text';

/** About 100,000 tokens, which is more than a model is ever shown of one result. */
const LONGEST_TEXT = 400_000;
const LATEST_TIME = Date.UTC(9999, 0);

export type Row = Record<string, unknown>;

/** Rows come from programs that change without notice, so no field is taken on trust. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function recordOf(value: unknown): Row {
  return isRecord(value) ? value : {};
}

export function recordsOf(value: unknown): Row[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** A number that is not negative, given as one or as text. */
export function amountOf(value: unknown): number | undefined {
  const amount = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof amount === 'number' && amount >= 0 && amount <= Number.MAX_VALUE ? amount : undefined;
}

/** Any value as text of a bounded length. */
export function asText(value: unknown): string {
  return shorten(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''), LONGEST_TEXT);
}

export function validTime(milliseconds: number): number | undefined {
  return milliseconds >= 0 && milliseconds < LATEST_TIME ? milliseconds : undefined;
}

/** An ISO time. One without a zone is in UTC, so that a file reads the same everywhere. */
export function isoTimeOf(value: unknown): number | undefined {
  const text = textOf(value)?.trim();
  if (!text || !/^\d{4}-\d\d-\d\d/.test(text)) return undefined;
  const lacksZone = !text.endsWith('Z') && /[T ]\d\d:\d\d(:[\d.]+)?$/.test(text);
  return validTime(Date.parse(lacksZone ? `${text}Z` : text));
}
