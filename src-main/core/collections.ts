export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** One unknown part makes the total unknown. */
export function sumKnown(values: readonly (number | null)[]): number | null {
  return values.includes(null) ? null : sum(values as number[]);
}
