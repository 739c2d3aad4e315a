import { useReactFlow } from '@xyflow/react';
import { useEffect, useState } from 'react';
import type { NodeView } from '../../src-main/api/contract';
import type { Command } from '../state/commands';
import { selectNodes, useView } from '../state/view';
import { t } from '../ui/i18n';
import { arrange, bringIntoView, groupBy, reframe, showRuns, useArrangement, useCanvas } from './canvas-state';
import { idAt } from './drag';
import { countFilters, NO_FILTERS } from './filters';
import { fitAll } from './framing';
import { nearestTowards, type Point, type Size } from './geometry';
import { clearSelection } from './graph';
import { TILE, type Grouping } from './layout';
import { COLOURS, type Colour } from './measures';
import { dragActions, moveCards, nodeActions, putBack } from './node-actions';
import type { Scene } from './scene';

export const GROUPINGS: Record<Grouping, string> = {
  none: t('None'),
  plugin: t('Plugin'),
  folder: t('Folder'),
  owner: t('Owner'),
};
export const SEARCH_ID = 'canvas-search';

const DIRECTIONS = [
  { key: 'arrowleft', x: -1, y: 0, go: t('Go to the card on the left'), move: t('Move left') },
  { key: 'arrowright', x: 1, y: 0, go: t('Go to the card on the right'), move: t('Move right') },
  { key: 'arrowup', x: 0, y: -1, go: t('Go to the card above'), move: t('Move up') },
  { key: 'arrowdown', x: 0, y: 1, go: t('Go to the card below'), move: t('Move down') },
];
const MOVE_STEP = 44;

export type CanvasCommand = Omit<Command, 'group' | 'keys'> & { keys?: string };

export interface CanvasFacts {
  scene: Scene;
  pane: Size;
  selected: NodeView[];
  isEditable: boolean;
  hasBefore: boolean;
  showsMinimap: boolean;
  saveSvg: () => Promise<void>;
}

function go(scene: Scene, direction: Point): void {
  const stops = new Map([
    ...scene.boxes,
    ...scene.frames.map(({ id, box, isOpen }) => [id, isOpen ? { ...box, ...TILE, height: 1 } : box] as const),
  ]);
  const from = [idAt(document.activeElement), ...useView.getState().nodeIds].find((id) => stops.has(id));
  const id = from ? nearestTowards(stops.get(from)!, direction, stops) : 'main';
  if (!id) return;
  selectNodes(scene.boxes.has(id) ? [id] : []);
  bringIntoView(id);
}

