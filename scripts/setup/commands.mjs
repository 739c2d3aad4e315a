import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const isRoot = process.getuid?.() === 0;

/** A failure whose message says all that the user needs, so it is shown with no stack. */
export class SetupError extends Error {
  /**
   * @param {string} message
   * @param {number} [exitCode]
   */
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/**
 * Runs a command in the repository, on the user's terminal, and throws if it fails.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run([program = '', ...args], options = {}) {
  const { status, signal, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (status === 0) return;
  const cause = error?.message ?? signal ?? `exit code ${status}`;
  throw new SetupError(`Failed (${cause}): ${[program, ...args].join(' ')}`, status ?? 1);
}

/**
 * Runs a command quietly.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string | undefined} What it printed, or nothing if it failed.
 */
export function attempt([program = '', ...args], options = {}) {
  const { status, stdout } = spawnSync(program, args, { cwd: ROOT, ...options });
  return status === 0 ? String(stdout) : undefined;
}

/**
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function npm(args, options = {}) {
  // On Windows npm is a batch file, which only a shell can start.
  if (process.platform === 'win32') run([`npm "${args.join('" "')}"`], { ...options, shell: true });
  else run(['npm', ...args], options);
}

/** @param {() => void} script */
export function runScript(script) {
  try {
    script();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
    process.exitCode = error.exitCode;
  }
}
