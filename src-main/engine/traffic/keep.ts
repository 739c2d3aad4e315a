import { factsOf } from '../../core/audit/facts';
import { figuresOf, labelsOf, searchTextOf } from '../../core/traffic/figures';
import { mergeRecordings, type Recording } from '../../core/traffic/recording';
import { traceOf } from '../../core/traffic/to-trace';
import { deleteConversations, recordingOf } from '../store/conversations';
import type { StoreFile } from '../store/store-file';

const BATCH = 200;
const ANTHROPIC_KEY = /sk-ant-[\w-]{12,}/g;
const SHORTEST_KEY = 12;

export interface Kept {
  id: number;
  change: 'added' | 'updated' | 'none';
  /** ISO time. */
  ended: string;
}

interface Held {
  id: number;
  revision: number;
  figures: string;
}

/** The rows of a conversation, worked out on the grounds of what was `held`. */
interface Prepared {
  held: Held[];
  isChanged: boolean;
  started: string;
  ended: string;
  labels: string;
  figures: string;
  facts: string;
  text: string;
  recording: string;
}

function heldWith(store: StoreFile, { marks }: Recording): Held[] {
  const query = `SELECT id, revision, figures FROM conversations WHERE id IN (
    SELECT conversation FROM marks WHERE mark IN (SELECT value FROM json_each(?))) ORDER BY id`;
  return store.select(query, JSON.stringify(marks));
}

/** A transcript holds the key if a command ever printed it. */
function withoutKeys(json: string, apiKey: string | null): string {
  const text = apiKey !== null && apiKey.length >= SHORTEST_KEY ? json.replaceAll(apiKey, '[API key]') : json;
  return text.includes('-ant-') ? text.replace(ANTHROPIC_KEY, '[API key]') : text;
}

function prepare(store: StoreFile, read: Recording, apiKey: string | null): Prepared {
  const held = heldWith(store, read);
  const earlier = held.flatMap(({ id }) => recordingOf(store, id) ?? []);
  const merged = earlier.length > 0 ? mergeRecordings([...earlier, read]) : read;
  const whole = JSON.stringify(merged);
  const json = withoutKeys(whole, apiKey);
  const recording = json === whole ? merged : (JSON.parse(json) as Recording);
  const trace = traceOf(recording);
  const figures = figuresOf(recording, trace);
  const isSame =
    held.length === 1 &&
    held[0]?.figures === JSON.stringify(figures) &&
    JSON.stringify(earlier[0])?.length === json.length;
  return {
    held,
    isChanged: !isSame,
    started: trace.startedAt,
    ended: new Date(Date.parse(trace.startedAt) + figures.durationMs).toISOString(),
    labels: labelsOf(trace, figures),
    figures: JSON.stringify(figures),
    facts: JSON.stringify(factsOf(trace.events)),
    text: searchTextOf(trace, figures),
    recording: json,
  };
}

function write(store: StoreFile, { marks }: Recording, { held, isChanged, ended, ...row }: Prepared): Kept {
  const [first, ...others] = held;
  if (first && !isChanged) return { id: first.id, change: 'none', ended };
  const id = store.execute(
    'INSERT OR REPLACE INTO conversations VALUES (nullif(?, 0), ?, ?, ?, ?, ?)',
    first?.id ?? 0,
    (first?.revision ?? 0) + 1,
    row.started,
    ended,
    row.labels,
    row.figures,
  );
  for (const other of others) {
    store.execute('UPDATE marks SET conversation = ? WHERE conversation = ?', id, other.id);
    deleteConversations(store, [other.id]);
  }
  store.execute('INSERT OR REPLACE INTO conversation_facts VALUES (?, ?)', id, row.facts);
  store.execute('INSERT OR REPLACE INTO conversation_texts VALUES (?, ?)', id, row.text);
  store.execute('INSERT OR REPLACE INTO recordings VALUES (?, ?)', id, row.recording);
  store.execute('INSERT OR IGNORE INTO marks SELECT value, ? FROM json_each(?)', id, JSON.stringify(marks));
  return { id, change: first ? 'updated' : 'added', ended };
}

/** Stores each recording whole or not at all, merged with whatever is held of its conversation. */
export function keepRecordings(
  store: StoreFile,
  recordings: Recording[],
  apiKey: string | null,
  proceed: () => boolean,
): Kept[] {
  const kept: Kept[] = [];
  for (let start = 0; start < recordings.length && proceed(); start += BATCH) {
    // The slow part is done before the store is locked, and done again in the rare case that another writer came between.
    const batch = recordings
      .slice(start, start + BATCH)
      .map((read) => ({ read, prepared: prepare(store, read, apiKey) }));
    store.transaction(() => {
      for (const { read, prepared } of batch) {
        const isCurrent = JSON.stringify(heldWith(store, read)) === JSON.stringify(prepared.held);
        kept.push(write(store, read, isCurrent ? prepared : prepare(store, read, apiKey)));
      }
    });
  }
  return kept;
}