/** The side panels scroll by the arrow keys, so the canvas leaves those alone while one has the focus. */
function useIsPanelFocused(): boolean {
  const [isFocused, setIsFocused] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const note = (element: EventTarget | null): void =>
      setIsFocused(element instanceof Element && element.closest('aside') !== null);
    document.addEventListener('focusin', ({ target }) => note(target), { signal: listening.signal });
    document.addEventListener('focusout', ({ relatedTarget }) => note(relatedTarget), { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return isFocused;
}

export function selectionCommands({ scene, selected }: Pick<CanvasFacts, 'scene' | 'selected'>): CanvasCommand[] {
  const node = selected.length === 1 ? selected[0] : undefined;
  const leaves = scene.focus !== undefined && (!node || node.id === scene.focus.id);
  return [
    {
      id: 'focus',
      title: leaves ? t('Show the whole graph') : t('Focus on its neighbours'),
      keys: 'n',
      disabled: !leaves && (!node || node.kind === 'main'),
      run: () => reframe({ focusId: leaves ? null : node!.id }),
    },
    { id: 'runs', title: t('Show its runs'), disabled: !node?.figures, run: () => showRuns(node!.id, 'passRate') },
  ];
}

export function moveCommands({ scene, selected }: CanvasFacts): CanvasCommand[] {
  const cards = selected.filter(({ kind }) => kind !== 'main');
  const moved = useArrangement.getState().moved[scene.sheet];
  return [
    ...DIRECTIONS.map(({ key, x, y, move }) => ({
      id: `move.${key}`,
      title: move,
      keys: `shift+${key}`,
      disabled: cards.length === 0,
      run: () => {
        moveCards(scene, cards, { x: x * MOVE_STEP, y: y * MOVE_STEP });
        bringIntoView(cards[0]!.id);
      },
    })),
    {
      id: 'put-back',
      title: t('Put back in its place'),
      disabled: !cards.some(({ place }) => moved?.[place.id]),
      run: () => putBack(scene, cards),
    },
  ];
}

/** What can be done with the graph as a whole. */
export function useGraphCommands({ scene, pane, showsMinimap, saveSvg }: CanvasFacts): CanvasCommand[] {
  const { setViewport } = useReactFlow();

  const setAllOpen = (isOpen: boolean): Pick<Command, 'run' | 'disabled'> => ({
    disabled: scene.frames.every((frame) => frame.isOpen === isOpen),
    run: () => {
      arrange({ startsOpen: isOpen, opened: {} });
      reframe();
    },
  });
  function tidy(): void {
    const { moved } = useArrangement.getState();
    arrange({ moved: { ...moved, [scene.sheet]: undefined }, closed: scene.variant.vacated.map(({ id }) => id) });
    reframe();
  }
  return [
    { id: 'fit', title: t('Fit the whole graph'), keys: '0', run: () => setViewport(fitAll(scene.bounds, pane)) },
    { id: 'expand', title: t('Expand all groups'), ...setAllOpen(true) },
    { id: 'collapse', title: t('Collapse all groups'), ...setAllOpen(false) },
    { id: 'tidy', title: t('Tidy the layout'), run: tidy },
    {
      id: 'minimap',
      title: showsMinimap ? t('Hide the minimap') : t('Show the minimap'),
      keys: '.',
      run: () => arrange({ showsMinimap: !showsMinimap }),
    },
    { id: 'svg', title: t('Save as SVG…'), run: saveSvg },
  ];
}

function stepBack(): void {
  const { query, focusId } = useCanvas.getState();
  if (query) useCanvas.setState({ query: '' });
  else if (focusId) reframe({ focusId: null });
  else clearSelection();
}

/** Everything, for the palette, the help sheet and the keys. */
export function useCanvasCommands(facts: CanvasFacts): Command[] {
  const { scene, selected, isEditable, hasBefore } = facts;
  const { zoomIn, zoomOut } = useReactFlow();
  const isPanelFocused = useIsPanelFocused();
  const colour = useArrangement((arrangement) => arrangement.colour);
  const isFiltered = useCanvas(({ filters }) => countFilters(filters) > 0);
  const colours = Object.keys(COLOURS) as Colour[];
  const commands: CanvasCommand[] = [
    ...dragActions(selected, isEditable).map((action) => ({ ...action, disabled: selected.length === 0 })),
    ...(isEditable ? nodeActions(selected).filter(({ keys }) => !keys) : []),
    ...selectionCommands(facts),
    {
      id: 'find',
      title: t('Find a node'),
      keys: '/',
      run: () => document.getElementById(SEARCH_ID)?.querySelector('input')?.focus(),
    },
    {
      id: 'side',
      title: t('Switch between Before and After'),
      keys: 'b',
      disabled: !hasBefore,
      run: () => useView.setState(({ side }) => ({ side: side === 'after' ? 'before' : 'after' })),
    },
    {
      id: 'colour',
      title: t('Colour by the next measure'),
      keys: 'c',
      run: () => arrange({ colour: colours[(colours.indexOf(colour) + 1) % colours.length] }),
    },
    ...colours.map((value): CanvasCommand => ({
      id: `colour.${value}`,
      title: t('Colour by: {{measure}}', { measure: COLOURS[value] }),
      only: 'search',
      run: () => arrange({ colour: value }),
    })),
    ...Object.entries(GROUPINGS).map(([value, label]): CanvasCommand => ({
      id: `group.${value}`,
      title: t('Group by: {{grouping}}', { grouping: label }),
      only: 'search',
      run: () => groupBy(value as Grouping),
    })),
    {
      id: 'unfilter',
      title: t('Clear the filters'),
      disabled: !isFiltered,
      run: () => reframe({ filters: NO_FILTERS }),
    },
    ...useGraphCommands(facts),
    { id: 'zoom-in', title: t('Zoom in'), keys: '=', run: () => zoomIn() },
    { id: 'zoom-out', title: t('Zoom out'), keys: '-', run: () => zoomOut() },
    ...DIRECTIONS.map(({ key, go: title, x, y }): CanvasCommand => ({
      id: `go.${key}`,
      title,
      keys: key,
      only: 'keys',
      disabled: isPanelFocused,
      run: () => go(scene, { x, y }),
    })),
    ...moveCommands(facts),
    { id: 'back', title: t('Clear the search, focus or selection'), keys: 'escape', only: 'keys', run: stepBack },
  ];
  return commands.map((command) => ({
    ...command,
    id: `canvas.${command.id}`,
    group: t('Canvas'),
    keys: command.keys === '=' ? ['+', '='] : command.keys,
  }));
}
