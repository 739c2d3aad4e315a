import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
// The Node entry declares its own `require`, which clashes with the bundler's.
import { zipSync, type Zippable } from 'fflate/browser';
import type { Entry } from '../../core/export/bundle';
import { messageOf } from '../../core/problem';
import { mask, secretsIn, maskingNote, type Secret } from '../../core/project/secrets';
import type { TreeFile } from '../../core/project/tree';
import { DiskFile } from '../workspace/scan';

export type Content = { bytes: Uint8Array; mode?: number };
export type Output = Content | { link: string };

const UNIX = 3;
const REGULAR_FILE = 0o100000;
/** Fixed, so that the same skill gives the same zip. */
const ZIP_TIME = new Date(2000, 0, 1);

/** Turns entries into bytes. Every file of every format passes here, so no secret can go round the mask. */
export function render(
  dir: string,
  entries: ReadonlyMap<string, Entry>,
  secrets: readonly Secret[],
): { outputs: Map<string, Output>; notes: string[] } {
  const notes = new Set<string>();

  const contentOf = (path: string, file: TreeFile): Content | null => {
    const source = file instanceof DiskFile ? file.absolute : file.origin && join(dir, file.origin);
    const stats = source ? statSync(source, { throwIfNoEntry: false }) : undefined;
    const mode = stats && stats.mode & 0o777;
    if (file.text !== undefined) {
      for (const secret of secretsIn(file.text, secrets)) notes.add(maskingNote(secret));
      return { bytes: Buffer.from(mask(file.text, secrets)), mode };
    }
    try {
      const bytes = readFileSync(source ?? '');
      if (!secrets.some(({ value }) => bytes.includes(value))) return { bytes, mode };
      notes.add(`\`${path}\` is left out: it holds a secret, and is not text in which to mask it.`);
    } catch (error) {
      notes.add(`\`${path}\` is left out: ${messageOf(error)}.`);
    }
    return null;
  };

  const zipOf = (files: ReadonlyMap<string, TreeFile>): Content => {
    const members: Zippable = {};
    for (const [path, file] of files) {
      const content = contentOf(path, file);
      if (content) members[path] = [content.bytes, { os: UNIX, attrs: (REGULAR_FILE | (content.mode ?? 0o644)) << 16 }];
    }
    return { bytes: zipSync(members, { mtime: ZIP_TIME }) };
  };

  const outputs = new Map<string, Output>();
  for (const [path, entry] of entries) {
    const output = 'link' in entry ? entry : 'zip' in entry ? zipOf(entry.zip) : contentOf(path, entry.file);
    if (output) outputs.set(path, output);
  }
  return { outputs, notes: [...notes] };
}
