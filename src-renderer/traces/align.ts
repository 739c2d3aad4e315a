import { diffArrays } from 'diff';
import { isCall, type Step } from './steps';

export type Side = 'before' | 'after';

export interface Row {
  before?: Step;
  after?: Step;
  /** Both runs did the same kind of thing here. */
  matches: boolean;
}

export const LETTERS = { before: 'A', after: 'B' };

/** Bounds the search for the best alignment, whose time grows with the square of the differences. */
const MOST_DIFFERENCES = 400;

export function otherSide(side: Side): Side {
  return side === 'after' ? 'before' : 'after';
}

/**
 * What a step is when the org chart is left out: a tool call is the same whoever makes it, and a subagent is the
 * skill that it was folded into. Null for a step that only leads to others.
 */
export function landmarkOf({ event, depth, isReply }: Step): string | null {
  if (event.kind === 'tool') return `tool ${event.name}`;
  if (isCall(event)) return `role ${event.name.replace(/^.*:|-skill(-\d+)?$/g, '')}`;
  if (isReply) return 'reply';
  return depth === 0 && (event.kind === 'user' || event.kind === 'outcome') ? event.kind : null;
}

function kindOf({ event }: Step): string {
  return isCall(event)
    ? `${event.kind} ${event.name}`
    : event.kind === 'model' && event.calls.length === 0
      ? 'summary'
      : event.kind;
}

/** Pairs steps with equal keys, in order. Lists that differ too much are matched a stretch at a time. */
function pairUp(before: Step[], after: Step[], keyOf: (step: Step) => string | null): [Step, Step][] {
  if (before.length === 0 || after.length === 0) return [];
  const parts = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MOST_DIFFERENCES });
  if (!parts) return pairInStretches(before, after, keyOf);
  const pairs: [Step, Step][] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed)
      for (let index = 0; index < count; index++) pairs.push([before[left + index]!, after[right + index]!]);
    if (!added) left += count;
    if (!removed) right += count;
  }
  return pairs;
}

function pairInStretches(before: Step[], after: Step[], keyOf: (step: Step) => string | null): [Step, Step][] {
  const length = MOST_DIFFERENCES / 8;
  const pairs: [Step, Step][] = [];
  for (let left = 0, right = 0; left < before.length && right < after.length;) {
    const found = pairUp(before.slice(left, left + length), after.slice(right, right + length), keyOf);
    // The later pairs of a stretch were chosen without seeing what follows, so they are found again.
    const sure = found.slice(0, Math.ceil(found.length / 2));
    const last = sure.at(-1);
    pairs.push(...sure);
    left = last ? before.indexOf(last[0], left) + 1 : left + length;
    right = last ? after.indexOf(last[1], right) + 1 : right + length;
  }
  return pairs;
}

/** Lays out two unbroken stretches of steps around their pairs. `between` lays out what lies between two pairs. */
function around(
  before: Step[],
  after: Step[],
  pairs: [Step, Step][],
  between: (before: Step[], after: Step[]) => Row[],
): Row[] {
  const blocks: Row[][] = [];
  let [left, right] = [0, 0];
  for (const [first, second] of pairs) {
    const [nextLeft, nextRight] = [first.number - before[0]!.number, second.number - after[0]!.number];
    blocks.push(between(before.slice(left, nextLeft), after.slice(right, nextRight)));
    blocks.push([{ before: first, after: second, matches: true }]);
    [left, right] = [nextLeft + 1, nextRight + 1];
  }
  return [...blocks, between(before.slice(left), after.slice(right))].flat();
}

function sideBySide(before: Step[], after: Step[]): Row[] {
  return Array.from({ length: Math.max(before.length, after.length) }, (_, index) => ({
    before: before[index],
    after: after[index],
    matches: false,
  }));
}

/** Puts like steps on one row: first the landmarks, at whatever depth, and then the steps between them. */
export function align(before: Step[], after: Step[]): Row[] {
  if (before.length === 0) return sideBySide(before, after);
  const landmarks = pairUp(before.filter(landmarkOf), after.filter(landmarkOf), landmarkOf);
  return around(before, after, landmarks, (left, right) =>
    around(left, right, pairUp(left, right, kindOf), sideBySide),
  );
}

/** The step of one side that is on a row, or else the next one down, or else its last. */
export function stepNear(rows: Row[], index: number, side: Side): Step | undefined {
  return (rows.find((row, at) => at >= index && row[side]) ?? rows.findLast((row) => row[side]))?.[side];
}

/** Leaves out the steps inside those that are collapsed. */
export function withoutCollapsed(rows: Row[], collapsed: (side: Side, step: Step) => boolean): Row[] {
  const hiddenUpTo = { before: 0, after: 0 };
  const shown = (row: Row, side: Side): Step | undefined => {
    const step = row[side];
    if (!step || step.number <= hiddenUpTo[side]) return undefined;
    if (step.inside > 0 && collapsed(side, step)) hiddenUpTo[side] = step.number + step.inside;
    return step;
  };
  return rows.flatMap((row) => {
    const [before, after] = [shown(row, 'before'), shown(row, 'after')];
    return before || after ? { ...row, before, after } : [];
  });
}
