import type { SimilarPair } from '../../audit/overlap';
import { unique } from '../../collections';

export interface Cluster {
  /** In rising order. */
  members: number[];
  /** Of its least alike pair. */
  overlap: number;
}

/** Joins pairs that share a member, so that ten copies make one finding and not forty-five. */
export function clustersOf(pairs: readonly SimilarPair[]): Cluster[] {
  const parents = new Map<number, number>();
  const rootOf = (member: number): number => {
    let root = member;
    while (parents.has(root)) root = parents.get(root) as number;
    if (root !== member) parents.set(member, root);
    return root;
  };
  for (const { first, second } of pairs) {
    const [left, right] = [rootOf(first), rootOf(second)];
    if (left !== right) parents.set(Math.max(left, right), Math.min(left, right));
  }
  return [...Map.groupBy(pairs, ({ first }) => rootOf(first)).values()].map((own) => ({
    members: unique(own.flatMap(({ first, second }) => [first, second])).sort((left, right) => left - right),
    overlap: own.reduce((least, { overlap }) => Math.min(least, overlap), 1),
  }));
}
