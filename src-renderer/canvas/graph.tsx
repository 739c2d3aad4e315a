import '@xyflow/react/base.css';
import './nodes.css';
import { Background, ReactFlow, useReactFlow, type Viewport } from '@xyflow/react';
import { useEffect, useMemo, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import type { VariantView } from '../../src-main/api/contract';
import { selectNodes, useView } from '../state/view';
import { drop, moveDrag, startDrag } from './drag';
import { DragLayer } from './drag-layer';
import { toFlowEdges, toFlowNodes } from './flow-elements';
import { EDGE_TYPES, NODE_TYPES } from './flow-parts';
import { CATALOGUE_SIZE, firstZoom, layOut, MARGIN, type Size } from './layout';

function pick(event: MouseEvent | KeyboardEvent, id: string): void {
  const { nodeIds } = useView.getState();
  if (!event.shiftKey && !event.metaKey && !event.ctrlKey) selectNodes([id]);
  else selectNodes(nodeIds.includes(id) ? nodeIds.filter((other) => other !== id) : [...nodeIds, id]);
}

function pickFocused(event: KeyboardEvent): void {
  const { id } = (event.target as HTMLElement).dataset;
  if (id && event.key === 'Enter') pick(event, id);
}

function firstViewport(layout: Size, pane: Size): Viewport {
  const zoom = firstZoom(layout, pane);
  return { zoom, x: pane.width / 2, y: Math.max(MARGIN, (pane.height - layout.height * zoom) / 3) };
}

interface GraphProps {
  variant: VariantView;
  pane: Size;
  isEditable: boolean;
  /** Rises when the user asks for the first view again. */
  fitCount: number;
}

export function Graph({ variant, pane, isEditable, fitCount }: GraphProps): ReactNode {
  const { setViewport } = useReactFlow();
  const nodeIds = useView((view) => view.nodeIds);
  const layout = useMemo(() => layOut(variant.nodes, variant.edges, pane), [variant, pane]);
  const nodes = useMemo(() => toFlowNodes(variant, layout, isEditable), [variant, layout, isEditable]);
  const edges = useMemo(() => toFlowEdges(variant, layout, nodeIds), [variant, layout, nodeIds]);
  const viewport = firstViewport(layout, pane);
  const { x, y, zoom } = viewport;

  useEffect(() => {
    void setViewport({ x, y, zoom });
  }, [setViewport, x, y, zoom, fitCount]);

  return (
    <>
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        defaultViewport={viewport}
        minZoom={0.15}
        maxZoom={1.5}
        panOnScroll
        zoomOnDoubleClick={false}
        onlyRenderVisibleElements={nodes.length > CATALOGUE_SIZE}
        elementsSelectable={false}
        edgesFocusable={false}
        nodesConnectable={false}
        autoPanOnNodeDrag={false}
        nodeDragThreshold={4}
        deleteKeyCode={null}
        selectionKeyCode={null}
        onKeyDown={pickFocused}
        onNodeClick={(event, node) => pick(event, node.id)}
        onPaneClick={() => selectNodes([])}
        onNodeDragStart={(event, node) => startDrag(event, node.data.node)}
        onNodeDrag={moveDrag}
        onNodeDragStop={drop}
      >
        <Background gap={16} />
      </ReactFlow>
      <DragLayer variant={variant} />
    </>
  );
}
