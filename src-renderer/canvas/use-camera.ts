import { useReactFlow, type Viewport } from '@xyflow/react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useView } from '../state/view';
import { reframe, setOpen, useCanvas } from './canvas-state';
import { NO_FILTERS } from './filters';
import { centredOn, firstView, including, ZOOM } from './framing';
import type { Size } from './geometry';
import type { Scene } from './scene';

function focusOn(id: string): void {
  // A card that was out of view enters the page with the next frame.
  requestAnimationFrame(() => {
    const element = document.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(id)}"]`);
    (element?.querySelector<HTMLElement>('[aria-expanded]') ?? element)?.focus({ preventScroll: true });
  });
}

/** Frames the graph when it is laid out afresh, brings wanted nodes into view, and otherwise leaves the view alone. */
export function useCamera(scene: Scene, pane: Size): { initial: Viewport; remember: (viewport: Viewport) => void } {
  const { getViewport, setViewport, viewportInitialized } = useReactFlow();
  const [initial] = useState(() => useCanvas.getState().viewport ?? firstView(scene.bounds, pane));
  const framed = useRef(useCanvas.getState().viewport ? undefined : initial);
  const framing = useCanvas((canvas) => canvas.framing);
  const wanted = useCanvas((canvas) => canvas.wanted);

  const frame = useEffectEvent(() => {
    if (useCanvas.getState().viewport) return;
    framed.current = firstView(scene.bounds, pane);
    void setViewport(framed.current);
  });

  const seek = useEffectEvent(({ id, centred }: { id: string; centred: boolean }) => {
    const box = scene.boxes.get(id) ?? scene.frames.find((group) => group.id === id)?.box;
    const group = scene.frameOf.get(id);
    if (!box && group) return setOpen(group.id, true);
    if (!box && scene.variant.nodes.some((node) => node.id === id))
      return reframe({ filters: NO_FILTERS, focusId: null });
    useCanvas.setState({ wanted: null });
    if (!box) return;
    const now = getViewport();
    const nearest = including(box, pane, now);
    const isInPlainView = nearest.x === now.x && nearest.y === now.y && now.zoom >= ZOOM.full;
    void setViewport(centred && !isInPlainView ? centredOn(box, pane, Math.max(now.zoom, ZOOM.readable)) : nearest);
    focusOn(id);
  });

  useEffect(() => {
    // Another screen may have chosen a node.
    const [id, ...others] = useView.getState().nodeIds;
    if (id && others.length === 0) useCanvas.setState({ wanted: { id, centred: true } });
  }, []);
  useEffect(() => {
    if (viewportInitialized) frame();
  }, [viewportInitialized, framing, pane.width, pane.height]);
  useEffect(() => {
    if (viewportInitialized && wanted) seek(wanted);
  }, [viewportInitialized, wanted, scene]);

  function remember(viewport: Viewport): void {
    const isFramed = (['x', 'y', 'zoom'] as const).every(
      (part) => Math.abs(viewport[part] - (framed.current?.[part] ?? NaN)) < 1e-6,
    );
    if (!isFramed) useCanvas.setState({ viewport });
  }
  return { initial, remember };
}
