import type { PruneCounts, PruneRequest } from '../../api/contract';
import { LoopfoldError } from '../../core/problem';
import { deleteConversations } from './conversations';
import type { StoreFile } from './store-file';

const DAY_MS = 86_400_000;
const MOST_DAYS = 36_500;
/** Short transactions let another process write in between, and need little room on a full disk. */
const BATCH = { runs: 500, conversations: 20 };

/** ISO times before which each kind is deleted. Nothing is before the empty text. */
function cutOffs({ olderThanDays, only }: PruneRequest): { runs: string; traffic: string } {
  if (!(olderThanDays >= 0 && olderThanDays <= MOST_DAYS)) {
    const nextStep = `Give a number of days from 0 to ${MOST_DAYS}.`;
    throw new LoopfoldError({ code: 'bad-age', message: 'That age cannot be used.', nextStep });
  }
  // An imported time can lie in the future.
  const before = olderThanDays === 0 ? 'all' : new Date(Date.now() - olderThanDays * DAY_MS).toISOString();
  return { runs: only === 'traffic' ? '' : before, traffic: only === 'runs' ? '' : before };
}

export function countPrunable(store: StoreFile, request: PruneRequest): PruneCounts {
  const { runs, traffic } = cutOffs(request);
  return {
    runs: store.count('runs WHERE at < ?', runs),
    conversations: store.count('conversations WHERE ended < ?', traffic),
  };
}

function deleteRuns(store: StoreFile, ids: number[]): void {
  for (const rows of ['runs WHERE id', 'traces WHERE run', 'judgments WHERE run'])
    store.execute(`DELETE FROM ${rows} IN (SELECT value FROM json_each(?))`, JSON.stringify(ids));
}

function deleteInBatches(
  store: StoreFile,
  rows: string,
  before: string,
  size: number,
  remove: typeof deleteRuns,
): number {
  const ids = store.select<{ id: number }>(`SELECT id FROM ${rows} < ? ORDER BY id DESC`, before).map(({ id }) => id);
  for (let start = 0; start < ids.length; start += size)
    store.transaction(() => remove(store, ids.slice(start, start + size)));
  return ids.length;
}

/** Deletes from the store alone. The plan, the tasks and the backups of Apply are other files. */
export function prune(store: StoreFile, request: PruneRequest): PruneCounts {
  const before = cutOffs(request);
  if (!store.exists) return { runs: 0, conversations: 0 };
  // What is deleted may be customer data, which must not linger in the pages that stay.
  store.select('PRAGMA secure_delete = FAST');
  // First, so that a file whose conversation has gone never counts as imported.
  store.execute('DELETE FROM sources WHERE oldest < ?', before.traffic);
  const conversations = deleteInBatches(
    store,
    'conversations WHERE ended',
    before.traffic,
    BATCH.conversations,
    deleteConversations,
  );
  const runs = deleteInBatches(store, 'runs WHERE at', before.runs, BATCH.runs, deleteRuns);
  if (runs > 0) store.execute('DELETE FROM errors WHERE setup NOT IN (SELECT setup FROM runs)');
  store.execute(
    `DELETE FROM sessions WHERE record ->> 'at' < ? AND NOT EXISTS (
      SELECT 1 FROM json_each(record, '$.sides') JOIN runs ON setup = value ->> 'setup')`,
    before.runs,
  );
  store.select('PRAGMA wal_checkpoint(TRUNCATE)');
  return { runs, conversations };
}
