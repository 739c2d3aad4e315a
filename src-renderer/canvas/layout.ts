import type { Place } from '../../src-main/api/contract';
import { boundsOf, type Box, type Point, type Size } from './geometry';

export type Grouping = 'none' | 'plugin' | 'folder' | 'owner';

/** A place, and the node in it unless a change has emptied it. */
export interface Slot {
  place: Place;
  nodeId: string | null;
}

export interface Frame {
  id: string;
  /** Null gathers the nodes that have no plugin, folder or owner. */
  name: string | null;
  isOpen: boolean;
  memberIds: string[];
  box: Box;
}

export interface Layout {
  /** Of the cards that are drawn. */
  boxes: Map<string, Box>;
  frames: Frame[];
  /** By node id, for those in a group. */
  frameOf: Map<string, Frame>;
  /** What stands side by side before any card is moved, from the top down. */
  rows: Box[][];
  bounds: Box;
}

export interface LayoutOptions {
  grouping: Grouping;
  /** How many cards the window shows side by side. */
  columns: number;
  /** Whether groups are open, apart from those in `toggled`. It decides which of them share a row. */
  startsOpen: boolean;
  toggled: Record<string, boolean | undefined>;
  /** By place, and in a group from its corner. */
  moved: Record<string, Point | undefined>;
  /** Replaces the order of rows, where there are no groups. */
  rankOf?: (slot: Slot) => number;
}

export const CARD: Size = { width: 164, height: 192 };
const MAIN: Size = { width: 540, height: 246 };
const SERVER: Size = { width: 300, height: 120 };
export const TILE: Size = { width: 204, height: 76 };
export const FRAME_HEAD = 40;
export const GAP = 12;
const RANK_GAP = 88;
const WRAP_GAP = 32;
/** Rows of open groups are ragged, so they need more width than a square of their area. */
const SPREAD = 2.6;
/** Above this many nodes the graph is a catalogue: ordered by kind, and scrolled rather than shrunk. */
export const CATALOGUE_SIZE = 24;
const KIND_ORDER = ['main', 'agent', 'skill', 'command', 'server'];
const { compare } = new Intl.Collator('en', { numeric: true });

function inOrder({ place: left }: Slot, { place: right }: Slot): number {
  return left.since - right.since || compare(left.name, right.name) || compare(left.id, right.id);
}

function chunks<Item>(items: Item[], length: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / length) }, (_, row) =>
    items.slice(row * length, (row + 1) * length),
  );
}

/** Rows of like length, none longer than `most`. */
function evenRowLength(total: number, most: number): number {
  return Math.ceil(total / Math.ceil(total / most));
}

function gather<Key>(slots: Slot[], keyOf: (slot: Slot) => Key): [Key, Slot[]][] {
  const groups = new Map<Key, Slot[]>();
  for (const slot of slots) (groups.get(keyOf(slot)) ?? groups.set(keyOf(slot), []).get(keyOf(slot))!).push(slot);
  return [...groups];
}

/** Lays rows down from the top, centred on x = 0. */
class Sheet {
  readonly layout: Omit<Layout, 'bounds'> = { boxes: new Map(), frames: [], frameOf: new Map(), rows: [] };
  private readonly options: LayoutOptions;
  private bottom = -RANK_GAP;

  constructor(options: LayoutOptions) {
    this.options = options;
  }

  addRank(slots: Slot[]): void {
    if (slots.length === 0) return;
    const { kind } = slots[0]!.place;
    const size = kind === 'main' ? MAIN : kind === 'server' ? SERVER : CARD;
    const pitch = size.width + GAP;
    // Only the first nodes shape the rows, so that one which a change adds moves none of them.
    const settled = slots.filter(({ place }) => place.since === 0).length || slots.length;
    const across = Math.max(
      Math.floor((this.options.columns * (CARD.width + GAP)) / pitch),
      Math.ceil(Math.sqrt(settled)),
    );
    const length = settled > across ? evenRowLength(settled, across) : across;
    chunks(slots.toSorted(inOrder), length).forEach((members, row) => {
      const centred = settled > row * length ? Math.min(length, settled - row * length) : members.length;
      const [left, y] = [-(centred * pitch - GAP) / 2, this.bottom + (row === 0 ? RANK_GAP : WRAP_GAP)];
      this.addRow(members.map((slot, column) => this.put(slot, { ...size, x: left + column * pitch, y })));
    });
  }

