import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../../core/collections';
import { LoopfoldError } from '../../core/problem';
import type { FileEdit } from '../../core/project/tree';
import { stateAt } from './file-state';
import { checkInside, type Move, outsideError } from './journal';
import { entryAt, foldersAbove, pathWithin, realLocation } from './paths';

const MAY_HOLD_SECRETS = /\.env$|settings\.local\.json$/;

function modeOf(absolute: string): number | undefined {
  return existsSync(absolute) ? statSync(absolute).mode & 0o7777 : undefined;
}

function isAsExpected(absolute: string, before: string | null): boolean {
  if (before === null) return !entryAt(absolute);
  return existsSync(absolute) && statSync(absolute).isFile() && readFileSync(absolute).equals(Buffer.from(before));
}

function fileMove(dir: string, { path, before, after, movedFrom }: FileEdit): Move {
  const absolute = join(dir, path);
  checkInside(dir, path);
  if (after !== null && pathWithin(dir, realLocation(absolute)) === null) throw outsideError(path);
  if (!isAsExpected(absolute, before)) {
    throw new LoopfoldError({
      code: 'file-changed',
      file: path,
      message: `\`${path}\` is no longer as it was when the diff was made. Nothing was changed.`,
      nextStep: 'Look at the diff again, then apply.',
    });
  }
  const mode = modeOf(absolute) ?? (movedFrom ? modeOf(join(dir, movedFrom)) : undefined);
  const newMode = MAY_HOLD_SECRETS.test(path) ? 0o600 : undefined;
  return {
    path,
    before: stateAt(absolute),
    after:
      after === null ? null : { kind: 'file', base64: Buffer.from(after).toString('base64'), mode: mode ?? newMode },
  };
}

/** The folders that these moves need and the project lacks, outermost first. */
export function missingFolders(dir: string, moves: readonly Move[]): Move[] {
  return unique(moves.flatMap(({ path, after }) => (after ? foldersAbove(path) : [])))
    .filter((path) => !existsSync(join(dir, path)) || !statSync(join(dir, path)).isDirectory())
    .map((path) => ({ path, before: null, after: { kind: 'folder' } }));
}

function emptiedFolders(dir: string, deletions: readonly Move[], writes: readonly Move[]): Move[] {
  const gone = new Set(deletions.map(({ path }) => path));
  const needed = new Set(writes.flatMap(({ path }) => foldersAbove(path)));
  const innermostFirst = unique([...gone].flatMap(foldersAbove))
    .sort()
    .reverse();
  return innermostFirst.flatMap((path): Move[] => {
    const before = stateAt(join(dir, path));
    if (before?.kind !== 'folder' || needed.has(path)) return [];
    if (!readdirSync(join(dir, path)).every((name) => gone.has(`${path}/${name}`))) return [];
    gone.add(path);
    return [{ path, before, after: null }];
  });
}

/** Checks edits against the disk, and turns them into moves of files and folders in an order that works both ways. */
export function movesFor(dir: string, edits: readonly FileEdit[]): Move[] {
  const moves = edits.map((edit) => fileMove(dir, edit));
  const deletions = moves.filter(({ after }) => after === null);
  const writes = moves.filter(({ after }) => after !== null);
  return [...deletions, ...missingFolders(dir, writes), ...writes, ...emptiedFolders(dir, deletions, writes)];
}
