import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ownEnvironment, ROOT } from './launch';

export const CLI = join(ROOT, 'out/main/cli.js');

/** Runs the built command line with the settings that the test's windows have. A verdict is no failure. */
export async function loopfold(scratch: string, ...args: string[]) {
  const env = ownEnvironment(join(scratch, 'home'));
  await promisify(execFile)(process.execPath, [CLI, ...args], { env }).catch((error) => {
    if (error.code !== 1 && error.code !== 3) throw error;
  });
}

/** Takes a copy of the sample as far as the fold that breaks `delivery-date`. */
export async function foldAndCheck(scratch: string, dir: string) {
  await loopfold(scratch, 'fold', dir, 'returns');
  await loopfold(scratch, 'check', dir, '--yes', '--trust');
}
