import { EdgeLabelRenderer, type EdgeProps, type NodeProps } from '@xyflow/react';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { VisuallyHidden } from 'radix-ui';
import { createContext, memo, use, type ReactNode } from 'react';
import { useView } from '../state/view';
import { useWorkspace } from '../state/workspace';
import { Badge } from '../ui/badge';
import { t } from '../ui/i18n';
import { bringIntoView, setOpen } from './canvas-state';
import { useDrag } from './drag';
import type { CardNode, Detail, FlowEdge, FrameNode } from './flow-types';
import { useLitNodes } from './lit-nodes';
import { MainCard } from './main-card';
import { BriefCard, HeatBar, heatAttributes, NodeCard } from './node-card';
import { briefCounts, kindCounts, ORIGINS } from './node-words';

export const DetailContext = createContext<Detail>('full');

/** Says why the node is lit, if it is. */
function useLitReason(traced: (string | null)[]): string | false {
  const holdsOne = (nodes: string[] | undefined): boolean => nodes?.some((id) => traced.includes(id)) ?? false;
  const isRunning = useWorkspace(({ progress }) => holdsOne(progress?.active));
  const isTraced = useLitNodes(({ nodes }) => holdsOne(nodes));
  return isRunning ? t('At work') : isTraced && t('Step in the trace');
}

function Card({ id, data }: NodeProps<CardNode>): ReactNode {
  const { node, heat, main } = data;
  const dropName = main ? 'fold' : id;
  const detail = use(DetailContext);
  const isGhost = useDrag(({ nodes, target }) => target !== id && nodes.some((dragged) => dragged.id === id));
  const aim = useDrag(({ target, ruling }) => (target !== dropName ? undefined : ruling?.change ? 'fits' : 'refused'));
  const isSelected = useView((view) => view.nodeIds.includes(id));
  const litReason = useLitReason([node.tracedAs]);

  return (
    <div
      className={`node card node-${node.kind}`}
      data-drop={dropName}
      data-target={aim}
      data-selected={isSelected}
      data-new={node.isNew}
      data-ghost={isGhost}
      data-match={data.isMatch}
      data-locked={ORIGINS[node.origin].lock !== null}
      {...(!isGhost && heatAttributes(heat, data.stale))}
    >
      {litReason && <span className="node-lit">{litReason}</span>}
      {isGhost ? (
        <>
          <b className="clip">{node.name}</b>
          <small>{t('Esc to put it back')}</small>
        </>
      ) : main ? (
        <MainCard {...data} {...main} />
      ) : detail === 'full' ? (
        <NodeCard {...data} />
      ) : (
        <BriefCard {...data} detail={detail} />
      )}
    </div>
  );
}

function GroupFrame({
  id,
  data: { title, isOpen, counts, traced, hasNew, stale, heat, matches },
}: NodeProps<FrameNode>): ReactNode {
  const litReason = useLitReason(isOpen ? [] : traced);
  const isAimedAt = useDrag(({ target }) => target === id);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  function toggle(): void {
    setOpen(id, !isOpen);
    bringIntoView(id);
  }
  return (
    <div
      className="frame"
      data-open={isOpen}
      data-drop={isOpen ? undefined : id}
      data-target={isAimedAt ? 'fits' : undefined}
      data-new={hasNew}
      data-match={isOpen || matches === undefined ? undefined : matches > 0}
      {...heatAttributes(heat, stale)}
    >
      {litReason && <span className="node-lit">{litReason}</span>}
      <button type="button" aria-expanded={isOpen} title={title} onClick={toggle}>
        <VisuallyHidden.Root>{t('Group')}</VisuallyHidden.Root>
        <strong className="row">
          <Chevron />
          <span>{title}</span>
        </strong>
        <span className="row frame-counts">
          <span className="clip" title={kindCounts(counts)}>
            {isOpen ? kindCounts(counts) : briefCounts(heat || matches ? counts.slice(0, 1) : counts)}
          </span>
          {matches ? (
            <Badge tone="accent">{t('{{count}} found', { count: matches })}</Badge>
          ) : (
            heat && <b className="push nowrap">{heat.text}</b>
          )}
        </span>
      </button>
      <HeatBar heat={heat} />
    </div>
  );
}

function Line({ data }: EdgeProps<FlowEdge>): ReactNode {
  const detail = use(DetailContext);
  const { link, onOpen } = data!;
  const { route, label, look, isNew } = link;
  return (
    <g className="link" data-look={look} data-new={isNew} data-raised={link.isRaised}>
      <path d={route.path} strokeWidth={link.width} />
      {route.tip && look !== 'shared' && <path className="link-tip" d={route.tip} />}
      {label && detail === 'full' && (
        <EdgeLabelRenderer>
          <button
            type="button"
            tabIndex={-1}
            className="link-label caption clip nopan"
            title={link.hint}
            data-new={isNew}
            style={{ left: route.label.x, top: route.label.y }}
            onClick={(event) => {
              event.stopPropagation();
              onOpen(link);
            }}
          >
            {label}
          </button>
        </EdgeLabelRenderer>
      )}
    </g>
  );
}

/** A running eval sends the whole variant again each second, with few of its nodes altered. */
function isSame(earlier: { data?: unknown }, later: { data?: unknown }): boolean {
  return earlier.data === later.data || JSON.stringify(earlier.data) === JSON.stringify(later.data);
}

export const NODE_TYPES = { card: memo(Card, isSame), frame: memo(GroupFrame, isSame) };
export const EDGE_TYPES = { link: memo(Line) };
