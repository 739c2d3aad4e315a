import type Database from 'libsql';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../core/collections';
import { ensureStateFolder, STATE_FOLDER } from '../workspace/state-folder';
import { type Connection, openDatabase, openSnapshot, snapshotStamp, storeError } from './database';

export type Parameter = string | number;

/** The project's one SQLite file. Reading never creates it. */
export class StoreFile {
  readonly dir: string;
  readonly file: string;
  private connection?: Connection;
  /** Set while the connection is to a snapshot in a read-only folder. */
  private stamp?: string;
  private isSetAside = false;
  private closer = new AbortController();
  private readonly statements = new Map<string, Database.Statement<Parameter[]>>();

  constructor(dir: string) {
    this.dir = dir;
    this.file = join(dir, STATE_FOLDER, 'runs.db');
  }

  get exists(): boolean {
    return !this.isSetAside && (this.connection !== undefined || existsSync(this.file));
  }

  get bytes(): number {
    return sum([this.file, `${this.file}-wal`].map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0));
  }

  /** Ends the work that other threads do on the store, when its project is closed. */
  get closed(): AbortSignal {
    return this.closer.signal;
  }

  /** For showing a project whose runs cannot be read or graded. */
  asIfEmpty<Result>(read: () => Result): Result {
    this.isSetAside = true;
    try {
      return read();
    } finally {
      this.isSetAside = false;
    }
  }

  select<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.exists ? this.use(sql, (statement) => statement.all(...parameters) as Row[]) : [];
  }

  /** For a query of one column, named `json`. */
  selectJson<Value>(sql: string, ...parameters: Parameter[]): Value[] {
    const rows = this.select<{ json: string }>(sql, ...parameters);
    try {
      return rows.map(({ json }) => JSON.parse(json) as Value);
    } catch (error) {
      throw storeError(this.file, error);
    }
  }

  count(rows: string, ...parameters: Parameter[]): number {
    return this.select<{ total: number }>(`SELECT count(*) AS total FROM ${rows}`, ...parameters)[0]?.total ?? 0;
  }

  /** Gives the id of the row that was added last. */
  execute(sql: string, ...parameters: Parameter[]): number {
    return this.use(sql, (statement) => Number(statement.run(...parameters).lastInsertRowid));
  }

  transaction<Result>(work: () => Result): Result {
    this.execute('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.execute('COMMIT');
      return result;
    } catch (error) {
      if (this.connection?.inTransaction) this.execute('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.closer.abort();
    this.closer = new AbortController();
    this.disconnect();
  }

  private disconnect(): void {
    this.statements.clear();
    this.connection?.close();
    this.connection = undefined;
  }

  private connect(): Connection {
    if (this.stamp !== undefined && this.stamp !== snapshotStamp(this.file)) this.disconnect();
    if (this.connection) return this.connection;
    if (!this.exists) ensureStateFolder(this.dir);
    this.stamp = snapshotStamp(this.file);
    this.connection = this.stamp === undefined ? openDatabase(this.file) : openSnapshot(this.file);
    return this.connection;
  }

  private use<Result>(sql: string, work: (statement: Database.Statement<Parameter[]>) => Result): Result {
    try {
      const connection = this.connect();
      const statement = this.statements.get(sql) ?? connection.prepare<Parameter[]>(sql);
      this.statements.set(sql, statement);
      return work(statement);
    } catch (error) {
      // A statement that failed can hold on to its lock.
      this.statements.delete(sql);
      throw storeError(this.file, error);
    }
  }
}
