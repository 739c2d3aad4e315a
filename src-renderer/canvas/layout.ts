import type { EdgeView, NodeView } from '../../src-main/api/contract';
import type { NodeKind } from '../../src-main/core/graph/types';

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  x: number;
  y: number;
  row: number;
}

export interface Layout extends Size {
  boxes: Map<string, Box>;
  rows: Box[][];
}

type LaidNode = Pick<NodeView, 'id' | 'kind' | 'name' | 'plugin'>;
type Link = Pick<EdgeView, 'from' | 'to' | 'kind'>;

export const CARD: Size = { width: 164, height: 172 };
const SIZES: Record<NodeKind, Size> = {
  main: { width: 540, height: 246 },
  agent: CARD,
  skill: CARD,
  command: CARD,
  server: { width: 280, height: 116 },
};
export const GAP = 12;
const RANK_GAP = 88;
const WRAP_GAP = 36;
export const MARGIN = 16;
/** Above this many nodes the graph is a catalogue: grouped by kind and plugin, and scrolled rather than shrunk. */
export const CATALOGUE_SIZE = 24;
const COMFORTABLE_ZOOM = 0.75;
const SMALLEST_FIRST_ZOOM = 0.55;
const KIND_ORDER: NodeKind[] = ['main', 'agent', 'skill', 'command', 'server'];

/** How many calls away from the main loop each node is. */
function depthsOf(links: Link[]): Map<string, number> {
  const depths = new Map([['main', 0]]);
  // A map's iterator also visits the entries added on the way, which makes this a breadth-first search.
  for (const [id, depth] of depths) {
    for (const link of links) {
      if (link.from === id && link.kind !== 'mentions' && !depths.has(link.to)) depths.set(link.to, depth + 1);
    }
  }
  return depths;
}

/** Sorting by name keeps a folded subagent in its place, as a skill. */
function rankNodes(nodes: LaidNode[], links: Link[]): LaidNode[][] {
  const depths = nodes.length > CATALOGUE_SIZE ? undefined : depthsOf(links);
  const rankOf = ({ id, kind }: LaidNode): number => {
    if (!depths) return KIND_ORDER.indexOf(kind);
    return kind === 'server' ? nodes.length : (depths.get(id) ?? 1);
  };
  const { compare } = new Intl.Collator('en', { numeric: true });
  const ranks: LaidNode[][] = [];
  for (const node of nodes.toSorted(
    (left, right) => compare(left.plugin ?? '', right.plugin ?? '') || compare(left.name, right.name),
  )) {
    (ranks[rankOf(node)] ??= []).push(node);
  }
  return ranks.filter(Boolean);
}

/** Centres every row on x = 0, and wraps a rank that is wider than `maxWidth` into rows of like length. */
function place(ranks: LaidNode[][], maxWidth: number): Layout {
  const layout: Layout = { boxes: new Map(), rows: [], width: 0, height: -RANK_GAP };
  for (const rank of ranks) {
    const size = SIZES[rank[0]!.kind];
    const pitch = size.width + GAP;
    const rowCount = Math.ceil(rank.length / Math.max(1, Math.floor((maxWidth + GAP) / pitch)));
    const perRow = Math.ceil(rank.length / rowCount);
    for (let first = 0; first < rank.length; first += perRow) {
      const members = rank.slice(first, first + perRow);
      const width = members.length * pitch - GAP;
      const y = layout.height + (first === 0 ? RANK_GAP : WRAP_GAP);
      const row = members.map((_, column) => ({ ...size, x: column * pitch - width / 2, y, row: layout.rows.length }));
      members.forEach((node, column) => layout.boxes.set(node.id, row[column]!));
      layout.rows.push(row);
      layout.width = Math.max(layout.width, width);
      layout.height = y + size.height;
    }
  }
  return layout;
}

/** Fits the width, and the height too unless that would make the cards unreadable. */
export function firstZoom(layout: Size, pane: Size): number {
  const toFitHeight = (pane.height - 2 * MARGIN) / layout.height;
  return Math.min(
    1,
    (pane.width - 2 * MARGIN) / layout.width,
    toFitHeight < 0.5 ? COMFORTABLE_ZOOM : Math.max(SMALLEST_FIRST_ZOOM, toFitHeight),
  );
}

/** Ranks from the main loop down to the servers. A rank stays on one row while that row can be read. */
export function layOut(nodes: LaidNode[], links: Link[], pane: Size): Layout {
  const ranks = rankNodes(nodes, links);
  const unwrapped = place(ranks, Number.MAX_SAFE_INTEGER);
  return firstZoom(unwrapped, pane) >= SMALLEST_FIRST_ZOOM
    ? unwrapped
    : place(ranks, (pane.width - 2 * MARGIN) / COMFORTABLE_ZOOM);
}
