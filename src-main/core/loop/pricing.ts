import table from '../../../resources/prices.json';
import type { Agent, Project } from '../project/types';
import type { Usage } from '../trace/events';

interface Price {
  input: number;
  output: number;
  cacheRead: number;
  longPrompt?: { aboveTokens: number; factor: number };
}

const PRICES = new Map<string, Price>(Object.entries(table.models));
const ALIASES = new Map(Object.entries(table.aliases));
/** The loop writes five-minute entries only. */
const CACHE_WRITE_FACTOR = 1.25;
const DEFAULT_MODEL = 'sonnet';

export const PRICED_MODELS = [...PRICES.keys()];

function resolveAlias(name: string): string {
  const bare = name.replace(/\[1m\]$/i, '');
  return ALIASES.get(bare.toLowerCase()) ?? bare;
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

export function priceOf(model: string): Price | undefined {
  return PRICES.get(model.replace(/-\d{8}$/, ''));
}

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheWrite + usage.cacheRead;
}

/** Null where the price or the usage is unknown. */
export function costOf(model: string, usage: Usage | null): number | null {
  const price = priceOf(model);
  if (!price || !usage) return null;
  const factor = price.longPrompt && promptTokens(usage) > price.longPrompt.aboveTokens ? price.longPrompt.factor : 1;
  const input = (usage.input + usage.cacheWrite * CACHE_WRITE_FACTOR) * price.input + usage.cacheRead * price.cacheRead;
  return (factor * (input + usage.output * price.output)) / 1e6;
}
