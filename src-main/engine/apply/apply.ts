import { existsSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LoopfoldError } from '../../core/problem';
import type { FileEdit } from '../../core/project/tree';
import { listNames } from '../../core/text';
import { isSameContent, stateAt } from './file-state';
import {
  backupPath,
  ensureUndoFolder,
  checkInside,
  lastBackup,
  type Move,
  pendingPath,
  readJournal,
  rollBack,
  transact,
} from './journal';
import { isLockedByAnother, withLock } from '../workspace/lock';
import { missingFolders, movesFor } from './moves';

function isFileMove({ before, after }: Move): boolean {
  return before?.kind !== 'folder' && after?.kind !== 'folder';
}

function companionMoves(dir: string, companions: readonly FileEdit[]): Move[] {
  return movesFor(dir, companions).map((move) => ({ ...move, companion: true }));
}

/** Only with the lock held. */
function settlePending(dir: string): string | null {
  if (!existsSync(pendingPath(dir))) return null;
  const journal = readJournal(pendingPath(dir));
  if (journal.undoes !== undefined && !existsSync(backupPath(dir, journal.undoes))) {
    rmSync(pendingPath(dir));
    return 'An undo was interrupted after its last step, and is complete.';
  }
  const edited = rollBack(dir, journal);
  const exception = edited.length > 0 ? `, except for later edits to ${listNames(edited)}` : '';
  return `An ${journal.undoes === undefined ? 'apply' : 'undo'} was interrupted. The files are as they were before it${exception}.`;
}

function withJournal<Result>(dir: string, work: () => Result): Result {
  ensureUndoFolder(dir);
  return withLock(dir, work);
}

/** Rolls back an apply or undo whose process died, and says so. Otherwise it writes nothing. */
export function recoverInterrupted(folder: string): string | null {
  if (!existsSync(pendingPath(folder)) || isLockedByAnother(folder)) return null;
  const dir = realpathSync.native(folder);
  return withJournal(dir, () => settlePending(dir));
}

/** Makes all of the edits or none, and returns their paths. `companions` change in the same step, but are not undone. */
export function applyToFolder(
  folder: string,
  edits: readonly FileEdit[],
  { companions, memo }: { companions: readonly FileEdit[]; memo: unknown },
): string[] {
  const dir = realpathSync.native(folder);
  return withJournal(dir, () => {
    settlePending(dir);
    transact(dir, { version: 1, memo, moves: [...movesFor(dir, edits), ...companionMoves(dir, companions)] });
    return edits.map(({ path }) => path);
  });
}

export function lastApply(dir: string): { memo: unknown } | null {
  const number = lastBackup(dir);
  return number === 0 ? null : { memo: readJournal(backupPath(dir, number)).memo };
}

function reversed(dir: string, applied: readonly Move[]): Move[] {
  for (const { path } of applied) checkInside(dir, path);
  const lastMoves = [...new Map(applied.map((move) => [move.path, move])).values()];
  const edited = lastMoves
    .filter((move) => isFileMove(move) && !isSameContent(stateAt(join(dir, move.path)), move.after))
    .map(({ path }) => path);
  if (edited.length > 0) {
    throw new LoopfoldError({
      code: 'edited-since-apply',
      file: edited[0],
      message: `${listNames(edited)} changed after the apply, and undo would lose that. Nothing was changed.`,
      nextStep: 'Save those edits elsewhere and take them back, then undo again.',
    });
  }
  const moves = applied.toReversed().map(({ path, before, after }) => ({ path, before: after, after: before }));
  const lost = missingFolders(dir, moves).filter(({ path }) => !moves.some((move) => move.path === path));
  return [...lost, ...moves];
}

/** Takes back the latest apply that still stands, and returns the paths of the files restored. */
export function undoLastApply(folder: string, companions: readonly FileEdit[]): string[] {
  const dir = realpathSync.native(folder);
  const nothingToUndo = new LoopfoldError({
    code: 'nothing-to-undo',
    message: 'No apply is left to undo in this folder.',
    nextStep: 'To take a change out of the plan, remove it there.',
  });
  if (lastBackup(dir) === 0) throw nothingToUndo;
  return withJournal(dir, () => {
    settlePending(dir);
    const undoes = lastBackup(dir);
    if (undoes === 0) throw nothingToUndo;
    const applied = readJournal(backupPath(dir, undoes)).moves.filter(({ companion }) => !companion);
    transact(dir, { version: 1, undoes, moves: [...reversed(dir, applied), ...companionMoves(dir, companions)] });
    return applied.filter(isFileMove).map(({ path }) => path);
  });
}
