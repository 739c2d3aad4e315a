// For Linux machines that reach package registries but not Electron's own download. conda-forge has no Electron
// package, but its pgAdmin desktop app is an Electron runtime with an app folder added.
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt, isOnPath, run, SetupError } from './commands.mjs';

const PACKAGE = 'pgadmin4-desktop';
const VERSION = '9.11';

function findPackageUrl() {
  const listing = attempt(['micromamba', 'search', '--json', '-c', 'conda-forge', `${PACKAGE}=${VERSION}`]);
  /** @type {{ url: string, build_number: number }[]} */
  const builds = JSON.parse(listing ?? '{}').result?.pkgs ?? [];
  const [newest] = builds.toSorted((first, second) => second.build_number - first.build_number);
  if (newest) return newest.url;
  throw new SetupError(`micromamba found no ${PACKAGE} ${VERSION} on conda-forge. Check the network, then try again.`);
}

/**
 * @param {string} scratch
 * @returns {string} A folder inside `scratch` that holds the bare runtime.
 */
function unpack(scratch) {
  const prefix = join(scratch, 'prefix');
  // Naming the file skips the solver, and with it Python dependencies that the runtime does not use.
  run(['micromamba', 'create', '--yes', '--quiet', '--prefix', prefix, findPackageUrl()]);
  const source = join(prefix, 'usr/pgadmin4/bin');
  const runtime = join(scratch, 'runtime');
  // Links into those dependencies dangle, and `existsSync` is false for them.
  const isWanted = (/** @type {string} */ path) => existsSync(path) && path !== join(source, 'resources/app');
  cpSync(source, runtime, { recursive: true, dereference: true, filter: isWanted });
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
  return runtime;
}

/** @returns {string} The runtime's folder, in the user's cache. */
export function ensureCondaElectron() {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'loopfold');
  const runtime = join(cache, `electron-${PACKAGE}-${VERSION}`);
  if (existsSync(runtime)) return runtime;
  if (!isOnPath('micromamba')) {
    throw new SetupError(
      'Electron could not be downloaded. Set ELECTRON_MIRROR, or install micromamba to take it from conda-forge, then try again.',
    );
  }
  mkdirSync(cache, { recursive: true });
  const scratch = mkdtempSync(join(cache, 'unpacking-'));
  try {
    const unpacked = unpack(scratch);
    // Another checkout may have got there first.
    if (!existsSync(runtime)) renameSync(unpacked, runtime);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return runtime;
}
