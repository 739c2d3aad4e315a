import type { Viewport } from '@xyflow/react';
import { create } from 'zustand';
import { recall, remember } from '../state/memory';
import { selectNodes } from '../state/view';
import { useWorkspace } from '../state/workspace';
import { NO_FILTERS, type Filters } from './filters';
import { lightNodes } from './lit-nodes';
import type { Colour, Measure } from './measures';
import type { Arrangement, Lens } from './scene';

/** Kept for each project among the window's own data, so that arranging never writes to the project. */
interface Remembered extends Arrangement {
  colour: Colour;
  /** Null shows it for a large graph. */
  showsMinimap: boolean | null;
}

interface Passing extends Lens {
  query: string;
  /** Null follows the pane and the graph, until the user pans or zooms. */
  viewport: Viewport | null;
  /** Rises when the graph is laid out afresh. */
  framing: number;
  /** A node or group on its way into view. */
  wanted: { id: string; centred: boolean } | null;
  /** The figure whose runs the inspector lists. */
  runsOf: { nodeId: string; measure: Measure; side: 'before' | 'after' } | null;
}

const VERSION = 1;
const UNARRANGED: Remembered = {
  grouping: null,
  startsOpen: null,
  opened: {},
  moved: {},
  closed: [],
  colour: 'none',
  showsMinimap: null,
};
const AT_FIRST: Passing = {
  filters: NO_FILTERS,
  focusId: null,
  query: '',
  viewport: null,
  framing: 0,
  wanted: null,
  runsOf: null,
};

export const useArrangement = create<Remembered>(() => UNARRANGED);
export const useCanvas = create<Passing>(() => AT_FIRST);

function storageKey(): string {
  return `canvas ${VERSION} ${useWorkspace.getState().project?.dir}`;
}

useWorkspace.subscribe(({ project }, earlier) => {
  if (project?.dir === earlier.project?.dir) return;
  const stored = recall<Remembered>(storageKey());
  useArrangement.setState({ ...UNARRANGED, ...stored });
  useCanvas.setState(AT_FIRST);
  lightNodes([]);
});

export function arrange(change: Partial<Remembered>): void {
  useArrangement.setState(change);
  remember(storageKey(), useArrangement.getState());
}

/** For what rearranges the whole graph, after which the old view would show nothing in particular. */
export function reframe(lens: Partial<Lens> = {}): void {
  useCanvas.setState(({ framing }) => ({ ...lens, viewport: null, framing: framing + 1 }));
}

export function groupBy(grouping: Arrangement['grouping']): void {
  arrange({ grouping, startsOpen: null });
  reframe({ focusId: null });
}

export function setOpen(frameId: string, isOpen: boolean): void {
  arrange({ opened: { ...useArrangement.getState().opened, [frameId]: isOpen } });
}

export function filter(change: Partial<Filters>): void {
  reframe({ filters: { ...useCanvas.getState().filters, ...change } });
}

export function bringIntoView(id: string, centred = false): void {
  useCanvas.setState({ wanted: { id, centred } });
}

export function reveal(nodeId: string): void {
  selectNodes([nodeId]);
  bringIntoView(nodeId, true);
}

export function showRuns(nodeId: string, measure: Measure, side: 'before' | 'after' = 'after'): void {
  selectNodes([nodeId]);
  useCanvas.setState({ runsOf: { nodeId, measure, side } });
}
