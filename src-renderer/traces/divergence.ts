import type { ToolEvent } from '../../src-main/core/trace/events';
import { landmarkOf, otherSide, type Row, type Side } from './align';
import { isCall, ownerOf, type Step } from './steps';

export interface Difference {
  /** `unmatched`: the other run never makes this call, or makes it fewer times. */
  kind: 'unmatched' | 'arguments' | 'error' | 'stop' | 'route' | 'reply';
  side: Side;
  step: Step;
}

const SIDES: Side[] = ['before', 'after'];

function inputKey({ input }: ToolEvent): string {
  return JSON.stringify(Object.entries(input).toSorted(([left], [right]) => (left < right ? -1 : 1)));
}

/** Two calls with one key did the same work. A read counts by what it found, and a write by what it was asked. */
function workKey(event: ToolEvent): string {
  return `${event.name} ${event.isError} ${inputKey(event)}`;
}

function findingKey(event: ToolEvent): string {
  return event.isAction ? workKey(event) : `${event.name} ${event.isError} ${event.result}`;
}

/** Takes out of both lists the steps that have a partner with their key, wherever in the other run it lies. */
function withoutPartners(steps: Record<Side, Step[]>, keyOf: (step: Step) => string | null): Record<Side, Step[]> {
  const lacking = (side: Side): Step[] => {
    const counts = new Map<string | null, number>();
    for (const key of steps[otherSide(side)].map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
    return steps[side].filter((step) => {
      const key = keyOf(step);
      const left = counts.get(key) ?? 0;
      counts.set(key, left - 1);
      return left <= 0;
    });
  };
  return { before: lacking('before'), after: lacking('after') };
}

function stepsWhere(rows: Row[], wanted: (step: Step) => boolean): Record<Side, Step[]> {
  const of = (side: Side): Step[] => rows.flatMap(({ [side]: step }) => (step && wanted(step) ? step : []));
  return { before: of('before'), after: of('after') };
}

function differencesInWork(rows: Row[]): Difference[] {
  const tools = stepsWhere(rows, ({ event }) => event.kind === 'tool');
  const unlike = withoutPartners(
    withoutPartners(tools, ({ event }) => workKey(event as ToolEvent)),
    ({ event }) => findingKey(event as ToolEvent),
  );
  const odd = new Set([...unlike.before, ...unlike.after]);
  const stops = withoutPartners(
    stepsWhere(rows, ({ event }) => event.kind === 'stop'),
    () => 'stop',
  );
  const lone = withoutPartners(unlike, landmarkOf);
  const [stopped, unmatched] = [stops, lone].map(({ before, after }) => new Set([...before, ...after]));
  return rows.flatMap((row): Difference | [] => {
    const side = SIDES.find((candidate) => odd.has(row[candidate]!) || stopped!.has(row[candidate]!));
    if (!side) return [];
    const step = row[side]!;
    if (step.event.kind === 'stop') return { kind: 'stop', side, step };
    if (unmatched!.has(step)) return { kind: 'unmatched', side, step };
    const erring = SIDES.filter((candidate) => (row[candidate]?.event as ToolEvent | undefined)?.isError);
    return erring.length === 1
      ? { kind: 'error', side: erring[0]!, step: row[erring[0]!]! }
      : { kind: 'arguments', side, step };
  });
}

/** Subagents and skills that the other run has nothing in place of. One that was merged away has its successor. */
function skippedRoles(rows: Row[]): Difference[] {
  const roles = withoutPartners(
    stepsWhere(rows, ({ event }) => isCall(event) && event.kind !== 'tool'),
    landmarkOf,
  );
  const lone = new Set([...roles.before, ...roles.after]);
  return rows.flatMap((row) =>
    SIDES.filter((side) => lone.has(row[side]!) && !lone.has(row[otherSide(side)]!)).map((side): Difference => ({
      kind: 'route',
      side,
      step: row[side]!,
    })),
  );
}

function firstUnlikeReply(rows: Row[]): Difference[] {
  const textOf = (step?: Step): string => (step && !isCall(step.event) ? step.event.text : '');
  const row = rows.find(({ before, after }) => after?.isReply && textOf(before) !== textOf(after));
  return row ? [{ kind: 'reply', side: 'after', step: row.after! }] : [];
}

/**
 * Where two runs did different work, in order. Who made a call, the order of calls, extra model turns and a reworded
 * query that found the same thing do not count: a fold changes those on purpose. Only where the work is the same
 * does a different route count, and after that a different reply.
 */
export function findDifferences(rows: Row[]): Difference[] {
  if (!rows.some((row) => row.before)) return [];
  const [work, skipped] = [differencesInWork(rows), skippedRoles(rows)];
  const [first] = work;
  if (!first) return skipped.length > 0 ? skipped : firstUnlikeReply(rows);
  // Work that went missing because its subagent was never asked began to go missing there.
  const cause = skipped.find(({ step }) => step === ownerOf(first.step));
  return cause ? [cause, ...work] : work;
}
