import type { NodeId } from '../core/graph/types';
import type { RunMark } from './eval-views';
import type { ChangeRequest } from './project-views';

/** A change that a drag can make. */
export type DropChange = Extract<ChangeRequest, { kind: 'fold' | 'as-tool' | 'merge' }>;

export interface DropPreview {
  title: string;
  /** Short names of the tools that the main loop gains or, in a merge, the first member. */
  toolsGained: string[];
  /** Estimated tokens that the main loop's first request gains. It is negative where the request shrinks. */
  contextAdded: number;
  /** Estimated tokens that a new skill adds once it is loaded. */
  loadedTokens: number | null;
  /** Titles of the boundary report's lost lines. */
  atRisk: string[];
}

export interface NodeRuns {
  variant: string;
  runs: (RunMark & { taskId: string; costUsd: number | null })[];
}

export interface CanvasApi {
  /** What a drop would do, without its diff. Alters nothing. */
  previewDrop(change: DropChange): Promise<DropPreview>;
  /** The runs behind a node's figures, and the earlier runs that its deltas rest on. `node` is its `tracedAs`. */
  getNodeRuns(variant: string, node: NodeId): Promise<{ after: NodeRuns; before: NodeRuns | null }>;
}
