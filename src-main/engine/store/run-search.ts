import type { StoreFile } from './store-file';

export interface RunQuery {
  /** The task and variant that a run was made for. */
  taskId?: string;
  variant?: string;
  /** In what happened, and not in the prompts and tool definitions that were sent. Latin letters match in either case. */
  text?: string;
  offset?: number;
  limit?: number;
}

/** The plain search is quick, and leaves few traces to take apart. */
const HOLDS_TEXT = `(SELECT events LIKE ?3 ESCAPE '!' AND EXISTS (
  SELECT 1 FROM json_each(events) WHERE json_remove(value, '$.sent') LIKE ?3 ESCAPE '!') FROM traces WHERE run = runs.id)`;

/** Run ids, newest first. A search for text reads every trace, so it belongs in a worker. */
export function searchRuns(
  store: StoreFile,
  { taskId = '', variant = '', text = '', offset = 0, limit = 100 }: RunQuery,
): { total: number; ids: number[] } {
  const pattern = text && `%${JSON.stringify(text).slice(1, -1).replace(/[!%_]/g, '!$&')}%`;
  const query = `SELECT json_group_array(id) AS json FROM (SELECT id FROM runs
    WHERE ?1 IN ('', origin ->> 'taskId') AND ?2 IN ('', origin ->> 'variant') AND (?3 = '' OR ${HOLDS_TEXT}) ORDER BY id DESC)`;
  const [ids = []] = store.selectJson<number[]>(query, taskId, variant, pattern);
  return { total: ids.length, ids: ids.slice(offset, offset + limit) };
}
