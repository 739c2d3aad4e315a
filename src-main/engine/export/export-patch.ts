import { createHash } from 'node:crypto';
import { readlinkSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Variant } from '../../core/changes/plan';
import { secretsOf } from '../../core/changes/variant-secrets';
import { type Checkout, patchSeries } from '../../core/export/patch-export';
import { entryAt, realLocation } from '../apply/paths';
import { repositoryOf } from '../apply/repository';
import { writeFolder, writeSingleFile } from './write-target';

function checkoutOf(dir: string): Checkout {
  return {
    ...repositoryOf(dir),
    linkTarget: (path) => (entryAt(join(dir, path))?.isSymbolicLink() ? readlinkSync(join(dir, path)) : null),
    isExecutable: (path) => entryAt(join(dir, path)) !== undefined && (statSync(join(dir, path)).mode & 0o100) !== 0,
    blobId: (text) =>
      createHash('sha1')
        .update(`blob ${Buffer.byteLength(text)}\0${text}`)
        .digest('hex'),
  };
}

/** A target with an extension gets one file that holds every commit, and any other a file for each. */
export function exportPatch(dir: string, variant: Variant, out: string): { files: string[]; notes: string[] } {
  const { mails, notes } = patchSeries(variant, checkoutOf(dir), secretsOf(variant));
  const isFolder = entryAt(realLocation(out))?.isDirectory() ?? (/[\\/]$/.test(out) || extname(out) === '');
  const files = isFolder
    ? writeFolder(dir, out, new Map([...mails].map(([name, text]) => [name, { bytes: Buffer.from(text) }])))
    : writeSingleFile(dir, out, { bytes: Buffer.from([...mails.values()].join('')) });
  return { files, notes };
}
