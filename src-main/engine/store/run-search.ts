import type { RunSummary } from '../../core/trace/summary';
import type { RunOrigin, StoredRun } from './run-store';
import type { StoreFile } from './store-file';

export interface RunQuery {
  /** The task and variant that a run was made for. */
  taskId?: string;
  variant?: string;
  /** Anywhere in the trace. Latin letters match in either case. */
  text?: string;
  offset?: number;
  limit?: number;
}

export interface RunPage {
  total: number;
  runs: (StoredRun & { setup: string; origin: RunOrigin; summary: RunSummary })[];
}

/** Newest first. A search for text reads every trace, so it belongs in a worker. */
export function searchRuns(store: StoreFile, { taskId, variant, text, offset = 0, limit = 100 }: RunQuery): RunPage {
  const pattern = text && `%${JSON.stringify(text).slice(1, -1).replace(/[!%_]/g, '!$&')}%`;
  const filters = Object.entries({
    "origin ->> 'taskId' = ?": taskId,
    "origin ->> 'variant' = ?": variant,
    "(SELECT events LIKE ? ESCAPE '!' FROM traces WHERE run = id)": pattern,
  }).filter((filter): filter is [string, string] => Boolean(filter[1]));
  const where = ['1', ...filters.map(([condition]) => condition)].join(' AND ');
  const [ids = []] = store.selectJson<number[]>(
    `SELECT json_group_array(id) AS json FROM (SELECT id FROM runs WHERE ${where} ORDER BY id DESC)`,
    ...filters.map(([, value]) => value),
  );
  const runs = store.selectJson<RunPage['runs'][number]>(
    `SELECT json_object('id', id, 'setup', setup, 'task', task, 'repeat', repeat, 'at', at, 'retired', retired,
      'origin', json(origin), 'summary', json(summary)) AS json
    FROM runs WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC`,
    JSON.stringify(ids.slice(offset, offset + limit)),
  );
  return { total: ids.length, runs };
}
