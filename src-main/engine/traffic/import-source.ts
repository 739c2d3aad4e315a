import type { ImportOutcome } from '../../api/contract';
import { LoopfoldError, messageOf } from '../../core/problem';
import type { Usage } from '../../core/trace/events';
import { CUT_OFF, NOT_JSON } from '../../core/traffic/file-reader';
import { joinRecordings, mergeRecordings, type Recording } from '../../core/traffic/recording';
import type { StoreFile } from '../store/store-file';
import type { Watch } from '../workers/watch';
import { keepRecordings } from './keep';
import { isNamesake } from './places';
import { readTrafficFile } from './read-file';
import { type Source, stampOf, subagentIdOf } from './sources';

const USAGE_FIELD = Buffer.from('_tokens"');

export interface SourceOutcome extends Pick<ImportOutcome, 'leftOut' | 'skippedRows' | 'skippedFiles'> {
  read: number;
  /** Files with no row in a known format, and the first line of each that is not JSON. */
  foreign: { file: string; badLine?: number }[];
  /** Conversation ids. */
  added: number[];
  updated: number[];
}

export interface SourceJob {
  source: Source;
  apiKey: string | null;
  /** For an offer: the project's folders. A conversation of a folder that only shares their name is left out. */
  places: string[];
}

/** The usage of each message, from a pass that parses only the rows that have any. Null for anything but transcripts. */
export function countSource(
  _store: StoreFile,
  { source, places }: SourceJob,
  watch: Watch,
): [id: string, usage: Usage][] | null {
  try {
    const options = { only: USAGE_FIELD, proceed: () => !watch.isCancelled };
    const recordings = source.flatMap((file) => readTrafficFile(file, options).recordings);
    if (recordings.some(({ format }) => format !== 'claude-code')) return null;
    if (recordings.some(({ folder }) => isNamesake(folder, places))) return [];
    return recordings.flatMap(({ steps }) =>
      steps.flatMap((step): [string, Usage][] => (step.kind === 'model' && step.usage ? [[step.key, step.usage]] : [])),
    );
  } catch {
    // The pass that stores the file says what is wrong with it.
    return [];
  }
}

/** The subagents in a session's folder are its own, whatever session their rows name. */
function conversationsIn(files: Source, recordings: Recording[][]): Recording[] {
  const sessions = files.flatMap(({ path }, index) => (subagentIdOf(path) ? [] : (recordings[index] ?? [])));
  return sessions.length === 1 ? [mergeRecordings(recordings.flat())] : joinRecordings(recordings.flat());
}

export function importSource(store: StoreFile, { source, apiKey, places }: SourceJob, watch: Watch): SourceOutcome {
  const outcome: SourceOutcome = {
    read: 0,
    leftOut: 0,
    foreign: [],
    added: [],
    updated: [],
    skippedRows: [],
    skippedFiles: [],
  };
  const [recordings, files]: [Recording[][], Source] = [[], []];
  const proceed = (bytes = 0): boolean => {
    watch.addBytes(bytes);
    return !watch.isCancelled;
  };
  for (const file of source) {
    try {
      const reading = readTrafficFile(file, { proceed });
      if (watch.isCancelled) return outcome;
      if (!reading.isTraffic) {
        outcome.foreign.push({
          file: file.path,
          badLine: reading.skipped.find(({ cause }) => cause === NOT_JSON || cause === CUT_OFF)?.line,
        });
        continue;
      }
      files.push(file);
      recordings.push(reading.recordings);
      outcome.skippedRows.push(...reading.skipped.map((skipped) => ({ file: file.path, ...skipped })));
    } catch (error) {
      const advice = error instanceof LoopfoldError ? ` ${error.problem.nextStep}` : '';
      outcome.skippedFiles.push({ file: file.path, cause: `${messageOf(error)}${advice}` });
    }
  }
  try {
    const conversations = conversationsIn(files, recordings);
    const own = conversations.filter(({ folder }) => !isNamesake(folder, places));
    outcome.leftOut = conversations.length - own.length;
    const kept = keepRecordings(store, own, apiKey, proceed);
    for (const { id, change } of kept) if (change !== 'none') outcome[change].push(id);
    if (watch.isCancelled || files.length === 0) return outcome;
    // Last, so that a file counts as imported only once all of it is stored.
    const stamps = JSON.stringify(
      Object.fromEntries(files.map((file) => [file.path, stampOf(file, outcome.leftOut > 0)])),
    );
    const oldest = kept.map(({ ended }) => ended).sort()[0] ?? new Date().toISOString();
    store.execute('INSERT OR REPLACE INTO sources SELECT key, value, ? FROM json_each(?)', oldest, stamps);
    outcome.read = files.length;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    outcome.skippedFiles.push(
      ...files.map(({ path }) => ({
        file: path,
        cause: 'A conversation in it is too large or too deeply nested to store.',
      })),
    );
  }
  return outcome;
}
