import { sum } from '../../collections';
import { countByKind } from '../catalogue';
import type { LibraryFinding, SkillRow } from '../types';

/** Claude Code gives the listing this share of the context window. */
const LISTING_SHARE = 0.01;
const MOST_REWRITES = 8;

export function listingBudgetOf(contextTokens: number): number {
  return Math.round(contextTokens * LISTING_SHARE);
}

function tokensOf(rows: SkillRow[]): number {
  return sum(rows.map(({ listingTokens }) => listingTokens));
}

export function listingFindings(rows: SkillRow[], budget: number): LibraryFinding[] {
  const listed = rows.filter(({ listingTokens }) => listingTokens > 0);
  const tokens = tokensOf(listed);
  if (tokens <= budget) return [];
  // The plugins of a marketplace are installed one by one.
  const plugins = Map.groupBy(listed, ({ plugin }) => plugin);
  const own = tokensOf(plugins.get(null) ?? []);
  plugins.delete(null);
  const isCertain = own > budget || [...plugins.values()].some((skills) => own + tokensOf(skills) > budget);
  const longest = listed
    .toSorted((first, second) => second.listingTokens - first.listingTokens)
    .slice(0, MOST_REWRITES);
  return [
    {
      id: 'listing-budget',
      kind: 'listing-budget',
      severity: isCertain ? 'warning' : 'note',
      message: `${isCertain ? 'The' : `With all ${plugins.size} plugins installed, the`} listing of ${countByKind(listed)} takes about ${tokens.toLocaleString('en')} tokens, over its budget of ${budget.toLocaleString('en')}. Claude Code then drops the descriptions of the least used.`,
      skills: longest.map(({ id }) => id),
      evidence: longest.map(({ path, listingTokens }) => ({ path, text: `${listingTokens} tokens` })),
      actions: [{ kind: 'describe', descriptions: longest.map(({ id, description }) => ({ skill: id, description })) }],
    },
  ];
}
