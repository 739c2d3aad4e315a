import type { NodeOrigin, NodeView, VariantView } from '../../src-main/api/contract';
import type { NodeKind } from '../../src-main/core/graph/types';
import { modelFamily, teamName, tokens } from '../ui/format';
import { t } from '../ui/i18n';
import { KINDS } from '../ui/kinds';

/** `lock` says why a node of that origin cannot be changed. */
export const ORIGINS: Record<NodeOrigin, { mark: string | null; lock: string | null }> = {
  file: { mark: null, lock: null },
  code: { mark: t('In code'), lock: null },
  manifest: { mark: t('Manifest'), lock: null },
  computed: {
    mark: t('Computed in code'),
    lock: t('Its definition is computed when the code runs. Write it out as a literal to fold or merge it.'),
  },
  user: {
    mark: t('User-level, read-only'),
    lock: t('It lies in your own .claude folder, which Loopfold only reads. Copy it into the project to change it.'),
  },
  traffic: {
    mark: t('Seen only in traffic'),
    lock: t('It was seen only in traffic, so there is no file to change. Add its definition to the project first.'),
  },
};

export function nodeTitle(node: NodeView): string {
  return node.kind === 'main' ? KINDS.main.word : node.name;
}

/** Such as "Subagent returns". */
export function nodeLabel(node: NodeView): string {
  return node.kind === 'main' ? KINDS.main.word : `${KINDS[node.kind].word} ${node.name}`;
}

/** Marketplaces start names with their plugin's, which would leave no room for the part that differs. */
export function shortName(node: NodeView): string {
  const { name, plugin } = node;
  return plugin && name.startsWith(`${plugin}-`) ? `…\u2060${name.slice(plugin.length + 1)}` : nodeTitle(node);
}

export function subtitle(node: NodeView): string {
  const { word } = KINDS[node.kind];
  const { mark, lock } = ORIGINS[node.origin];
  if (node.kind === 'server' && node.tools?.length) return `${word} · ${toolCount(node.tools.length)}`;
  if (mark && lock) return mark;
  const role = node.isTool
    ? t('As a tool')
    : node.kept
      ? t('Kept')
      : node.kind !== 'agent' && node.kind !== 'main' && word;
  const parts = [role, mark, node.model && modelFamily(node.model), node.owners.map(teamName)[0] ?? node.plugin];
  return parts.filter(Boolean).join(' · ') || word;
}

export function toolCount(count: number): string {
  return t('{{count}} tools', { count, defaultValue_one: '{{count}} tool' });
}

/** The one thing most worth saying under a card's figures. */
export function remark(node: NodeView): { text: string; isBad?: boolean } | null {
  if (!node.loads) return { text: t('Does not load'), isBad: true };
  if (node.skippedInFailures > 0) {
    const count = node.skippedInFailures;
    return {
      text: t('Skipped in {{count}} failures', { count, defaultValue_one: 'Skipped in {{count}} failure' }),
      isBad: true,
    };
  }
  return node.comparedWith && node.delta ? { text: t('vs {{other}}', { other: formerName(node.comparedWith) }) } : null;
}

export function formerName(subagents: string[]): string {
  const values = { count: subagents.length, names: subagents.join(', ') };
  return t('subagents {{names}}', { ...values, defaultValue_one: 'subagent {{names}}' });
}

export function kindCounts(counts: [NodeKind, number][]): string {
  const words = ([kind, count]: [NodeKind, number]): string =>
    kind === 'agent'
      ? t('{{count}} subagents', { count, defaultValue_one: '{{count}} subagent' })
      : kind === 'skill'
        ? t('{{count}} skills', { count, defaultValue_one: '{{count}} skill' })
        : t('{{count}} commands', { count, defaultValue_one: '{{count}} command' });
  return counts.map(words).join(', ');
}

/** A collapsed group has room to name two kinds. */
export function briefCounts(counts: [NodeKind, number][]): string {
  return [kindCounts(counts.slice(0, 2)), ...counts.slice(2).map(([, count]) => `+${count}`)].join(', ');
}

export function runCount(count: number): string {
  return t('{{count}} runs', { count, defaultValue_one: '{{count}} run' });
}

export function noFigures({ source }: Pick<VariantView, 'source'>): string {
  return source ? t('No run reached it') : t('No run has reached it yet');
}

export function contextTotal({ system, tools, skills, complete }: VariantView['context']): string {
  const amount = tokens(system + tools + skills);
  return complete ? t('About {{amount}} tokens', { amount }) : t('At least {{amount}} tokens', { amount });
}
