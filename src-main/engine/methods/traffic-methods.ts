import type { TrafficApi } from '../../api/contract';
import { LoopfoldError } from '../../core/problem';
import { traceOf } from '../../core/traffic/to-trace';
import { listConversations, readConversation } from '../store/conversations';
import { countPrunable } from '../store/prune';
import { heldTraffic } from '../traffic/facts';
import { findOffer } from '../traffic/offer';
import { totalsOf } from '../traffic/totals';
import { withWorker } from '../workers/store-worker';
import { masked } from './masked';
import { type MethodContext, refuseWhileRunning } from './open-project';

const USUAL_COVER = 0.9;

export function trafficMethods({ current, refreshed, events }: MethodContext): TrafficApi {
  let importing: AbortController | null = null;

  function refuseWhileImporting(): void {
    if (importing)
      throw new LoopfoldError({
        code: 'busy',
        message: 'An import is still running.',
        nextStep: 'Wait for it, or cancel it.',
      });
  }

  return {
    getTraffic: async () => totalsOf(heldTraffic(current().workspace.store)),
    getTrafficOffer: async () => findOffer(current().workspace.store, current().workspace.user.env),
    async importTraffic(paths, { isOffer } = {}) {
      refuseWhileImporting();
      const { store, user } = current().workspace;
      importing = new AbortController();
      const signals = [importing.signal, store.closed];
      events.activity({ topic: 'import', state: { bytes: 0, bytesDone: 0, tokens: null } });
      try {
        const { importTraffic } = await import('../traffic/import');
        return await importTraffic(store, {
          paths,
          isOffer,
          apiKey: user.apiKey(),
          signals,
          onProgress: (state) => events.activity({ topic: 'import', state }),
        });
      } finally {
        importing = null;
        events.activity({ topic: 'import', state: null });
        events.changed();
      }
    },
    cancelImport: async () => importing?.abort(),
    async listConversations(query = {}) {
      const { workspace } = current();
      return masked(workspace, listConversations(workspace.store, query));
    },
    async getConversation(id) {
      const { workspace } = current();
      const { row, recording } = readConversation(workspace.store, id);
      return masked(workspace, { ...row, trace: traceOf(recording) });
    },
    draftReplays: async (ids) => (await import('../traffic/replays')).draftReplays(refreshed().workspace, ids),
    coverTraffic: async (share = USUAL_COVER) =>
      (await import('../traffic/replays')).coverTraffic(refreshed().workspace, share),
    async saveReplays(tasks) {
      (await import('../traffic/replays')).saveReplays(current().workspace, tasks);
      events.changed();
    },
    async previewPrune(request) {
      const { store } = current().workspace;
      const held = { runs: store.count('runs'), conversations: store.count('conversations') };
      return { ...countPrunable(store, request), held, bytes: store.bytes };
    },
    async prune(request) {
      refuseWhileRunning(current());
      refuseWhileImporting();
      const { store } = current().workspace;
      const before = store.bytes;
      const counts = await withWorker(store.dir, (run) => run('prune', request)).finally(() => events.changed());
      return { ...counts, bytesFreed: Math.max(0, before - store.bytes) };
    },
  };
}
