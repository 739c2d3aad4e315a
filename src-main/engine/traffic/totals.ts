import type { NameCount, TrafficView } from '../../api/contract';
import { sum } from '../../core/collections';
import { chainsOf } from '../../core/traffic/chains';
import { addTokens } from '../../core/traffic/figures';
import type { HeldTraffic } from './facts';

const MOST_CHAINS_SHOWN = 200;

function tally(uses: [name: string, calls: number][]): NameCount[] {
  const counts = new Map<string, number>();
  for (const [name, calls] of uses) counts.set(name, (counts.get(name) ?? 0) + calls);
  return [...counts]
    .map(([name, calls]) => ({ name, calls }))
    .sort((first, second) => second.calls - first.calls || (first.name < second.name ? -1 : 1));
}

export function totalsOf({ rows, facts }: HeldTraffic): TrafficView {
  const costs = rows.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    conversations: rows.length,
    from: rows.at(-1)?.startedAt ?? null,
    to: rows[0]?.startedAt ?? null,
    tokens: addTokens(rows.map(({ tokens }) => tokens)),
    partlyCounted: rows.filter(({ isPartlyCounted }) => isPartlyCounted).length,
    costUsd: costs.length > 0 ? sum(costs) : null,
    unpriced: rows.length - costs.length,
    modelCalls: sum(rows.map(({ modelCalls }) => modelCalls)),
    agents: tally(facts.flatMap(({ calls }) => calls.map(({ agent }): [string, number] => [agent, 1]))),
    skills: tally(facts.flatMap(({ skills }) => skills.map((skill): [string, number] => [skill, 1]))),
    tools: tally(
      facts.flatMap(({ tools }) => Object.entries(tools).map(([tool, { calls }]): [string, number] => [tool, calls])),
    ),
    chains: chainsOf(rows.map(({ agents }) => agents)).slice(0, MOST_CHAINS_SHOWN),
  };
}
