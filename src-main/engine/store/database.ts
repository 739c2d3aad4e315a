import type Database from 'libsql';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LoopfoldError, messageOf } from '../../core/problem';
import { SCHEMA, STORE_VERSION } from './schema';

const LONGEST_WAIT_MS = 15_000;

export type Connection = Database.Database;

const ADVICE: [cause: RegExp, nextStep: string][] = [
  [
    /malformed|not a database|no such (table|column)|JSON/i,
    'Move the file away to start afresh. The plan and tasks are separate files, and are unharmed.',
  ],
  [/locked|busy/i, 'Another Loopfold process is writing to it. Try again when that has finished.'],
  [/full|I\/O|ENOSPC|EFBIG/i, 'Free some disk space, then try again. What was stored before is kept.'],
];

export function storeError(file: string, error: unknown): LoopfoldError {
  if (error instanceof LoopfoldError) return error;
  const cause = messageOf(error);
  return new LoopfoldError({
    code: 'store-failed',
    message: `The stored runs and traffic cannot be used: ${cause}.`,
    file,
    nextStep:
      ADVICE.find(([pattern]) => pattern.test(cause.replaceAll(file, '')))?.[1] ??
      'Check that the folder is writable, then try again. What was stored before is kept.',
  });
}

function connect(location: string): Connection {
  // Loaded here, so that commands which touch no run never pay for the native module.
  const Libsql = createRequire(import.meta.url)('libsql') as typeof Database;
  const database = new Libsql(location);
  database.exec(`PRAGMA busy_timeout = ${LONGEST_WAIT_MS}`);
  return database;
}

function usableVersion(database: Connection, file: string): number {
  const [{ user_version: version }] = database.prepare('PRAGMA user_version').all() as [{ user_version: number }];
  if (version <= STORE_VERSION) return version;
  const message = `The stored runs and traffic are in format ${version}, from a newer Loopfold. They have not been changed.`;
  throw new LoopfoldError({ code: 'store-too-new', message, file, nextStep: 'Update Loopfold.' });
}

/** A commit then survives the death of the process, and another process can read while this one writes. */
function startLog(database: Connection): void {
  // Of two processes that switch at once, SQLite turns one away without waiting.
  for (const deadline = Date.now() + LONGEST_WAIT_MS; ;) {
    try {
      database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 33554432');
      return;
    } catch (error) {
      if (!/locked/.test(messageOf(error)) || Date.now() > deadline) throw error;
    }
  }
}

/**
 * Even a reader makes SQLite's log beside the file. Where the folder allows none, the file is read as a snapshot, and
 * this names its state. It is undefined where the file can be opened as usual.
 */
export function snapshotStamp(file: string): string | undefined {
  try {
    accessSync(dirname(file), constants.W_OK);
    return undefined;
  } catch {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats && !existsSync(`${file}-wal`) ? `${stats.size} ${stats.mtimeMs}` : undefined;
  }
}

/** Takes no lock and notices no write, so it serves only until `snapshotStamp` changes. */
export function openSnapshot(file: string): Connection {
  const database = connect(`${pathToFileURL(file).href}?mode=ro&immutable=1`);
  try {
    usableVersion(database, file);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function openDatabase(file: string): Connection {
  if (existsSync(`${file}-wal`) && existsSync(file)) {
    // Closing a connection that may write would move a newer version's log into its file.
    const reader = connect(`${pathToFileURL(file).href}?mode=ro`);
    try {
      usableVersion(reader, file);
    } finally {
      reader.close();
    }
  }
  const database = connect(file);
  try {
    // With auto_vacuum, deleting rows shrinks the file, and needs no room for a copy as VACUUM would.
    if (usableVersion(database, file) === 0)
      database.exec(`PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
    startLog(database);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
