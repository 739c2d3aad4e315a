import { createHash } from 'node:crypto';

const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);
}

/** A number in [0, 1). Consecutive seeds spread evenly, so a few repeats already show a habit's true rate. */
export function draw(seed: number, subject: unknown): number {
  const offset = Number.parseInt(digest(subject).slice(0, 8), 16) / 2 ** 32;
  return (offset + (seed >>> 0) * GOLDEN_STEP) % 1;
}
