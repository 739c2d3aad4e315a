import '@xyflow/react/base.css';
import './frames.css';
import './nodes.css';
import { Background, MiniMap, ReactFlow, useReactFlow, useViewportStore } from '@xyflow/react';
import {
  useCallback,
  useLayoutEffect,
  useMemo,
  useRef,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { selectNodes, useView } from '../state/view';
import { t } from '../ui/i18n';
import { reframe, setOpen, showRuns, useCanvas } from './canvas-state';
import { idAt, press } from './drag';
import { DragLayer } from './drag-layer';
import { Flights } from './flights';
import { DetailContext, EDGE_TYPES, NODE_TYPES } from './flow-parts';
import type { FlowEdge, FlowNode } from './flow-types';
import { ZOOM } from './framing';
import type { Size } from './geometry';
import type { Link } from './links';
import { lightNodes } from './lit-nodes';
import { openTraffic } from './node-figures';
import { isLarge, type Scene } from './scene';
import { useCamera } from './use-camera';

const ARIA_LABELS = {
  'node.a11yDescription.default': t(
    'Enter selects it, and the arrow keys go to its neighbours. The Menu key lists what can be done.',
  ),
  'minimap.ariaLabel': t('Minimap'),
};

function pick(event: MouseEvent | KeyboardEvent, id: string): void {
  const { nodeIds } = useView.getState();
  useCanvas.setState({ runsOf: null });
  if (!event.shiftKey && !event.metaKey && !event.ctrlKey) selectNodes([id]);
  else selectNodes(nodeIds.includes(id) ? nodeIds.filter((other) => other !== id) : [...nodeIds, id]);
}

function pickFocused(event: KeyboardEvent): void {
  const isPick = (event.key === 'Enter' || event.key === ' ') && !event.ctrlKey && !event.metaKey;
  if (isPick && (event.target as Element).matches('.react-flow__node')) pick(event, idAt(event.target));
}

export function clearSelection(): void {
  selectNodes([]);
  lightNodes([]);
}

function minimapClass({ type, data }: FlowNode): string {
  if (type === 'frame') return data.matches ? 'mini-match' : data.isOpen ? 'mini-open' : '';
  return data.isMatch || data.node.isNew || data.main ? 'mini-match' : '';
}

interface GraphProps {
  scene: Scene;
  nodes: FlowNode[];
  links: Link[];
  pane: Size;
  isEditable: boolean;
  showsMinimap: boolean;
}

export function Graph({ scene, nodes, links, pane, isEditable, showsMinimap }: GraphProps): ReactNode {
  const { screenToFlowPosition, setCenter, getZoom } = useReactFlow();
  const { initial, remember } = useCamera(scene, pane);
  const detail = useViewportStore(({ transform: [, , zoom] }) =>
    zoom >= ZOOM.full ? 'full' : zoom >= ZOOM.brief ? 'brief' : 'far',
  );
  const stage = useRef({ scene, isEditable, toCanvas: screenToFlowPosition });
  useLayoutEffect(() => {
    stage.current = { scene, isEditable, toCanvas: screenToFlowPosition };
  });

  const onOpen = useCallback(({ to }: Link) => {
    const node = stage.current.scene.nodes.get(to);
    if (!node) setOpen(to, true);
    else if (node.figures) showRuns(to, 'passRate');
    else if (node.traffic) openTraffic(node);
    else selectNodes([to]);
  }, []);
  const edges = useMemo(
    () =>
      links.map((link): FlowEdge => ({
        id: link.id,
        type: 'link',
        zIndex: link.isRaised ? 1 : 0,
        source: link.from,
        target: link.to,
        domAttributes: { 'aria-hidden': true },
        data: { link, onOpen },
      })),
    [links, onOpen],
  );

  return (
    <DetailContext value={detail}>
      <ReactFlow
        className={`detail-${detail}`}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        defaultViewport={initial}
        minZoom={ZOOM.least}
        maxZoom={ZOOM.most}
        ariaLabelConfig={ARIA_LABELS}
        panOnScroll
        panOnScrollSpeed={1}
        zoomOnDoubleClick={false}
        onlyRenderVisibleElements={isLarge(scene.variant)}
        elementsSelectable={false}
        edgesFocusable={false}
        nodesConnectable={false}
        nodesDraggable={false}
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        onKeyDown={pickFocused}
        onPointerDown={(event) => press(event, () => stage.current)}
        onNodeClick={pickClicked}
        onNodeDoubleClick={focusClicked}
        onPaneClick={clearSelection}
        onMoveEnd={(_event, viewport) => remember(viewport)}
      >
        {/* The dots are painted anew in each frame of a pan, which a large project cannot afford. */}
        {detail === 'full' && !isLarge(scene.variant) && <Background gap={16} />}
        {showsMinimap && (
          <MiniMap
            pannable
            zoomable
            width={132}
            height={104}
            nodeClassName={minimapClass}
            onClick={(_event, { x, y }) => setCenter(x, y, { zoom: getZoom() })}
          />
        )}
        <Flights scene={scene} />
      </ReactFlow>
      <DragLayer scene={scene} />
    </DetailContext>
  );
}

function pickClicked(event: MouseEvent, { id, type }: FlowNode): void {
  if (type === 'card') pick(event, id);
}

function focusClicked(_event: MouseEvent, { id, type }: FlowNode): void {
  if (type === 'card' && id !== 'main') reframe({ focusId: useCanvas.getState().focusId === id ? null : id });
}
