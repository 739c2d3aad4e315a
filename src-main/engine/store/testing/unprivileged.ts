import { execFileSync } from 'node:child_process';
import { ROOT } from '../../testing/folders';

const NOBODY = 65_534;

/**
 * Runs a module that prints JSON, in a process that permissions bind even where the tests run as root. It owns `dirs`.
 * That user may not read the checkout, so the module can use static imports only.
 */
export function runUnprivileged(dirs: string[], source: string) {
  const isRoot = process.getuid() === 0;
  if (isRoot) execFileSync('chown', ['-R', String(NOBODY), ...dirs]);
  const script = `${isRoot ? `process.setuid(${NOBODY});` : ''} const dirs = ${JSON.stringify(dirs)}; ${source}`;
  const args = ['--import', 'tsx', '--input-type', 'module', '--eval', script];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' }));
}
