const UNITS = [
  { name: 'h', ms: 3_600_000 },
  { name: 'min', ms: 60_000 },
  { name: 's', ms: 1000 },
];

/** The largest unit of which a span holds a few. */
function unitFor(mostMs: number): (typeof UNITS)[number] {
  return UNITS.find((unit) => mostMs >= unit.ms * 4) ?? UNITS.at(-1)!;
}

/** Round times from 0 up to `mostMs`, about `wanted` of them. */
export function timeTicks(mostMs: number, wanted = 4): { ms: number; label: string }[] {
  const unit = unitFor(mostMs);
  const rough = Math.max(mostMs, 1) / unit.ms / wanted;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.floor(mostMs / unit.ms / step) + 1 }, (_, index) => ({
    ms: index * step * unit.ms,
    label: `${Number((index * step).toPrecision(3))} ${unit.name}`,
  }));
}
