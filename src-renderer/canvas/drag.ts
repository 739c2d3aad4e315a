import { create } from 'zustand';
import type { ChangeRequest, NodeView } from '../../src-main/api/contract';
import { addChange } from '../state/plan-actions';
import { attempt, openDialog } from '../state/view';

interface Drag {
  node: NodeView | null;
  /** The `data-drop` under the pointer: `fold`, `as-tool`, or `merge:` and an agent. */
  target: string | null;
  x: number;
  y: number;
}

/** The graph stays still during a drag: a copy of the card follows the pointer, and only the target redraws. */
export const useDrag = create<Drag>(() => ({ node: null, target: null, x: 0, y: 0 }));

const MERGE = 'merge:';

export function mergeTarget(agentId: string): string {
  return MERGE + agentId;
}

export function changeFor(node: NodeView | null, target: string | null): ChangeRequest | null {
  if (!node?.agentId || !target) return null;
  if (target === 'fold' || target === 'as-tool') return { kind: target, agent: node.agentId };
  return { kind: 'merge', agents: [target.slice(MERGE.length), node.agentId] };
}

export function moveDrag(event: MouseEvent | TouchEvent): void {
  const { node } = useDrag.getState();
  if (!node?.agentId) return;
  const { clientX: x, clientY: y } = 'touches' in event ? event.changedTouches[0]! : event;
  const target = document.elementFromPoint(x, y)?.closest<HTMLElement>('[data-drop]')?.dataset.drop ?? null;
  useDrag.setState({ x, y, target: target === mergeTarget(node.agentId) ? null : target });
}

export function startDrag(event: MouseEvent | TouchEvent, node: NodeView): void {
  useDrag.setState({ node });
  moveDrag(event);
}

export function cancelDrag(): void {
  useDrag.setState({ node: null, target: null });
}

export function drop(event: MouseEvent | TouchEvent): void {
  moveDrag(event);
  const { node, target } = useDrag.getState();
  const change = changeFor(node, target);
  cancelDrag();
  if (node && change?.kind === 'as-tool') openDialog({ ...change, name: node.name });
  else if (change) void attempt(() => addChange(change));
}
