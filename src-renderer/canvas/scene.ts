import type { NodeView, Place, VariantView } from '../../src-main/api/contract';
import { countFilters, passes, type Filters } from './filters';
import type { Box, Point } from './geometry';
import { CATALOGUE_SIZE, layOut, type Grouping, type Layout, type Slot } from './layout';

/** How the user has arranged a project's graph. */
export interface Arrangement {
  /** Null chooses by the project's size and shape. */
  grouping: Grouping | null;
  /** Null opens the groups of a small project. */
  startsOpen: boolean | null;
  /** The groups that were opened or collapsed one by one. */
  opened: Record<string, boolean | undefined>;
  /** By sheet, then by place. */
  moved: Record<string, Record<string, Point | undefined> | undefined>;
  /** Vacated places whose gaps have been closed. */
  closed: string[];
}

/** What narrows the graph for the moment. */
export interface Lens {
  filters: Filters;
  focusId: string | null;
}

export interface Scene extends Layout {
  variant: VariantView;
  /** Those that the lens lets through, in collapsed groups too. */
  nodes: Map<string, NodeView>;
  grouping: Grouping;
  focus: NodeView | undefined;
  /** Names this way of laying out. A card that is moved in one stays where it was in the others. */
  sheet: string;
}

/** Above this many nodes, groups are used unasked and start collapsed. */
const MOST_UNGROUPED = 60;

function naturalGrouping(places: Place[]): Grouping {
  const divides = (grouping: 'plugin' | 'folder' | 'owner'): boolean => {
    const { size } = new Set(places.filter(({ kind }) => kind === 'agent').map((place) => place[grouping]));
    return size > 2 && new Set(places.map((place) => place[grouping])).size <= places.length / 2;
  };
  return (places.length > MOST_UNGROUPED && (['plugin', 'folder', 'owner'] as const).find(divides)) || 'none';
}

/** Callers stand above the node, and all else below it. */
function ranksAround({ edges }: VariantView, focusId: string): Map<string, number> {
  const ranks = new Map([['main', 0]]);
  for (const { from, to } of edges) if (from === focusId || to === focusId) ranks.set(from === focusId ? to : from, 3);
  for (const { from, to, kind } of edges) if (to === focusId && kind !== 'shares') ranks.set(from, 1);
  return ranks.set(focusId, 2);
}

export function buildScene(
  variant: VariantView,
  arrangement: Arrangement,
  { filters, focusId }: Lens,
  columns: number,
): Scene {
  const focus = variant.nodes.find(({ id }) => id === focusId);
  const ranks = focus && ranksAround(variant, focus.id);
  const nodes = variant.nodes.filter((node) => (ranks ? ranks.has(node.id) : passes(node, filters)));
  const isWhole = !focus && countFilters(filters) === 0;
  const gaps = isWhole ? variant.vacated.filter(({ id }) => !arrangement.closed.includes(id)) : [];
  const slots: Slot[] = [
    ...nodes.map(({ id, place }) => ({ place, nodeId: id })),
    ...gaps.map((place) => ({ place, nodeId: null })),
  ];
  const settled = (places: Place[]): Place[] => places.filter(({ since }) => since === 0);
  const all = settled([...variant.nodes.map(({ place }) => place), ...variant.vacated]);
  const grouping = focus ? 'none' : (arrangement.grouping ?? naturalGrouping(all));
  const sheet = focus ? `focus ${focus.place.id}` : grouping;
  const startsOpen = arrangement.startsOpen ?? (isWhole ? all : nodes).length <= MOST_UNGROUPED;
  const layout = layOut(slots, {
    grouping,
    columns,
    startsOpen,
    toggled: arrangement.opened,
    moved: arrangement.moved[sheet] ?? {},
    rankOf: ranks && (({ nodeId }) => ranks.get(nodeId ?? '') ?? 0),
  });
  return { ...layout, variant, nodes: new Map(nodes.map((node) => [node.id, node])), grouping, focus, sheet };
}

export function isLarge({ nodes }: VariantView): boolean {
  return nodes.length > CATALOGUE_SIZE;
}

/** A node's card or, where its group is collapsed, the group. */
export function standIn({ boxes, frameOf }: Layout, nodeId: string): { id: string; box: Box } | undefined {
  const box = boxes.get(nodeId);
  return box ? { id: nodeId, box } : frameOf.get(nodeId);
}