  /** Each row keeps its groups, so opening one moves only those to its right and below. */
  addGroups(slots: Slot[], grouping: Exclude<Grouping, 'none'>): void {
    const groups = gather(slots, ({ place }) => place[grouping]).sort(
      ([left], [right]) => Number(left === null) - Number(right === null) || compare(left ?? '', right ?? ''),
    );
    const { startsOpen, columns } = this.options;
    const sizes = groups.map(([, members]) => (startsOpen ? frameSize(members.length) : TILE));
    const area = sizes.reduce((total, { width, height }) => total + width * height, 0);
    const room = Math.max(columns * (CARD.width + GAP) + 3 * GAP, startsOpen ? Math.sqrt(area * SPREAD) : 0);
    const rows: { width: number; groups: typeof groups }[] = [];
    groups.forEach((group, index) => {
      const pitch = sizes[index]!.width + GAP;
      if ((rows.at(-1)?.width ?? Infinity) + pitch > room) rows.push({ width: 0, groups: [] });
      rows.at(-1)!.width += pitch;
      rows.at(-1)!.groups.push(group);
    });
    const widest = Math.max(...rows.map(({ width }) => width));
    rows.forEach((row, index) => {
      const y = this.bottom + (index === 0 ? RANK_GAP : GAP);
      let x = (GAP - widest) / 2;
      this.addRow(
        row.groups.map(([name, members]) => {
          const box = this.addFrame(`${grouping}:${name ?? ''}`, name, members, { x, y });
          x += box.width + GAP;
          return box;
        }),
      );
    });
  }

  private addFrame(id: string, name: string | null, slots: Slot[], corner: Point): Box {
    const memberIds = slots.flatMap(({ nodeId }) => nodeId ?? []);
    const isOpen = memberIds.length > 0 && (this.options.toggled[id] ?? this.options.startsOpen);
    const { columns, ...size } = frameSize(slots.length);
    const frame = { id, name, isOpen, memberIds, box: { ...corner, ...(isOpen ? size : TILE) } };
    if (memberIds.length > 0) this.layout.frames.push(frame);
    for (const member of memberIds) this.layout.frameOf.set(member, frame);
    const byKind = (left: Slot, right: Slot): number =>
      left.place.since - right.place.since ||
      KIND_ORDER.indexOf(left.place.kind) - KIND_ORDER.indexOf(right.place.kind) ||
      inOrder(left, right);
    (isOpen ? slots.toSorted(byKind) : []).forEach((slot, index) => {
      const x = corner.x + GAP + (index % columns) * (CARD.width + GAP);
      const y = corner.y + FRAME_HEAD + Math.floor(index / columns) * (CARD.height + GAP);
      this.put(slot, { ...CARD, x, y }, corner);
    });
    return frame.box;
  }

  private put({ place, nodeId }: Slot, home: Box, corner: Point = { x: 0, y: 0 }): Box {
    const moved = this.options.moved[place.id];
    if (nodeId) this.layout.boxes.set(nodeId, moved ? { ...home, x: corner.x + moved.x, y: corner.y + moved.y } : home);
    return home;
  }

  private addRow(boxes: Box[]): void {
    this.layout.rows.push(boxes);
    const { y, height } = boundsOf(boxes);
    this.bottom = y + height;
  }
}

function frameSize(slots: number): Size & { columns: number } {
  const columns = evenRowLength(slots, Math.max(4, Math.ceil(Math.sqrt(slots))));
  return {
    columns,
    width: Math.max(TILE.width, columns * (CARD.width + GAP) + GAP),
    height: FRAME_HEAD + Math.ceil(slots / columns) * (CARD.height + GAP),
  };
}

/** The main loop, then subagents, skills and commands, then the servers that they share. */
export function layOut(slots: Slot[], options: LayoutOptions): Layout {
  const sheet = new Sheet(options);
  const ofKind = (kind: string): Slot[] => slots.filter(({ place }) => place.kind === kind);
  const middle = slots.filter(({ place }) => place.kind !== 'main' && place.kind !== 'server');
  const isCatalogue = slots.filter(({ place }) => place.since === 0).length > CATALOGUE_SIZE;
  const rankOf = options.rankOf ?? (({ place }: Slot) => (isCatalogue ? KIND_ORDER.indexOf(place.kind) : place.depth));

  sheet.addRank(ofKind('main'));
  if (options.grouping !== 'none') sheet.addGroups(middle, options.grouping);
  else for (const [, rank] of gather(middle, rankOf).sort(([left], [right]) => left - right)) sheet.addRank(rank);
  sheet.addRank(ofKind('server'));
  const { layout } = sheet;
  return { ...layout, bounds: boundsOf([...layout.rows.flat(), ...layout.boxes.values()]) };
}
