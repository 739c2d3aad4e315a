import type { Edge, Node } from '@xyflow/react';
import type { NodeView, Suggestion, VariantView } from '../../src-main/api/contract';
import type { NodeKind } from '../../src-main/core/graph/types';
import type { Link } from './links';
import type { Heat } from './measures';

export type Detail = 'full' | 'brief' | 'far';

/** Where a variant's figures come from. */
export type Provenance = Pick<VariantView, 'source' | 'stale'>;

export type CardData = Provenance & {
  node: NodeView;
  heat: Heat | undefined;
  /** Undefined while nothing is searched for. */
  isMatch: boolean | undefined;
  suggested?: Suggestion['kind'];
  /** For the main loop. */
  main?: { context: VariantView['context']; skills: number };
};

export type FrameData = {
  title: string;
  isOpen: boolean;
  counts: [NodeKind, number][];
  /** Its members, as traces name them. */
  traced: string[];
  hasNew: boolean;
  stale: boolean;
  heat: Heat | undefined;
  matches: number | undefined;
};

export type CardNode = Node<CardData, 'card'>;
export type FrameNode = Node<FrameData, 'frame'>;
export type FlowNode = CardNode | FrameNode;
export type FlowEdge = Edge<{ link: Link; onOpen: (link: Link) => void }>;
