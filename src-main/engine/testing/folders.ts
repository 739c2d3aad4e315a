import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../../..');
export const SAMPLE = join(ROOT, 'resources/samples/support-desk');
export const QUIRKS = join(ROOT, 'fixtures/quirks');
/** Public test data, which is not part of the project. Tests that read it are skipped where it is absent. */
export const SHARED_DATA = resolve(ROOT, '../shared/data');

export function writeFiles(dir: string, files: Record<string, string | Buffer>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
}

/** A folder that is removed when the test ends. */
export function tempFolder(files: Record<string, string | Buffer> = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'loopfold-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  writeFiles(dir, files);
  return dir;
}

export function copyOf(source: string) {
  const dir = tempFolder();
  cpSync(source, dir, { recursive: true, verbatimSymlinks: true });
  return dir;
}
