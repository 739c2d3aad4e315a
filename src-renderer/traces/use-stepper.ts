import { useMemo, useState } from 'react';
import type { CheckResult } from '../../src-main/api/contract';
import type { Trace } from '../../src-main/core/trace/events';
import { align, landmarkOf, otherSide, stepNear, withoutCollapsed, type Row, type Side } from './align';
import { findDifferences, type Difference } from './divergence';
import { findSteps } from './step-words';
import { toSteps, wentWrong, type Step } from './steps';

/** A trace, with what is known of it where it is a run. */
export interface Shown {
  trace: Trace;
  variant?: string;
  taskId?: string;
  /** Its id among the traffic. */
  conversation?: number;
  passed?: boolean;
  checks?: CheckResult[];
}

export interface Cursor {
  side: Side;
  step: Step;
}

export interface Opening {
  side?: Side;
  /** The id of the event to open at. */
  event?: number;
  /** Text to find, and to open at. */
  find?: string;
  /** The trace is still growing: stay on its newest step until the user picks one. */
  live?: boolean;
}

export interface Stepper {
  sides: Side[];
  steps: Record<Side, Step[]>;
  /** Less the steps that are collapsed. */
  rows: Row[];
  differences: Difference[];
  cursor: Cursor | undefined;
  /** Its place in `rows`, or -1 while it is collapsed away. */
  rowOf: (step: Step) => number;
  /** The step that the other run took in its place. */
  partnerOf: (cursor: Cursor) => Step | undefined;
  /** What one run does where a difference lies. */
  deedAt: (difference: Difference, side: Side) => Step | undefined;
  pick: (cursor: Cursor) => void;
  move: (offset: number) => void;
  crossOver: () => void;
  isCollapsed: (side: Side, step: Step) => boolean;
  toggle: (cursor: Cursor) => void;
}

const NO_EVENTS: Trace['events'] = [];

function indexRows(rows: Row[]): Map<Step | undefined, number> {
  const places = new Map<Step | undefined, number>();
  rows.forEach(({ before, after }, index) => places.set(before, index).set(after, index));
  return places;
}

function keyOf(side: Side, step: Step): string {
  return `${side} ${step.event.id}`;
}

/** One selection, kept as ids, from which every pane is derived. */
export function useStepper(before: Shown | undefined, after: Shown, opening: Opening): Stepper {
  const [earlier, later] = [before?.trace.events ?? NO_EVENTS, after.trace.events];
  const { steps, allRows, places, differences } = useMemo(() => {
    const both = { before: toSteps(earlier), after: toSteps(later) };
    const aligned = align(both.before, both.after);
    return { steps: both, allRows: aligned, places: indexRows(aligned), differences: findDifferences(aligned) };
  }, [earlier, later]);
  const [picked, setPicked] = useState<{ side: Side; event: number }>();
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const { rows, shownPlaces } = useMemo(() => {
    if (collapsed.size === 0) return { rows: allRows, shownPlaces: places };
    const shown = withoutCollapsed(allRows, (side, step) => collapsed.has(keyOf(side, step)));
    return { rows: shown, shownPlaces: indexRows(shown) };
  }, [allRows, places, collapsed]);

  function deedAt(difference: Difference, side: Side): Step | undefined {
    if (side === difference.side) return difference.step;
    const from = places.get(difference.step)!;
    return allRows.find(
      ({ [side]: step }, index) => index >= from && step && (landmarkOf(step) || wentWrong(step.event)),
    )?.[side];
  }

  /** Where a run most likely went wrong: where it left the other, met an error, or else gave its answer. */
  function openingStep(side: Side): Step | undefined {
    const own = steps[side];
    if (opening.live) return own.at(-1);
    const hasFailed = (side === 'after' ? after : before)?.passed === false;
    return (
      own.find(({ event }) => event.id === opening.event) ??
      findSteps(own, opening.find ?? '')[0] ??
      (differences[0] && (deedAt(differences[0], side) ?? own.at(-1))) ??
      (hasFailed ? (own.find(({ event }) => wentWrong(event)) ?? own.findLast((step) => step.isReply)) : undefined) ??
      own[0]
    );
  }

  const side = picked?.side ?? opening.side ?? 'after';
  const step = steps[side].find(({ event }) => event.id === picked?.event) ?? openingStep(side);

  function pick(next: Cursor): void {
    setPicked({ side: next.side, event: next.step.event.id });
    if (shownPlaces.has(next.step)) return;
    const opened = new Set(collapsed);
    for (let outer = next.step.parent; outer; outer = outer.parent) opened.delete(keyOf(next.side, outer));
    setCollapsed(opened);
  }

  function pickNear(index: number, wanted: Side): void {
    const near = stepNear(rows, index, wanted);
    if (near) pick({ side: wanted, step: near });
  }

  return {
    sides: before ? ['before', 'after'] : ['after'],
    steps,
    rows,
    differences,
    cursor: step && { side, step },
    rowOf: (wanted) => shownPlaces.get(wanted) ?? -1,
    partnerOf(cursor) {
      const row = allRows[places.get(cursor.step)!];
      return row?.matches ? row[otherSide(cursor.side)] : undefined;
    },
    deedAt,
    pick,
    move(offset) {
      const shown = collapsed.size === 0 ? steps[side] : steps[side].filter((other) => shownPlaces.has(other));
      const next = shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(step!) + offset))];
      if (next) pick({ side, step: next });
    },
    crossOver: () => pickNear(shownPlaces.get(step)!, otherSide(side)),
    isCollapsed: (ofSide, outer) => collapsed.has(keyOf(ofSide, outer)),
    toggle(cursor) {
      const outer = cursor.step.inside > 0 ? cursor.step : cursor.step.parent;
      if (!outer) return;
      const next = new Set(collapsed);
      if (!next.delete(keyOf(cursor.side, outer))) next.add(keyOf(cursor.side, outer));
      setCollapsed(next);
      setPicked({ side: cursor.side, event: outer.event.id });
    },
  };
}
