import { createHash } from 'node:crypto';
import { accessSync, constants, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { z } from 'zod';
import { readJson } from '../apply/paths';
import { ensureStateFolder, STATE_FOLDER } from '../workspace/state-folder';

/** By path, the digests that an export may have left there. There are two while one export replaces another. */
export type ExportRecord = Map<string, string[]>;

const READ_ONLY = new Set(['EACCES', 'EPERM', 'EROFS']);

const recordSchema = z.object({ version: z.literal(1), files: z.array(z.tuple([z.string(), z.array(z.string())])) });

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Kept with the project, so that it is not published with the export. */
function recordPath(dir: string, target: string): string {
  return join(dir, STATE_FOLDER, 'exports', `${sha256(target).slice(0, 16)}.json`);
}

/** A record that is missing or damaged vouches for nothing. */
export function readRecord(dir: string, target: string): ExportRecord {
  return new Map(recordSchema.safeParse(readJson(recordPath(dir, target))).data?.files);
}

/** A read-only project keeps no record. It can still be exported, and a later export then overwrites nothing. */
export function writeRecord(dir: string, target: string, record: ExportRecord): void {
  try {
    const folder = join(ensureStateFolder(dir), 'exports');
    mkdirSync(folder, { recursive: true });
    // The atomic write would retry a refusal for a second.
    accessSync(folder, constants.W_OK);
    writeFileSync(join(folder, '.gitignore'), '*\n', { fsync: false });
    writeFileSync(recordPath(dir, target), JSON.stringify({ version: 1, files: [...record] }), { fsync: false });
  } catch (error) {
    if (!READ_ONLY.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}
