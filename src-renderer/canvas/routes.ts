import type { EdgeView } from '../../src-main/api/contract';
import { GAP, type Box, type Layout } from './layout';

interface Point {
  x: number;
  y: number;
}

export interface Route {
  path: string;
  label: Point;
}

const PORT_SPACING = 36;
const SIDEWAYS_DIP = 44;

function centre(box: Box): number {
  return box.x + box.width / 2;
}

function curve(from: Point, to: Point): string {
  const middle = (from.y + to.y) / 2;
  return `C${from.x},${middle} ${to.x},${middle} ${to.x},${to.y}`;
}

/** Edges leave and enter a box side by side, in the order of their far ends, so that they do not cross there. */
function portOf(box: Box, far: Box, farEnds: Box[]): number {
  const place = farEnds.toSorted((left, right) => centre(left) - centre(right)).indexOf(far);
  return centre(box) + (place - (farEnds.length - 1) / 2) * Math.min(PORT_SPACING, (box.width * 0.7) / farEnds.length);
}

function nearestGap(row: Box[], x: number): number {
  const gaps = [row[0]!.x - GAP / 2, ...row.map((box) => box.x + box.width + GAP / 2)];
  if (x < gaps[0]! || x > gaps.at(-1)!) return x;
  return gaps.reduce((best, gap) => (Math.abs(gap - x) < Math.abs(best - x) ? gap : best));
}

/** Passes between the cards of the rows on its way, so that it never seems to end at one of them. */
function routeDown(start: Point, end: Point, rowsBetween: Box[][]): Route {
  let path = `M${start.x},${start.y}`;
  let from = start;
  for (const row of rowsBetween) {
    const top = { x: nearestGap(row, end.x), y: row[0]!.y };
    path += `${curve(from, top)}v${row[0]!.height}`;
    from = { x: top.x, y: top.y + row[0]!.height };
  }
  // Near its end, where edges from one box have spread apart.
  const label = { x: from.x + (end.x - from.x) * 0.82, y: from.y + (end.y - from.y) * 0.66 };
  return { path: path + curve(from, end), label };
}

function routeSideways(from: Box, to: Box): Route {
  const y = from.y + from.height;
  const dip = y + SIDEWAYS_DIP;
  return {
    path: `M${centre(from)},${y}C${centre(from)},${dip} ${centre(to)},${dip} ${centre(to)},${y}`,
    label: { x: (centre(from) + centre(to)) / 2, y: y + SIDEWAYS_DIP * 0.75 },
  };
}

/** One route for each edge, in order. Both ends of every edge must be in the layout. */
export function routeEdges(edges: Pick<EdgeView, 'from' | 'to'>[], { boxes, rows }: Layout): Route[] {
  const spans = edges.map(
    ({ from, to }) => [boxes.get(from)!, boxes.get(to)!].toSorted((left, right) => left.row - right.row) as [Box, Box],
  );
  return spans.map(([upper, lower]) => {
    if (upper.row === lower.row) return routeSideways(upper, lower);
    const below = spans.filter((span) => span[0] === upper).map((span) => span[1]);
    const above = spans.filter((span) => span[1] === lower).map((span) => span[0]);
    const start = { x: portOf(upper, lower, below), y: upper.y + upper.height };
    return routeDown(start, { x: portOf(lower, upper, above), y: lower.y }, rows.slice(upper.row + 1, lower.row));
  });
}
