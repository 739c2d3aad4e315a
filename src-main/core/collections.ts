export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** One unknown part makes the total unknown. */
export function sumKnown(values: readonly (number | null)[]): number | null {
  return values.includes(null) ? null : sum(values as number[]);
}
