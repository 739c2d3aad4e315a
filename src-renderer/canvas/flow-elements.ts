import { Position } from '@xyflow/react';
import type { NodeView, Suggestion } from '../../src-main/api/contract';
import type { NodeKind } from '../../src-main/core/graph/types';
import { teamName } from '../ui/format';
import { t } from '../ui/i18n';
import type { CardNode, FlowNode, FrameNode } from './flow-types';
import type { Box } from './geometry';
import type { Frame } from './layout';
import { hottest, type Heat } from './measures';
import { nodeLabel } from './node-words';
import type { Scene } from './scene';

const GROUPED_KINDS: NodeKind[] = ['agent', 'skill', 'command'];

/** Edges bring their own routes, but React Flow draws none without a handle at each end. */
const HANDLES: FlowNode['handles'] = [
  { type: 'target', position: Position.Top, x: 0, y: 0 },
  { type: 'source', position: Position.Bottom, x: 0, y: 0 },
];

function placed({
  x,
  y,
  width,
  height,
}: Box): Pick<FlowNode, 'position' | 'width' | 'height' | 'measured' | 'handles'> {
  return { position: { x, y }, width, height, measured: { width, height }, handles: HANDLES };
}

function frameTitle({ grouping }: Scene, { name }: Frame): string {
  if (name !== null) return grouping === 'owner' ? teamName(name) : name;
  return grouping === 'plugin' ? t('No plugin') : grouping === 'owner' ? t('No owner') : t('Top folder');
}

export function toFlowNodes(
  scene: Scene,
  heats: Map<string, Heat>,
  matches: Set<string> | undefined,
  suggestions: Suggestion[],
): FlowNode[] {
  const { source, stale, context, nodes: all } = scene.variant;
  const frames = scene.frames.map((frame): FrameNode => {
    const members = frame.memberIds.map((id) => scene.nodes.get(id)!);
    const count = (isCounted: (node: NodeView) => boolean): number => members.filter(isCounted).length;
    return {
      id: frame.id,
      type: 'frame',
      ...placed(frame.box),
      focusable: false,
      domAttributes: { 'aria-roledescription': undefined },
      data: {
        title: frameTitle(scene, frame),
        isOpen: frame.isOpen,
        counts: GROUPED_KINDS.map((kind): [NodeKind, number] => [kind, count((node) => node.kind === kind)]).filter(
          ([, amount]) => amount > 0,
        ),
        traced: members.flatMap(({ tracedAs }) => tracedAs ?? []),
        hasNew: members.some(({ isNew }) => isNew),
        stale,
        heat: frame.isOpen ? undefined : hottest(members.map(({ id }) => heats.get(id))),
        matches: matches && count(({ id }) => matches.has(id)),
      },
    };
  });
  const cards = [...scene.boxes].map(([id, box]): CardNode => {
    const node = scene.nodes.get(id)!;
    const main = id === 'main' ? { context, skills: all.filter(({ kind }) => kind === 'skill').length } : undefined;
    return {
      id,
      type: 'card',
      ...placed(box),
      className: main ? undefined : 'nopan',
      ariaLabel: nodeLabel(node),
      data: {
        node,
        source,
        stale,
        main,
        heat: heats.get(id),
        suggested: suggestions.find(({ agents }) => agents.some((name) => node.tracedAs === `agent:${name}`))?.kind,
        isMatch: main ? undefined : matches?.has(id),
      },
    };
  });
  return [...frames, ...cards];
}
