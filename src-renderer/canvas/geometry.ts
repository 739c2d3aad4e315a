export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Point, Size {}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function boundsOf(boxes: Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function boxBetween(one: Point, other: Point): Box {
  return boundsOf([one, other].map((point) => ({ ...point, width: 0, height: 0 })));
}

export function overlap(one: Box, other: Box): boolean {
  const both = boundsOf([one, other]);
  return both.width < one.width + other.width && both.height < one.height + other.height;
}

/** The nearest of `others` in a direction, where straying sideways counts for more than distance. */
export function nearestTowards(from: Box, direction: Point, others: Map<string, Box>): string | undefined {
  const start = centreOf(from);
  let best: { id: string; cost: number } | undefined;
  for (const [id, box] of others) {
    const [dx, dy] = [centreOf(box).x - start.x, centreOf(box).y - start.y];
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + Math.abs(dx * direction.y) / 2 + Math.abs(dy * direction.x) * 4;
    const clearance = (direction.x === 0 ? from.height : from.width) / 2;
    if (ahead > clearance && (!best || cost < best.cost)) best = { id, cost };
  }
  return best?.id;
}
