import type { ConversationRow } from '../../api/contract';
import type { TraceFacts } from '../../core/audit/facts';
import type { StoreFile } from '../store/store-file';
import type { Workspace } from '../workspace/workspace';

interface Entry {
  revision: number;
  row: ConversationRow;
  facts: TraceFacts;
}

/** Newest first. It is the same object for as long as the stored traffic is unchanged. */
export interface HeldTraffic {
  rows: ConversationRow[];
  facts: TraceFacts[];
}

const caches = new WeakMap<StoreFile, { state: string; entries: Map<number, Entry>; held: HeldTraffic }>();

/** Reads only the conversations that were added or grew since the last call, in this process or another. */
export function heldTraffic(store: StoreFile): HeldTraffic {
  const state = JSON.stringify(store.select('SELECT count(*), max(id), total(revision) FROM conversations'));
  const cache = caches.get(store);
  if (cache?.state === state) return cache.held;
  const [revisions = []] = store.selectJson<[id: number, revision: number][]>(
    'SELECT json_group_array(json_array(id, revision)) AS json FROM (SELECT id, revision FROM conversations ORDER BY started DESC)',
  );
  const missing = revisions.filter(([id, revision]) => cache?.entries.get(id)?.revision !== revision).map(([id]) => id);
  const read = store.selectJson<Entry>(
    `SELECT '{"revision":' || revision || ',"row":{"id":' || id || ',' || substr(figures, 2) || ',"facts":' || facts || '}' AS json
    FROM conversations JOIN conversation_facts ON conversation = id WHERE id IN (SELECT value FROM json_each(?))`,
    JSON.stringify(missing),
  );
  const fresh = new Map(read.map((entry) => [entry.row.id, entry]));
  const entries = revisions.flatMap(([id]) => fresh.get(id) ?? cache?.entries.get(id) ?? []);
  const held = { rows: entries.map(({ row }) => row), facts: entries.map(({ facts }) => facts) };
  caches.set(store, { state, entries: new Map(entries.map((entry) => [entry.row.id, entry])), held });
  return held;
}

/** The facts of every imported conversation. It is the same array until the traffic changes. */
export function readTrafficFacts({ store }: Pick<Workspace, 'store'>): TraceFacts[] {
  return heldTraffic(store).facts;
}
