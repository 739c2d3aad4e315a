import { diffArrays } from 'diff';
import type { TraceEvent } from '../../src-main/core/trace/events';

export type Side = 'before' | 'after';

export interface Step {
  event: TraceEvent;
  /** How many subagents deep it happened. */
  depth: number;
  /** Its place in its own run, from 1. */
  number: number;
}

export interface Row {
  before?: Step;
  after?: Step;
  /** Both runs did the same thing here. */
  matches: boolean;
}

/** Past this many differences two runs have too little in common to align, and are shown step against step. */
const MOST_DIFFERENCES = 1000;

/** Each subagent's events follow its call, even where subagents ran at once. */
export function toSteps(events: TraceEvent[]): Step[] {
  const children = new Map<number | null, TraceEvent[]>();
  for (const event of events) {
    if (!children.has(event.parent)) children.set(event.parent, []);
    children.get(event.parent)!.push(event);
  }
  const steps: Step[] = [];
  const visit = (parent: number | null, depth: number): void => {
    for (const event of children.get(parent) ?? []) {
      steps.push({ event, depth, number: steps.length + 1 });
      visit(event.id, depth + 1);
    }
  };
  visit(null, 0);
  return steps;
}

function signature({ event, depth }: Step): string {
  if (event.kind === 'model') return `${depth} ${event.calls.length > 0 ? 'model' : 'reply'}`;
  return `${depth} ${event.kind} ${'name' in event ? event.name : ''}`;
}

function zip(before: Step[], after: Step[], matches: boolean): Row[] {
  return Array.from({ length: Math.max(before.length, after.length) }, (_, index) => ({
    before: before[index],
    after: after[index],
    matches,
  }));
}

/** Puts like steps on one row, and between them what each run did instead. */
export function align(before: Step[], after: Step[]): Row[] {
  const parts = diffArrays(before.map(signature), after.map(signature), { maxEditLength: MOST_DIFFERENCES });
  if (!parts) return zip(before, after, false);
  const blocks: Row[][] = [];
  const start = { before: 0, after: 0 };
  const end = { before: 0, after: 0 };
  const close = (matches: boolean): void => {
    blocks.push(zip(before.slice(start.before, end.before), after.slice(start.after, end.after), matches));
    Object.assign(start, end);
  };
  for (const { added, removed, count } of parts) {
    const matches = !added && !removed;
    if (matches) close(false);
    if (!added) end.before += count;
    if (!removed) end.after += count;
    if (matches) close(true);
  }
  close(false);
  return blocks.flat();
}

/** The first row at which two runs call different things, or -1. */
export function firstDivergence(rows: Row[]): number {
  if (!rows.some((row) => row.before)) return -1;
  return rows.findIndex((row) => !row.matches && [row.before, row.after].some((step) => step && 'name' in step.event));
}

/** Where a failed run most likely went wrong: where it left the other run, met an error, or else gave its answer. */
export function failureRow(rows: Row[], side: Side): number {
  const divergence = firstDivergence(rows);
  const nearest = divergence < 0 ? -1 : rows.findIndex((row, index) => index >= divergence && row[side]);
  const error = rows.findIndex(
    ({ [side]: step }) => step && (step.event.kind === 'stop' || ('isError' in step.event && step.event.isError)),
  );
  return [nearest, error].find((index) => index >= 0) ?? rows.findLastIndex((row) => row[side]);
}
