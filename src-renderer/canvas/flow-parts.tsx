import { EdgeLabelRenderer, Handle, Position, type EdgeProps, type NodeProps } from '@xyflow/react';
import { memo, type ReactNode } from 'react';
import { useView } from '../state/view';
import { useWorkspace } from '../state/workspace';
import { mergeTarget, useDrag } from './drag';
import type { FlowEdge, FlowNode } from './flow-types';
import { MainCard } from './main-card';
import { NodeCard } from './node-card';

function GraphNode({ id, data: { node, variant } }: NodeProps<FlowNode>): ReactNode {
  const dropName =
    node.kind === 'main' ? 'fold' : node.kind === 'agent' && node.agentId ? mergeTarget(node.agentId) : undefined;
  const isGhost = useDrag((drag) => drag.node?.id === id);
  const isTarget = useDrag((drag) => drag.target === dropName);
  const isSelected = useView((view) => view.nodeIds.includes(id));
  const isActive = useWorkspace(({ progress }) => progress?.active.includes(id));
  const Card = node.kind === 'main' ? MainCard : NodeCard;

  return (
    <div
      className={`node card node-${node.kind}`}
      data-drop={dropName}
      data-target={isTarget}
      data-selected={isSelected}
      data-active={isActive}
      data-new={node.isNew}
      data-ghost={isGhost}
    >
      <Handle type="target" position={Position.Top} isConnectable={false} />
      {isGhost ? (
        <>
          <b className="clip">{node.name}</b>
          <small>Esc to put it back</small>
        </>
      ) : (
        <Card node={node} variant={variant} />
      )}
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </div>
  );
}

function GraphEdge({ data }: EdgeProps<FlowEdge>): ReactNode {
  if (!data) return null;
  const { edge, route, width, label } = data;
  return (
    <>
      <path className="link" d={route.path} strokeWidth={width} data-new={edge.isNew} data-declared={!edge.calls} />
      {label && (
        <EdgeLabelRenderer>
          <span
            className="link-label caption clip"
            title={label}
            data-new={edge.isNew}
            style={{ left: route.label.x, top: route.label.y }}
          >
            {label}
          </span>
        </EdgeLabelRenderer>
      )}
    </>
  );
}

export const NODE_TYPES = { card: memo(GraphNode) };
export const EDGE_TYPES = { link: memo(GraphEdge) };
