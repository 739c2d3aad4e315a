/** Past this many steps the search for a smaller cover ends, and the best so far stands. */
const MOST_SEARCH_STEPS = 20_000;
const MOST_CHAINS = 200;

/** A set of subagents that conversations used. The empty one is the main loop alone. */
export interface Chain {
  /** In the order in which its newest conversation first used them. */
  agents: string[];
  conversations: number;
  share: number;
}

/** Busiest first. Each route lists the subagents of one conversation once. */
export function chainsOf(routes: readonly string[][]): Chain[] {
  return [...Map.groupBy(routes, (agents) => JSON.stringify(agents.toSorted())).values()]
    .map((alike) => ({ agents: alike[0] ?? [], conversations: alike.length, share: alike.length / routes.length }))
    .sort((first, second) => second.conversations - first.conversations);
}

/** The fewest chains that make up this share of the traffic. */
export function busiestChains(chains: readonly Chain[], share: number): Chain[] {
  let before = 0;
  return chains.slice(0, MOST_CHAINS).filter((chain) => (before += chain.share) - chain.share < share - 1e-9);
}

export function coversChain(agents: readonly string[], chain: Pick<Chain, 'agents'>): boolean {
  return chain.agents.every((agent) => agents.includes(agent));
}

/**
 * The fewest candidates that between them cover every chain that any of them covers.
 * Of equally good candidates the earlier one is taken.
 */
export function smallestCover<Candidate extends Pick<Chain, 'agents'>>(
  chains: readonly Pick<Chain, 'agents'>[],
  candidates: readonly Candidate[],
): Candidate[] {
  const bits = chains.map((_, index) => 1n << BigInt(index));
  const byReach = Map.groupBy(candidates, ({ agents }) =>
    chains.reduce((reach, chain, index) => (coversChain(agents, chain) ? reach | (bits[index] ?? 0n) : reach), 0n),
  );
  const sizeOf = (reach: bigint): number => reach.toString(2).replaceAll('0', '').length;
  const reaches = [...byReach.keys()];
  // A chain with few ways to be covered is settled first, which keeps the search narrow.
  const choices = bits
    .map((bit) => ({ bit, ways: reaches.filter((reach) => reach & bit) }))
    .filter(({ ways }) => ways.length > 0)
    .sort((first, second) => first.ways.length - second.ways.length);

  let best: bigint[] | undefined;
  let steps = 0;
  const search = (chosen: bigint[], covered: bigint): void => {
    const open = choices.find(({ bit }) => !(covered & bit));
    if (!open) best = chosen;
    const ways = (open?.ways ?? []).map((reach) => ({ reach, gain: sizeOf(reach & ~covered) }));
    steps += ways.length;
    for (const { reach } of ways.sort((first, second) => second.gain - first.gain)) {
      if (best && (chosen.length + 1 >= best.length || steps > MOST_SEARCH_STEPS)) return;
      search([...chosen, reach], covered | reach);
    }
  };
  search([], 0n);
  return (best ?? []).flatMap((reach) => byReach.get(reach)?.slice(0, 1) ?? []);
}
