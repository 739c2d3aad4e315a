import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { busiestChains, chainsOf, coversChain, smallestCover } from './chains';

const sets = (...names) => names.map((name) => ({ agents: name.split('') }));

test('a chain is a set of subagents, and the busiest make up the share asked for', () => {
  const chains = chainsOf([['a', 'b'], ['b', 'a'], ['a', 'b'], ['c'], []]);
  expect(chains[0]).toEqual({ agents: ['a', 'b'], conversations: 3, share: 0.6 });
  expect([0.6, 0.61, 1].map((share) => busiestChains(chains, share).length)).toEqual([1, 2, 3]);
});

test('finds the smallest cover where taking the widest first does not', () => {
  expect(smallestCover(sets('a', 'b', 'c', 'd', 'e', 'f'), sets('abde', 'abc', 'def'))).toEqual(sets('abc', 'def'));
});

test('no smaller choice of candidates covers as much', async () => {
  const chains = fc.array(
    fc.subarray(['a', 'b', 'c', 'd', 'e']).map((agents) => ({ agents })),
    { maxLength: 7 },
  );
  await fc.assert(
    fc.property(chains, chains, (wanted, candidates) => {
      const covered = (chosen) =>
        wanted.filter((chain) => chosen.some(({ agents }) => coversChain(agents, chain))).length;
      const choices = Array.from({ length: 2 ** candidates.length }, (_, bits) =>
        candidates.filter((_each, index) => bits & (1 << index)),
      );
      const cover = smallestCover(wanted, candidates);
      expect(covered(cover)).toBe(covered(candidates));
      expect(cover.length).toBe(
        Math.min(...choices.filter((choice) => covered(choice) === covered(candidates)).map(({ length }) => length)),
      );
    }),
    { seed: 5, numRuns: 200 },
  );
});
