import { statSync } from 'node:fs';
import { join } from 'node:path';
import { npm, ROOT } from './commands.mjs';

/** @param {string} path */
function modifiedAt(path) {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export function ensurePackages() {
  // npm writes its own copy of the lockfile last, so an interrupted install counts as missing.
  if (modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json')) npm('ci', '--include=dev');
}
