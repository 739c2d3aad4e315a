import type { PointerEvent } from 'react';
import { create } from 'zustand';
import type { DropPreview, NodeView } from '../../src-main/api/contract';
import { selectNodes, useView } from '../state/view';
import { ruleOn, type Ruling } from './drop-rules';
import { boxBetween, overlap, type Box, type Point } from './geometry';
import { carryOut, moveCards } from './node-actions';
import { trackPointer } from './pointer-track';
import type { Scene } from './scene';

interface Drag {
  /** The first is the one under the pointer. */
  nodes: NodeView[];
  /** Where on that card it was picked up. */
  grip: Point;
  /** The `data-drop` under the pointer: `fold`, `as-tool`, or the id of a node or a collapsed group. */
  target: string | null;
  ruling: Ruling | null;
  preview: DropPreview | null;
}

const AT_REST: Drag = { nodes: [], grip: { x: 0, y: 0 }, target: null, ruling: null, preview: null };

/** The graph stays still during a drag: a copy of the card follows the pointer, and only the target redraws. */
export const useDrag = create<Drag>(() => AT_REST);
/** Apart from the rest, which every card watches. */
export const usePointer = create<Point & { marquee: Box | null }>(() => ({ x: 0, y: 0, marquee: null }));

/** Read afresh at each move, since the graph can scroll or change during a drag. */
export type Stage = () => { scene: Scene; isEditable: boolean; toCanvas: (pointer: Point) => Point };

function dragCards(start: Point, node: NodeView, stage: Stage): void {
  const { scene, toCanvas } = stage();
  const selected = useView.getState().nodeIds;
  const others = selected.includes(node.id)
    ? selected.filter((id) => id !== node.id && id !== 'main' && scene.boxes.has(id))
    : [];
  const nodes = [node, ...others.map((id) => scene.nodes.get(id)!)];
  const [from, box] = [toCanvas(start), scene.boxes.get(node.id)!];
  const grip = { x: from.x - box.x, y: from.y - box.y };

  function move(pointer: Point): Element | null {
    const element = document.elementFromPoint(pointer.x, pointer.y);
    const name = element?.closest<HTMLElement>('[data-drop]')?.dataset.drop;
    const target = name && name !== node.id ? name : null;
    usePointer.setState(pointer);
    const drag = useDrag.getState();
    if (drag.nodes === nodes && drag.target === target) return element;
    const aim = target === 'fold' || target === 'as-tool' ? target : stage().scene.nodes.get(target ?? '');
    useDrag.setState({
      nodes,
      grip,
      target,
      preview: null,
      ruling: aim ? ruleOn(nodes, aim, stage().isEditable) : null,
    });
    return element;
  }

  function end(pointer: Point | null): void {
    const isOnCanvas = pointer && move(pointer)?.closest('.canvas-pane');
    const { ruling, target } = useDrag.getState();
    useDrag.setState(AT_REST);
    if (!isOnCanvas) return;
    const to = stage().toCanvas(pointer);
    if (ruling) carryOut(ruling, nodes);
    else if (!target) moveCards(stage().scene, nodes, { x: to.x - from.x, y: to.y - from.y });
  }

  trackPointer(start, { move, end });
}

function dragMarquee(start: Point, stage: Stage): void {
  const from = stage().toCanvas(start);
  trackPointer(start, {
    move: (pointer) => usePointer.setState({ marquee: boxBetween(start, pointer) }),
    end(pointer) {
      usePointer.setState({ marquee: null });
      if (!pointer) return;
      const area = boxBetween(from, stage().toCanvas(pointer));
      const within = [...stage().scene.boxes].filter(([id, box]) => id !== 'main' && overlap(area, box));
      selectNodes([...new Set([...useView.getState().nodeIds, ...within.map(([id]) => id)])]);
    },
  });
}

/** The id of the node or group that holds an element. */
export function idAt(element: EventTarget | null): string {
  return (element as Element | null)?.closest<HTMLElement>('.react-flow__node')?.dataset.id ?? '';
}

/** A press on a card picks it up, and with Shift on empty canvas it draws a selection. Any other pans. */
export function press(event: PointerEvent, stage: Stage): void {
  if (event.button !== 0 || !(event.target as Element).closest('.react-flow__pane')) return;
  const start = { x: event.clientX, y: event.clientY };
  const node = stage().scene.nodes.get(idAt(event.target));
  if (node && node.kind !== 'main') dragCards(start, node, stage);
  else if (event.shiftKey && !node) {
    // This holds back the mouse events by which the pane would pan.
    event.preventDefault();
    dragMarquee(start, stage);
  }
}
