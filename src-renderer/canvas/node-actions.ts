import { Code, Download, Merge, Pencil, Pin, ShieldCheck, Wrench, type LucideIcon } from 'lucide-react';
import type { NodeView } from '../../src-main/api/contract';
import { addChange } from '../state/plan-actions';
import { attempt, openDialog, useView } from '../state/view';
import { t } from '../ui/i18n';
import { arrange, useArrangement } from './canvas-state';
import { ruleOn, whyFixed, type Ruling } from './drop-rules';
import type { Point } from './geometry';
import type { Scene } from './scene';

/** A change that the inspector, the context menu, the palette and a key all offer. */
export interface NodeAction {
  id: string;
  title: string;
  icon: LucideIcon;
  keys?: string;
  run: () => unknown;
}

function refuse(reason: string): void {
  useView.setState({ notice: reason });
}

export function carryOut({ change, refusal }: Ruling, [first]: NodeView[]): void {
  if (!change) refuse(refusal);
  else if (change.kind === 'as-tool') openDialog({ kind: change.kind, agent: change.agent, name: first!.name });
  else void attempt(() => addChange(change));
}

/** What a drag can do. Where it cannot be done, the action says why. */
export function dragActions(
  nodes: NodeView[],
  isEditable: boolean,
): [fold: NodeAction, merge: NodeAction, asTool: NodeAction] {
  const drop = (target: 'fold' | 'as-tool') => () => carryOut(ruleOn(nodes, target, isEditable), nodes);
  function merge(): void {
    const { change, refusal } = ruleOn(nodes, nodes[0]!, isEditable);
    if (change?.kind === 'merge') openDialog({ kind: 'merge', agents: change.agents });
    else refuse(refusal!);
  }
  const mergeTitle = nodes.length > 1 ? t('Merge {{count}} subagents…', { count: nodes.length }) : t('Merge with…');
  return [
    { id: 'fold', title: t('Fold into a skill'), icon: Download, keys: 'f', run: drop('fold') },
    { id: 'merge', title: mergeTitle, icon: Merge, keys: 'm', run: merge },
    { id: 'as-tool', title: t('Call as a tool…'), icon: Code, keys: 't', run: drop('as-tool') },
  ];
}

/** The changes that can be made to these nodes of the newest variant. */
export function nodeActions(nodes: NodeView[]): NodeAction[] {
  const [node] = nodes;
  if (!node) return [];
  if (nodes.length > 1) {
    const agents = nodes.filter((one) => !whyFixed(one));
    return agents.length > 1 ? [dragActions(agents, true)[1]] : [];
  }
  const { name, path } = node;
  const agent = !whyFixed(node) && node.agentId;
  const actions: (NodeAction | false)[] = [
    ...(agent
      ? [
          ...dragActions(nodes, true),
          { id: 'keep', title: t('Keep…'), icon: Pin, run: () => openDialog({ kind: 'keep', agent, name }) },
          {
            id: 'make-tools',
            title: t('Make MCP tools…'),
            icon: Wrench,
            run: () => openDialog({ kind: 'make-tools', agent, name }),
          },
        ]
      : []),
    node.kind === 'server' && {
      id: 'trust',
      title: t('Trust…'),
      icon: ShieldCheck,
      run: () => openDialog({ kind: 'servers' }),
    },
    path !== null &&
      node.origin !== 'user' && {
        id: 'edit',
        title: t('Edit its file…'),
        icon: Pencil,
        run: () => openDialog({ kind: 'edit', path }),
      },
  ];
  return actions.filter((action) => action !== false);
}

function setPositions({ sheet }: Scene, positions: [placeId: string, position: Point | undefined][]): void {
  const { moved } = useArrangement.getState();
  arrange({ moved: { ...moved, [sheet]: { ...moved[sheet], ...Object.fromEntries(positions) } } });
}

export function moveCards(scene: Scene, nodes: NodeView[], by: Point): void {
  setPositions(
    scene,
    nodes.flatMap(({ id, kind, place }): [string, Point][] => {
      const [box, corner = { x: 0, y: 0 }] = [scene.boxes.get(id), scene.frameOf.get(id)?.box];
      if (!box || kind === 'main') return [];
      return [[place.id, { x: Math.round(box.x + by.x - corner.x), y: Math.round(box.y + by.y - corner.y) }]];
    }),
  );
}

export function putBack(scene: Scene, nodes: NodeView[]): void {
  setPositions(
    scene,
    nodes.map(({ place }) => [place.id, undefined]),
  );
}
