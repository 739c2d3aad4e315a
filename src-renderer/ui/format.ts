import type { FigureSource, Figures } from '../../src-main/api/contract';

export const DEMO_LABEL = 'Scripted demo model';

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function duration(ms: number): string {
  if (ms < 100) return `${Math.round(ms)} ms`;
  return `${(ms / 1000).toFixed(ms < 995 ? 2 : 1)} s`;
}

export function dollars(usd: number | null): string {
  if (usd === null) return 'unknown';
  if (usd > 0 && usd < 0.0005) return '<$0.001';
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

export function tokens(amount: number): string {
  return amount < 1000 ? String(Math.round(amount)) : `${(amount / 1000).toFixed(1)}k`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function age(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return `${minutes < 1440 ? count(Math.floor(minutes / 60), 'hour') : count(Math.floor(minutes / 1440), 'day')} ago`;
}

export function modelLabel(source: FigureSource): string {
  return source.demo ? DEMO_LABEL : source.model;
}

export function sourceLabel(source: FigureSource): string {
  return `${modelLabel(source)} · ${source.runner} runner`;
}

export function figuresLine({ passRate, latencyMs, costUsd }: Figures): string {
  return `${percent(passRate)} pass · ${duration(latencyMs)} · ${costUsd === null ? 'cost unknown' : dollars(costUsd)}`;
}

export function location({ path, line }: { path: string; line?: number }): string {
  return line ? `${path}:${line}` : path;
}

export function splitList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** "Sonnet" for `claude-sonnet-4-5`. Any other model keeps its name. */
export function modelFamily(model: string): string {
  return model.replace(/^claude-([a-z])([a-z]+)-\d.*/, (_, first: string, rest: string) => first.toUpperCase() + rest);
}

/** "logistics" for `@example/logistics`. */
export function teamName(owner: string): string {
  return owner.replace(/^@.*\//, '');
}
