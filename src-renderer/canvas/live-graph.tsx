import './live-graph.css';
import { useState, type ReactNode } from 'react';
import type { NodeView, VariantView } from '../../src-main/api/contract';
import { useQuery } from '../state/use-query';
import { t } from '../ui/i18n';
import { KINDS } from '../ui/kinds';
import { useSize } from '../ui/use-size';
import { nodeLabel, nodeTitle } from './node-words';

const PILL = { width: 108, height: 24, across: 8, down: 20 };
/** In a larger project only the nodes that were used are drawn. */
const MOST_NODES = 16;

/** The main loop, then subagents and skills by their distance from it, then servers. */
function placePills(nodes: NodeView[], width: number): Map<string, { x: number; y: number; node: NodeView }> {
  const pitch = PILL.width + PILL.across;
  const perRow = Math.max(1, Math.floor((width + PILL.across) / pitch));
  const ranks: NodeView[][] = [];
  for (const node of nodes)
    (ranks[node.kind === 'server' ? MOST_NODES : Math.min(node.place.depth, MOST_NODES - 1)] ??= []).push(node);
  const rows = ranks.flatMap((rank) =>
    Array.from({ length: Math.ceil(rank.length / perRow) }, (_, row) => rank.slice(row * perRow, (row + 1) * perRow)),
  );
  return new Map(
    rows.flatMap((row, down) =>
      row.map((node, across) => [
        node.id,
        { node, x: width / 2 + (across - (row.length - 1) / 2) * pitch, y: down * (PILL.height + PILL.down) },
      ]),
    ),
  );
}

function Pills({
  variant,
  active,
  used,
  width,
}: {
  variant: VariantView;
  active: string[];
  used: string[];
  width: number;
}): ReactNode {
  const stateOf = ({ tracedAs }: NodeView): string =>
    active.includes(tracedAs ?? '') ? 'active' : used.includes(tracedAs ?? '') ? 'used' : 'idle';
  const pills = placePills(
    variant.nodes.filter(
      (node) => variant.nodes.length <= MOST_NODES || node.kind === 'main' || stateOf(node) !== 'idle',
    ),
    width,
  );
  const height = Math.max(...[...pills.values()].map(({ y }) => y)) + PILL.height;
  const isUsed = (node: NodeView): boolean => node.kind === 'main' || stateOf(node) !== 'idle';
  return (
    <div style={{ height }}>
      <svg aria-hidden width={width} height={height}>
        {variant.edges.map(({ from, to, kind }) => {
          const [start, end] = [pills.get(from), pills.get(to)];
          if (!start || !end || start.y >= end.y || !['calls', 'offers', 'loads', 'uses'].includes(kind)) return null;
          const [top, middle] = [start.y + PILL.height, (start.y + PILL.height + end.y) / 2];
          return (
            <path
              key={`${from} ${to}`}
              d={`M${start.x},${top}C${start.x},${middle} ${end.x},${middle} ${end.x},${end.y}`}
              data-lit={isUsed(start.node) && stateOf(end.node) === 'active'}
            />
          );
        })}
      </svg>
      <ul>
        {[...pills.values()].map(({ node, x, y }) => {
          const { icon: Icon } = KINDS[node.kind];
          return (
            <li
              key={node.id}
              className="row"
              title={nodeLabel(node)}
              aria-current={stateOf(node) === 'active'}
              data-state={stateOf(node)}
              style={{ left: x - PILL.width / 2, top: y, width: PILL.width, height: PILL.height }}
            >
              <Icon />
              <span className="clip">{nodeTitle(node)}</span>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

interface LiveGraphProps {
  /** A variant's id. */
  variant: string;
  /** As traces name them: `main`, `agent:shipping`, `skill:returns`, `server:shop`. */
  active: string[];
  /** The nodes that the trace used at any time. Left out, they are those that have been active since mounting. */
  used?: string[];
}

/** A small graph that fills its parent's width and lights the nodes at work. */
export function LiveGraph({ variant, active, used }: LiveGraphProps): ReactNode {
  const { data } = useQuery('getVariant', [variant]);
  const [ref, size] = useSize();
  const [seen, setSeen] = useState<string[]>([]);
  if (active.some((node) => !seen.includes(node))) setSeen([...new Set([...seen, ...active])]);
  return (
    <figure ref={ref} className="live-graph" aria-label={t('Nodes at work')}>
      {data && size && <Pills variant={data} active={active} used={used ?? seen} width={size.width} />}
    </figure>
  );
}
