/** Round values from 0 up to `most`, about `wanted` of them. */
export function ticksUpTo(most: number, wanted = 4): number[] {
  const rough = Math.max(most, 1) / wanted;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}

export function secondsTick(ms: number): string {
  return `${Number((ms / 1000).toPrecision(3))} s`;
}
