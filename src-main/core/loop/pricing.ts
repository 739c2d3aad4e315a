import table from '../../../resources/prices.json';
import type { Agent, Project } from '../project/types';
import type { Usage } from '../trace/events';

/** In US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  longPrompt?: { aboveTokens: number; factor: number };
}

/** Null where unknown. */
export interface ModelLimits {
  contextTokens: number | null;
  outputTokens: number | null;
}

export type Prices = ReadonlyMap<string, Price>;

export const LIST_PRICES: Prices = new Map(Object.entries(table.models));
const LIMITS = new Map<string, ModelLimits>(Object.entries(table.limits));
const ALIASES = new Map(Object.entries(table.aliases));
const CACHE_WRITE_FACTOR = { fiveMinutes: 1.25, hour: 2 };
const DEFAULT_MODEL = 'sonnet';

export function resolveAlias(name: string): string {
  const bare = name.replace(/\[1m\]$/i, '');
  return ALIASES.get(bare.toLowerCase()) ?? bare;
}

function undated(model: string): string {
  return model.replace(/-\d{8}$/, '');
}

function isInherited(model: string | null | undefined): boolean {
  return !model || /^(inherit|default)$/i.test(model);
}

export function mainModelOf(project: Project, chosen?: string | null): string {
  return resolveAlias(
    [chosen, project.mainAgent?.model, project.model].find((name) => !isInherited(name)) ?? DEFAULT_MODEL,
  );
}

export function modelOf({ model }: Pick<Agent, 'model'>, callerModel: string): string {
  return model === null || isInherited(model) ? callerModel : resolveAlias(model);
}

export function priceOf(model: string, prices = LIST_PRICES): Price | undefined {
  return prices.get(model) ?? prices.get(undated(model));
}

/** As published. An endpoint's own list, where it has one, knows better. */
export function publishedLimitsOf(model: string): ModelLimits {
  return LIMITS.get(undated(model)) ?? { contextTokens: null, outputTokens: null };
}

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheWrite + usage.cacheRead;
}

/** Null where the price or the usage is unknown. `hourCacheWrite` is the part of `cacheWrite` that is kept for an hour. */
export function costOf(model: string, usage: Usage | null, prices = LIST_PRICES, hourCacheWrite = 0): number | null {
  const price = priceOf(model, prices);
  if (!price || !usage) return null;
  const factor = price.longPrompt && promptTokens(usage) > price.longPrompt.aboveTokens ? price.longPrompt.factor : 1;
  const written =
    (usage.cacheWrite - hourCacheWrite) * CACHE_WRITE_FACTOR.fiveMinutes + hourCacheWrite * CACHE_WRITE_FACTOR.hour;
  const input = (usage.input + written) * price.input + usage.cacheRead * price.cacheRead;
  return (factor * (input + usage.output * price.output)) / 1e6;
}
