export const STORE_VERSION = 1;

/** Long values have tables of their own, so that lists and totals never read past them. */
export const SCHEMA = `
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

  CREATE TABLE IF NOT EXISTS conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, revision INTEGER NOT NULL, started TEXT NOT NULL, ended TEXT NOT NULL,
    labels TEXT NOT NULL, figures TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS conversations_by_start ON conversations (started, revision);
  CREATE TABLE IF NOT EXISTS conversation_facts (conversation INTEGER PRIMARY KEY, facts TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS conversation_texts (conversation INTEGER PRIMARY KEY, text TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS recordings (conversation INTEGER PRIMARY KEY, recording TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS marks (mark TEXT PRIMARY KEY, conversation INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS marks_by_conversation ON marks (conversation);
  CREATE TABLE IF NOT EXISTS sources (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, oldest TEXT NOT NULL) WITHOUT ROWID;
  PRAGMA user_version = ${STORE_VERSION};
`;
