import type Database from 'libsql';
import { createRequire } from 'node:module';
import { LoopfoldError, messageOf } from '../../core/problem';

const VERSION = 1;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, setup TEXT NOT NULL, task TEXT NOT NULL, repeat INTEGER NOT NULL,
    at TEXT NOT NULL, retired INTEGER NOT NULL DEFAULT 0, origin TEXT NOT NULL, summary TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS runs_by_setup ON runs (setup, task, repeat, retired, at);
  CREATE TABLE IF NOT EXISTS traces (run INTEGER PRIMARY KEY, events TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS errors (
    setup TEXT NOT NULL, task TEXT NOT NULL, repeat INTEGER NOT NULL, message TEXT NOT NULL,
    PRIMARY KEY (setup, task, repeat));
  CREATE TABLE IF NOT EXISTS judgments (
    run INTEGER NOT NULL, rubric TEXT NOT NULL, judgment TEXT NOT NULL, PRIMARY KEY (run, rubric));
  CREATE TABLE IF NOT EXISTS listings (server TEXT PRIMARY KEY, tools TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS sessions (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL);
  PRAGMA user_version = ${VERSION};
`;

export type Connection = Database.Database;

export function storeError(file: string, error: unknown): LoopfoldError {
  if (error instanceof LoopfoldError) return error;
  const cause = messageOf(error);
  const nextStep = /malformed|not a database|no such (table|column)/i.test(cause)
    ? 'Move the file away to start afresh. The plan and tasks are separate files, and are unharmed.'
    : 'Check that the folder is writable and the disk is not full, then try again. Finished runs are kept.';
  return new LoopfoldError({
    code: 'store-failed',
    message: `The stored runs cannot be used: ${cause}.`,
    file,
    nextStep,
  });
}

export function openDatabase(file: string): Connection {
  // Loaded here, so that commands which touch no run never pay for the native module.
  const Libsql = createRequire(import.meta.url)('libsql') as typeof Database;
  const database = new Libsql(file);
  try {
    database.exec('PRAGMA busy_timeout = 15000');
    const { user_version: version } = database.prepare('PRAGMA user_version').get() as { user_version: number };
    if (version > VERSION) {
      const message = `The stored runs are in format ${version}, from a newer Loopfold. They have not been changed.`;
      throw new LoopfoldError({ code: 'store-too-new', message, file, nextStep: 'Update Loopfold.' });
    }
    if (version === 0) database.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
    // A commit survives the death of the process, and another process can read while this one writes.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
