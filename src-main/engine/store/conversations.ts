import type { ConversationPage, ConversationQuery, ConversationRow } from '../../api/contract';
import { LoopfoldError } from '../../core/problem';
import { label } from '../../core/traffic/figures';
import type { Recording } from '../../core/traffic/recording';
import type { StoreFile } from './store-file';

const MOST_WORDS = 20;
const ROW = "json_set(figures, '$.id', id) AS json";
const DETAIL_TABLES = ['conversation_facts', 'conversation_texts', 'recordings', 'marks'];

export function listConversations(
  store: StoreFile,
  { text = '', agent, skill, tool, chain, hasError, offset = 0, limit = 100 }: ConversationQuery,
): ConversationPage {
  const labels = [
    agent && label('agent', agent),
    skill && label('skill', skill),
    tool && label('tool', tool),
    chain && label('chain', chain.toSorted()),
    hasError && label('failed', tool ?? ''),
  ].filter((wanted): wanted is string => Boolean(wanted));
  const words = text
    .toLowerCase()
    .split(/[\s\0]+/)
    .filter(Boolean)
    .slice(0, MOST_WORDS);
  const conditions = ['1', ...labels.map(() => 'instr(labels, ?)'), ...words.map(() => 'instr(text, ?)')];
  const tables =
    words.length > 0 ? 'conversations CROSS JOIN conversation_texts ON conversation = id' : 'conversations';
  const query = `SELECT json_group_array(id) AS json FROM (
    SELECT id FROM ${tables} WHERE ${conditions.join(' AND ')} ORDER BY started DESC)`;
  const [ids = []] = store.selectJson<number[]>(query, ...labels, ...words);
  return { total: ids.length, offset, conversations: conversationRows(store, ids.slice(offset, offset + limit)) };
}

/** In the order of the ids. */
export function conversationRows(store: StoreFile, ids: number[]): ConversationRow[] {
  const query = `SELECT ${ROW} FROM (SELECT key AS place, value AS wanted FROM json_each(?))
    JOIN conversations ON id = wanted ORDER BY place`;
  return store.selectJson(query, JSON.stringify(ids));
}

export function recordingOf(store: StoreFile, id: number): Recording | undefined {
  return store.selectJson<Recording>('SELECT recording AS json FROM recordings WHERE conversation = ?', id)[0];
}

export function readConversation(store: StoreFile, id: number): { row: ConversationRow; recording: Recording } {
  const [[row], recording] = [conversationRows(store, [id]), recordingOf(store, id)];
  if (row && recording) return { row, recording };
  throw new LoopfoldError({
    code: 'unknown-conversation',
    message: `There is no conversation ${id} in the stored traffic.`,
    nextStep: 'Choose another. It may have been pruned, or joined to the conversation that it continues.',
  });
}

export function deleteConversations(store: StoreFile, ids: number[]): void {
  const among = 'IN (SELECT value FROM json_each(?))';
  store.execute(`DELETE FROM conversations WHERE id ${among}`, JSON.stringify(ids));
  for (const table of DETAIL_TABLES)
    store.execute(`DELETE FROM ${table} WHERE conversation ${among}`, JSON.stringify(ids));
}
