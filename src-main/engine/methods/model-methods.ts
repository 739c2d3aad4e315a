import type { ModelApi, ModelsView } from '../../api/contract';
import { RUNNERS } from '../../api/model-contract';
import { unique } from '../../core/collections';
import { priceOf, publishedLimitsOf, resolveAlias } from '../../core/loop/pricing';
import { messageOf } from '../../core/problem';
import { shorten } from '../../core/text';
import { type Endpoint, endpointOf, requireKey, withoutKey } from '../models/endpoint';
import type { ListedModel } from '../models/model-list';
import { obstacleTo, runnerNamed } from '../runners/runner';
import type { MethodContext } from './open-project';

async function askEndpoint(endpoint: Endpoint): Promise<{ listed: ListedModel[] } & Pick<ModelsView, 'note'>> {
  if (endpoint.apiKey === null) return { listed: [], note: 'No key is set, so the endpoint was not asked.' };
  try {
    requireKey(endpoint);
    const [{ connectTo }, { fetchModels }] = await Promise.all([
      import('../models/connection'),
      import('../models/model-list'),
    ]);
    const listed = await fetchModels(connectTo(endpoint));
    return { listed, note: listed.length > 0 ? null : 'The endpoint lists no models.' };
  } catch (error) {
    const cause = (error as { apiMessage?: string }).apiMessage ?? messageOf(error);
    return { listed: [], note: `The endpoint gave no list of models: ${shorten(withoutKey(cause, endpoint), 200)}` };
  }
}

export function modelMethods({ user, current, events }: MethodContext): ModelApi {
  return {
    async listModels() {
      const { listed, note } = await askEndpoint(endpointOf({ user, isSample: false }));
      const [prices, own] = [user.prices(), user.ownPrices()];
      const offered = new Map(listed.map((model) => [model.id, model]));
      const models = unique([...offered.keys(), ...prices.keys()]).map((id) => ({
        ...(offered.get(id) ?? { id, lifecycle: null, ...publishedLimitsOf(id) }),
        isOffered: note === null ? offered.has(id) : null,
        price: priceOf(id, prices) ?? null,
        isOwnPrice: own.has(id),
      }));
      return { models, note };
    },
    async setPrice(model, price) {
      user.setPrice(resolveAlias(model.trim()), price);
      events.changed();
    },
    async listRunners() {
      const { workspace } = current();
      return RUNNERS.map((name) => {
        const obstacle = obstacleTo(name, workspace, workspace.newest);
        const isChosen = name === user.runnerFor(workspace.dir);
        return { name, isChosen, obstacle: obstacle && `${obstacle.message} ${obstacle.nextStep}` };
      });
    },
    async chooseRunner(name) {
      user.chooseRunner(current().workspace.dir, runnerNamed(name));
      events.changed();
    },
  };
}
