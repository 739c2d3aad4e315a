import { boundsOf, centreOf, type Box, type Point } from './geometry';
import { GAP } from './layout';

export interface Route {
  path: string;
  label: Point;
  /** An arrowhead, for an edge that does not run downwards as the others do. */
  tip: string | null;
}

type Span = [from: Box, to: Box];

const PORT_SPACING = 36;
const SIDEWAYS_DIP = 28;
const DEEPEST_DIP = 72;

function curve(from: Point, to: Point): string {
  const middle = (from.y + to.y) / 2;
  return `C${from.x},${middle} ${to.x},${middle} ${to.x},${to.y}`;
}

function bottomOf(box: Box): number {
  return box.y + box.height;
}

function tipAt({ x, y }: Point): string {
  return `M${x},${y}l5,8h-10z`;
}

/** Edges leave and enter a box side by side, in the order of their far ends, so that they do not cross there. */
function ports(spans: Span[], near: 0 | 1): Map<Span, number> {
  const byBox = new Map<Box, Span[]>();
  for (const span of spans.toSorted((left, right) => centreOf(left[1 - near]!).x - centreOf(right[1 - near]!).x)) {
    (byBox.get(span[near]) ?? byBox.set(span[near], []).get(span[near])!).push(span);
  }
  return new Map(
    [...byBox].flatMap(([box, own]) => {
      const spacing = Math.min(PORT_SPACING, (box.width * 0.7) / own.length);
      return own.map((span, place) => [span, centreOf(box).x + (place - (own.length - 1) / 2) * spacing] as const);
    }),
  );
}

function nearestGap(row: Box[], x: number): number {
  const gaps = [row[0]!.x - GAP / 2, ...row.map((box) => box.x + box.width + GAP / 2)];
  if (x < gaps[0]! || x > gaps.at(-1)!) return x;
  return gaps.reduce((best, gap) => (Math.abs(gap - x) < Math.abs(best - x) ? gap : best));
}

/** Passes between the cards of the rows on its way, so that it never seems to end at one of them. */
function routeDown(start: Point, end: Point, rows: { boxes: Box[]; band: Box }[]): Omit<Route, 'tip'> {
  let path = `M${start.x},${start.y}`;
  let from = start;
  for (const { boxes, band } of rows.filter((row) => row.band.y > start.y && bottomOf(row.band) < end.y)) {
    const top = { x: nearestGap(boxes, end.x), y: band.y };
    path += `${curve(from, top)}v${band.height}`;
    from = { x: top.x, y: bottomOf(band) };
  }
  // Near its end, where edges from one box have spread apart.
  const label = { x: from.x + (end.x - from.x) * 0.82, y: from.y + (end.y - from.y) * 0.66 };
  return { path: path + curve(from, end), label };
}

/** A longer edge dips deeper, so that it clears the shorter ones. */
function routeSideways([from, to]: Span): Route {
  const distance = centreOf(to).x - centreOf(from).x;
  const inset = Math.sign(distance) * Math.max(24, 64 - Math.abs(distance) / 20);
  const [start, end] = [
    { x: centreOf(from).x + inset, y: bottomOf(from) },
    { x: centreOf(to).x - inset, y: bottomOf(to) },
  ];
  const dip = Math.max(start.y, end.y) + Math.min(DEEPEST_DIP, SIDEWAYS_DIP + Math.abs(distance) / 20);
  return {
    path: `M${start.x},${start.y}C${start.x},${dip} ${end.x},${dip} ${end.x},${end.y}`,
    label: { x: (start.x + end.x) / 2, y: dip * 0.75 + (start.y + end.y) / 8 },
    tip: tipAt(end),
  };
}

/** One route for each pair of boxes, in order. */
export function routeEdges(ends: Span[], rows: Box[][]): Route[] {
  const spans = ends.map(([from, to]): Span | null =>
    bottomOf(from) < to.y ? [from, to] : bottomOf(to) < from.y ? [to, from] : null,
  );
  const upright = spans.filter((span) => span !== null);
  const [leaving, entering] = [ports(upright, 0), ports(upright, 1)];
  const bands = rows.map((boxes) => ({ boxes, band: boundsOf(boxes) }));
  return spans.map((span, index) => {
    if (!span) return routeSideways(ends[index]!);
    const start = { x: leaving.get(span)!, y: bottomOf(span[0]) };
    const route = routeDown(start, { x: entering.get(span)!, y: span[1].y }, bands);
    return { ...route, tip: span[0] === ends[index]![0] ? null : tipAt(start) };
  });
}
