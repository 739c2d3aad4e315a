import { createHash } from 'node:crypto';
import { DAY_MS, TODAY } from '../calendar';
import type { Device } from './records';

const LINES = 1200;
const SPAN_MS = 7 * DAY_MS;

/** `kind` and `level` are bytes. */
function describeEvent(device: Device, kind: number, level: number): string {
  if (kind < 8 && device.recurringError) return `ERROR ${device.recurringError}`;
  if (kind < 16) return `WARN audio buffer ran low and refilled after ${level} ms`;
  if (kind < 80) return `INFO radio signal steady at -${40 + (level % 35)} dBm on channel ${level % 79}`;
  if (kind < 140) return `INFO power battery at ${20 + (level % 80)}% and ${24 + (level % 9)} degrees, discharging`;
  if (kind < 200) return `INFO audio stream running at ${256 + level} kbps, volume step ${level % 16}`;
  return `INFO system heartbeat with ${300 + level} kB of memory free`;
}

/** A week of telemetry, the same every time for a given device. */
export function deviceLog(device: Device): string {
  const bytes = createHash('shake256', { outputLength: LINES * 2 })
    .update(device.serial)
    .digest();
  const start = Date.parse(TODAY) - SPAN_MS;
  return Array.from({ length: LINES }, (_, line) => {
    const time = new Date(start + (line * SPAN_MS) / LINES).toISOString().slice(0, 16);
    return `${time} ${describeEvent(device, bytes.readUInt8(line * 2), bytes.readUInt8(line * 2 + 1))}`;
  }).join('\n');
}
