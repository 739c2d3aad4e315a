import type { NodeView } from '../../src-main/api/contract';
import type { NodeKind } from '../../src-main/core/graph/types';
import { t } from '../ui/i18n';
import { hasFallen } from './measures';

const isUsed = (node: NodeView): boolean => node.figures !== null || Boolean(node.traffic);

export const CONDITIONS = {
  all: { label: t('Every node'), holds: () => true },
  changed: {
    label: t('Changed by the plan'),
    holds: (node: NodeView) =>
      node.isNew ||
      node.isTool ||
      node.kept !== null ||
      node.place.since > 0 ||
      node.place.kind !== node.kind ||
      node.place.name !== node.name,
  },
  used: { label: t('Used in runs or traffic'), holds: isUsed },
  unused: { label: t('Never used'), holds: (node: NodeView) => !isUsed(node) },
  trouble: {
    label: t('Worse or not loading'),
    holds: (node: NodeView) => !node.loads || node.skippedInFailures > 0 || hasFallen(node),
  },
};

export interface Filters {
  hiddenKinds: NodeKind[];
  condition: keyof typeof CONDITIONS;
  /** Empty for any. */
  owner: string;
  model: string;
}

export const NO_FILTERS: Filters = { hiddenKinds: [], condition: 'all', owner: '', model: '' };

export function countFilters({ hiddenKinds, condition, owner, model }: Filters): number {
  return [hiddenKinds.length > 0, condition !== 'all', owner, model].filter(Boolean).length;
}

/** The main loop always stays, since it is where a subagent is dropped. */
export function passes(node: NodeView, { hiddenKinds, condition, owner, model }: Filters): boolean {
  if (node.kind === 'main') return true;
  return (
    !hiddenKinds.includes(node.kind) &&
    CONDITIONS[condition].holds(node) &&
    (!owner || node.owners.includes(owner)) &&
    (!model || node.model === model)
  );
}

/** The nodes that hold every word, those named so first. */
export function search(nodes: NodeView[], query: string): NodeView[] {
  const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
  const words = fold(query).split(/\s+/).filter(Boolean);
  if (words.length === 0) return [];
  const rank = (node: NodeView): number => {
    const name = fold(node.name);
    const label = fold([node.name, node.plugin, node.model, ...node.owners].join(' '));
    const all = fold([label, node.path, node.description, ...(node.tools ?? [])].join(' '));
    const holdsAll = (text: string): boolean => words.every((word) => text.includes(word));
    return [
      name === words.join(' '),
      name.startsWith(words.join(' ')),
      holdsAll(name),
      holdsAll(label),
      holdsAll(all),
    ].indexOf(true);
  };
  return nodes
    .map((node) => ({ node, rank: rank(node) }))
    .filter((found) => found.rank >= 0)
    .sort((left, right) => left.rank - right.rank)
    .map(({ node }) => node);
}
