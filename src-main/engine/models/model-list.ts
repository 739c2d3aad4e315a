import type Anthropic from '@anthropic-ai/sdk';
import type { ModelView } from '../../api/contract';
import { type ModelLimits, publishedLimitsOf } from '../../core/loop/pricing';

const LIST_TIMEOUT_MS = 10_000;
const MOST_MODELS = 1000;

export type ListedModel = Pick<ModelView, 'id' | 'lifecycle'> &
  ModelLimits & {
    /** llama.cpp with one model answers with it, whichever is asked for. */
    answersAll: boolean;
  };

/** llama.cpp gives its context size under a name of its own. */
type Described = Partial<Anthropic.ModelInfo> & { meta?: { n_ctx?: number } };

function limit(value: unknown): number | null {
  return typeof value === 'number' && value > 0 ? value : null;
}

/** Rejects where the endpoint has no list. */
export async function fetchModels(sdk: Anthropic, signal?: AbortSignal): Promise<ListedModel[]> {
  const models: ListedModel[] = [];
  let seen = 0;
  for await (const model of sdk.models.list({ limit: MOST_MODELS }, { timeout: LIST_TIMEOUT_MS, signal })) {
    const { id, lifecycle, max_input_tokens: context, max_tokens: output, meta } = model as Described;
    if (++seen > MOST_MODELS) break;
    if (typeof id !== 'string') continue;
    const published = publishedLimitsOf(id);
    models.push({
      id,
      answersAll: meta !== undefined,
      lifecycle: lifecycle === 'deprecated' || lifecycle === 'retired' ? lifecycle : null,
      contextTokens: limit(context) ?? limit(meta?.n_ctx) ?? published.contextTokens,
      outputTokens: limit(output) ?? published.outputTokens,
    });
  }
  return models.length === 1 ? models : models.map((model) => ({ ...model, answersAll: false }));
}
