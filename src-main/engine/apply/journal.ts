import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { LoopfoldError } from '../../core/problem';
import { ensureStateFolder, STATE_FOLDER } from '../workspace/state-folder';
import { isSameContent, putState, stateAt, stateSchema } from './file-state';
import { pathWithin, readJson, realLocation } from './paths';

const moveSchema = z.object({
  path: z.string(),
  before: stateSchema,
  after: stateSchema,
  /** One of Loopfold's own files, which an undo does not restore. */
  companion: z.boolean().optional(),
});

const journalSchema = z.object({
  version: z.literal(1),
  moves: z.array(moveSchema),
  memo: z.unknown().optional(),
  /** For an undo: the backup that it takes back. */
  undoes: z.int().optional(),
});

export type Move = z.output<typeof moveSchema>;
export type Journal = z.output<typeof journalSchema>;

export function undoFolder(dir: string): string {
  return join(dir, STATE_FOLDER, 'undo');
}

export function pendingPath(dir: string): string {
  return join(undoFolder(dir), 'pending.json');
}

export function backupPath(dir: string, number: number): string {
  return join(undoFolder(dir), `apply-${number}.json`);
}

/** Zero where nothing has been applied. */
export function lastBackup(dir: string): number {
  const names = existsSync(undoFolder(dir)) ? readdirSync(undoFolder(dir)) : [];
  return Math.max(0, ...names.map((name) => Number(/^apply-(\d+)\.json$/.exec(name)?.[1] ?? 0)));
}

/** A write must stay in the project and out of git's own files, wherever links lead. */
export function checkInside(dir: string, path: string): void {
  const folder = pathWithin(dir, realLocation(dirname(join(dir, path))));
  if (folder !== null && pathWithin(dir, join(dir, path)) === path && !/(^|\/)\.git(\/|$)/i.test(`${folder}/${path}`))
    return;
  throw outsideError(path);
}

export function outsideError(path: string): LoopfoldError {
  return new LoopfoldError({
    code: 'outside-project',
    file: path,
    message: `\`${path}\` leads outside the project’s files, where Loopfold does not write. Nothing was changed.`,
    nextStep: 'Replace the link with a copy of what it leads to, or export the variant.',
  });
}

export function ensureUndoFolder(dir: string): void {
  checkInside(dir, `${STATE_FOLDER}/undo/pending.json`);
  ensureStateFolder(dir);
  mkdirSync(undoFolder(dir), { recursive: true });
  chmodSync(undoFolder(dir), 0o700);
}

export function readJournal(file: string): Journal {
  const stored = readJson(file);
  const { data } = journalSchema.safeParse(stored);
  if (data) return data;
  const isNewer = z.object({ version: z.int().min(2) }).safeParse(stored).success;
  throw new LoopfoldError({
    code: isNewer ? 'backup-too-new' : 'backup-damaged',
    file,
    message: isNewer ? 'A newer Loopfold wrote this backup.' : 'This backup is damaged.',
    nextStep: isNewer ? 'Update Loopfold.' : 'Restore the project from version control, then delete the backup.',
  });
}

/** Takes back a pending journal's moves, however far they came. Returns the paths that someone has edited since. */
export function rollBack(dir: string, { moves }: Journal): string[] {
  const edited: string[] = [];
  for (const { path, before, after } of moves.toReversed()) {
    checkInside(dir, path);
    const state = stateAt(join(dir, path));
    if (isSameContent(state, before)) continue;
    if (isSameContent(state, after)) putState(join(dir, path), before, join(undoFolder(dir), 'staged'));
    else edited.push(path);
  }
  rmSync(pendingPath(dir));
  return edited;
}

/**
 * Makes every move or none. The journal reaches the disk before the first, and one call after the last decides: an
 * apply renames its journal into a backup, and an undo deletes the backup that it takes back.
 */
export function transact(dir: string, journal: Journal): void {
  const staging = join(undoFolder(dir), 'staged');
  rmSync(staging, { force: true, recursive: true });
  writeFileSync(staging, JSON.stringify(journal), { mode: 0o600, flush: true });
  renameSync(staging, pendingPath(dir));
  try {
    for (const { path, after } of journal.moves) {
      // Again, since an earlier move may have made a link.
      checkInside(dir, path);
      putState(join(dir, path), after, staging);
    }
    if (journal.undoes === undefined) renameSync(pendingPath(dir), backupPath(dir, lastBackup(dir) + 1));
    else rmSync(backupPath(dir, journal.undoes));
  } catch (error) {
    rollBack(dir, journal);
    throw error;
  }
  rmSync(pendingPath(dir), { force: true });
}
