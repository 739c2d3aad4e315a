import type { DropChange, NodeView } from '../../src-main/api/contract';
import { t } from '../ui/i18n';
import { ORIGINS } from './node-words';

export type DropTarget = 'fold' | 'as-tool' | NodeView;
export type Ruling = { change: DropChange; refusal?: undefined } | { change?: undefined; refusal: string };

/** Why a node cannot be folded, merged or made a tool. */
export function whyFixed(node: NodeView): string | null {
  const { name } = node;
  if (node.kind === 'main') return t('The main loop is what subagents fold into.');
  if (node.kind === 'server') return t('{{name}} is an MCP server. Only subagents fold or merge.', { name });
  if (node.kind !== 'agent')
    return t('{{name}} already runs in the main loop. Only subagents fold or merge.', { name });
  const { lock } = ORIGINS[node.origin];
  return lock && t('{{name}} cannot be changed. {{reason}}', { name, reason: lock });
}

/** What putting nodes on a target means, by mouse, key or menu. A merge takes the target's place. */
export function ruleOn(nodes: NodeView[], target: DropTarget, isEditable: boolean): Ruling {
  const members = typeof target === 'string' ? nodes : [target, ...nodes.filter(({ id }) => id !== target.id)];
  const refusal = members.map(whyFixed).find(Boolean);
  if (refusal) return { refusal };
  if (!isEditable) return { refusal: t('Changes go at the end of the plan. Go to the newest variant first.') };
  const agents = members.map(({ agentId }) => agentId!);
  if (typeof target !== 'string') return { change: { kind: 'merge', agents } };
  if (agents.length > 1)
    return {
      refusal: t('Take one subagent at a time, so that each change gets its own verdict. Or merge them first.'),
    };
  return { change: { kind: target, agent: agents[0]! } };
}
