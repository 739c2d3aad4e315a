import type { VariantView } from '../../src-main/api/contract';
import { count } from '../ui/format';
import { KINDS } from '../ui/kinds';
import type { FlowEdge, FlowNode } from './flow-types';
import type { Layout } from './layout';
import { routeEdges } from './routes';

/** With more edges than this, those that were only declared appear when one of their ends is selected. */
export const MOST_EDGES = 32;
const THINNEST = 1.5;
const THICKEST = 5.5;

export function toFlowNodes(variant: VariantView, { boxes }: Layout, isEditable: boolean): FlowNode[] {
  return variant.nodes.map((node) => {
    const { x, y, width, height } = boxes.get(node.id)!;
    return {
      id: node.id,
      type: 'card',
      position: { x, y },
      width,
      height,
      measured: { width, height },
      draggable: isEditable && node.kind === 'agent',
      ariaLabel: node.kind === 'main' ? KINDS.main.word : `${KINDS[node.kind].word} ${node.name}`,
      data: { node, variant },
    };
  });
}

export function toFlowEdges({ edges }: VariantView, layout: Layout, selectedIds: string[]): FlowEdge[] {
  const isSelected = (id: string): boolean => id !== 'main' && selectedIds.includes(id);
  const shown = edges.filter(({ from, to, kind, calls, isNew }) => {
    if (from === to || !layout.boxes.has(from) || !layout.boxes.has(to)) return false;
    return calls || isNew || isSelected(from) || isSelected(to) || (edges.length <= MOST_EDGES && kind !== 'mentions');
  });
  const routes = routeEdges(shown, layout);
  const mostCalls = Math.max(1, ...shown.map((edge) => edge.calls ?? 0));

  return shown.map((edge, index) => ({
    id: `${edge.from} ${edge.kind} ${edge.to}`,
    type: 'link',
    source: edge.from,
    target: edge.to,
    data: {
      edge,
      route: routes[index]!,
      width: THINNEST + ((THICKEST - THINNEST) * (edge.calls ?? 0)) / mostCalls,
      label:
        (edge.toolsGained[0] && `New: ${edge.toolsGained[0]}`) ||
        (edge.calls && (edge.from === 'main' || isSelected(edge.from)) ? count(edge.calls, 'call') : null),
    },
  }));
}
