import { resolve } from 'node:path';
import type { Launch } from '../../api/bridge';

/** Reads `electron . DIR` and `--sample`. Chromium's own switches may come anywhere. */
export function parseLaunch(argv: string[], isPackaged: boolean): Launch {
  const words = argv.filter((word) => !word.startsWith('-'));
  // Unpackaged, the word after the executable names the app itself.
  const dir = words[isPackaged ? 1 : 2];
  if (dir) return { kind: 'folder', dir: resolve(dir) };
  return { kind: argv.includes('--sample') ? 'sample' : 'welcome' };
}
