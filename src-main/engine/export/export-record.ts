import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { z } from 'zod';
import { readJson } from '../apply/paths';
import { ensureStateFolder, STATE_FOLDER } from '../workspace/state-folder';

/** By path, the digests that an export may have left there. There are two while one export replaces another. */
export type ExportRecord = Map<string, string[]>;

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

export function writeRecord(dir: string, target: string, record: ExportRecord): void {
  writeFileSync(join(ensureStateFolder(dir), 'exports', '.gitignore'), '*\n', { fsync: false });
  writeFileSync(recordPath(dir, target), JSON.stringify({ version: 1, files: [...record] }), { fsync: false });
}
