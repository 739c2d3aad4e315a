import { sum, sumKnown, unique } from '../collections';
import { promptTokens } from '../loop/pricing';
import { oneLine, shorten } from '../text';
import type { Trace, TraceEvent, Usage } from '../trace/events';
import { asText } from './formats/values';
import { combineUsage, type Format, type Recording, type Report, totalUsage } from './recording';

const LONGEST_TITLE = 160;
const SEARCHED_OF_RESULT = 300;
const SEARCHED_OF_TEXT = 10_000;

/** Null where no file gives the count. */
export type TokenTotals = Record<keyof Usage, number | null>;

export interface ConversationFigures {
  format: Format;
  /** Empty where the trace holds no text. */
  title: string;
  startedAt: string;
  durationMs: number;
  turns: number;
  modelCalls: number;
  toolCalls: number;
  /** Calls that failed. */
  errors: number;
  tokens: TokenTotals;
  isPartlyCounted: boolean;
  costUsd: number | null;
  /** In order of first use. */
  agents: string[];
  skills: string[];
}

export function addTokens(totals: readonly TokenTotals[]): TokenTotals {
  const add = (counter: keyof Usage): number | null => {
    const known = totals.flatMap((tokens) => tokens[counter] ?? []);
    return known.length === 0 && totals.length > 0 ? null : sum(known);
  };
  return { input: add('input'), output: add('output'), cacheWrite: add('cacheWrite'), cacheRead: add('cacheRead') };
}

/** A resumed process reports its session's totals in newer versions, and only its own in older ones. */
function distinctReports(reports: readonly Report[]): Report[] {
  const kept: Report[] = [];
  for (const report of reports.toSorted((first, second) => promptTokens(first.usage) - promptTokens(second.usage))) {
    const earlier = kept.at(-1);
    if (earlier && promptTokens(report.usage) >= promptTokens(earlier.usage) + report.listedPrompt) kept.pop();
    kept.push(report);
  }
  return kept;
}

function isFailure(event: TraceEvent): boolean {
  return event.kind === 'model' ? event.stopReason === 'error' : 'isError' in event && event.isError;
}

export function figuresOf({ format, title, reports }: Recording, { startedAt, events }: Trace): ConversationFigures {
  const models = events.filter((event) => event.kind === 'model');
  const turns = events.filter((event) => event.kind === 'user');
  const namesOf = (kind: TraceEvent['kind']): string[] =>
    unique(events.flatMap((event) => (event.kind === kind && 'name' in event ? event.name : [])));
  const listed = models.flatMap(({ usage }) => usage ?? []);
  const reported = distinctReports(reports);
  const usage = combineUsage(totalUsage(listed), totalUsage(reported.map((report) => report.usage)), Math.max);
  const unknown = { input: null, output: null, cacheWrite: null, cacheRead: null };
  const isUncounted = listed.length + reported.length === 0 && format !== 'claude-code';
  const isReported =
    reported.length > 0 && promptTokens(totalUsage(reported.map((report) => report.usage))) >= promptTokens(usage);
  const opening = turns[0]?.text ?? models.find(({ text }) => text)?.text ?? '';
  return {
    format,
    title: shorten(oneLine((title ?? opening).slice(0, 4 * LONGEST_TITLE)), LONGEST_TITLE),
    startedAt,
    durationMs: events.reduce((latest, { end }) => Math.max(latest, end), 0),
    turns: turns.length,
    modelCalls: models.length,
    toolCalls: events.filter(({ kind }) => kind === 'tool').length,
    errors: events.filter(isFailure).length,
    tokens: isUncounted ? unknown : format === 'kit' ? { ...unknown, input: usage.input } : usage,
    isPartlyCounted:
      !isReported && (isUncounted || format === 'kit' || format === 'stream-json' || listed.length < models.length),
    costUsd: isUncounted ? null : sumKnown((isReported ? reported : models).map(({ costUsd }) => costUsd)),
    agents: namesOf('agent'),
    skills: namesOf('skill'),
  };
}

/** A label as it stands among those of a conversation, so that one is found with a plain search. */
export function label(kind: 'agent' | 'skill' | 'tool' | 'failed' | 'chain', name: string | string[]): string {
  return `\n${kind}:${JSON.stringify(name)}\n`;
}

/** What a conversation can be filtered by. `failed` with no name stands for any failure. */
export function labelsOf({ events }: Trace, { agents, errors }: ConversationFigures): string {
  const used = events.flatMap((event) =>
    'name' in event ? [label(event.kind, event.name), event.isError ? label('failed', event.name) : ''] : [],
  );
  return unique([...used, label('chain', agents.toSorted()), errors > 0 ? label('failed', '') : '']).join('');
}

/** What a search looks through, in lower case: what was said and asked for, and how each result began. */
export function searchTextOf({ events }: Trace, { title }: ConversationFigures): string {
  const parts = events.map((event) =>
    'name' in event
      ? `${event.name} ${Object.values(event.input)
          .map((value) => asText(value).slice(0, SEARCHED_OF_TEXT))
          .join(' ')} ${event.result.slice(0, SEARCHED_OF_RESULT)}`
      : event.text.slice(0, SEARCHED_OF_TEXT),
  );
  // SQLite would take a NUL for the end of the text.
  return [title, ...parts].join('\n').replaceAll('\0', ' ').toLowerCase();
}
