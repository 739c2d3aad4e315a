import type { FigureSource, Figures } from '../../src-main/api/contract';
import { t } from './i18n';

export const DEMO_LABEL = t('Scripted demo model');

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function duration(ms: number): string {
  if (ms < 100) return `${Math.round(ms)} ms`;
  if (ms >= 7_200_000) return `${(ms / 3_600_000).toFixed(1)} h`;
  if (ms >= 600_000) return `${Math.round(ms / 60_000)} min`;
  return `${(ms / 1000).toFixed(ms < 995 ? 2 : 1)} s`;
}

export function dollars(usd: number | null): string {
  if (usd === null) return t('unknown');
  if (usd > 0 && usd < 0.0005) return '<$0.001';
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

export function tokens(amount: number): string {
  if (amount >= 999_950) return `${(amount / 1e6).toFixed(1)}M`;
  return amount < 1000 ? String(Math.round(amount)) : `${(amount / 1000).toFixed(1)}k`;
}

export function age(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return t('just now');
  if (minutes < 60) return t('{{minutes}} min ago', { minutes });
  if (minutes < 1440)
    return t('{{count}} hours ago', { count: Math.floor(minutes / 60), defaultValue_one: '1 hour ago' });
  return t('{{count}} days ago', { count: Math.floor(minutes / 1440), defaultValue_one: '1 day ago' });
}

export function modelLabel(source: FigureSource): string {
  return source.demo ? DEMO_LABEL : source.model;
}

export function sourceLabel(source: FigureSource): string {
  return t('{{model}} · {{runner}} runner', { model: modelLabel(source), runner: source.runner });
}

export function figuresLine({ passRate, latencyMs, costUsd }: Figures): string {
  return [
    t('{{score}} pass', { score: percent(passRate) }),
    duration(latencyMs),
    costUsd === null ? t('cost unknown') : dollars(costUsd),
  ].join(' · ');
}

export function location({ path, line }: { path: string; line?: number }): string {
  return line ? `${path}:${line}` : path;
}

export function splitList(text: string): string[] {
  return text
    .split(/[,，]/)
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
