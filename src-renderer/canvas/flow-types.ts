import type { Edge, Node } from '@xyflow/react';
import type { EdgeView, NodeView, VariantView } from '../../src-main/api/contract';
import type { Route } from './routes';

export type FlowNode = Node<{ node: NodeView; variant: VariantView }>;
export type FlowEdge = Edge<{ edge: EdgeView; route: Route; width: number; label: string | null }>;
