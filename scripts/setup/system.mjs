import { attempt, isOnPath, isRoot, run, SetupError } from './commands.mjs';

const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libgbm1', 'libasound2'];
const DISPLAY_PROGRAMS = { 'xvfb-run': 'xvfb', xauth: 'xauth' };
const SANDBOX_PROGRAMS = { bwrap: 'bubblewrap', rg: 'ripgrep' };

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/**
 * Newer Debian and Ubuntu releases add `t64` to some library names.
 * @param {string} name
 */
function localName(name) {
  return attempt(['apt-cache', 'show', `${name}t64`]) ? `${name}t64` : name;
}

/** @param {string[]} packages */
function install(packages) {
  if (!isOnPath('apt-get')) {
    throw new SetupError(`Install your system's equivalents of these packages: ${packages.join(' ')}`);
  }
  if (!isRoot && attempt(['sudo', '-n', 'true']) === undefined) {
    const command = `sudo apt-get update && sudo apt-get install -y ${packages.map(localName).join(' ')}`;
    throw new SetupError(`Some system packages are missing. Run this, then try again:\n\n  ${command}\n`);
  }
  console.log(`Installing system packages: ${packages.join(' ')}`);
  const aptGet = [...(isRoot ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  // One unreachable source fails the update, yet the others may hold all that is needed.
  attempt([...aptGet, 'update']);
  run([...aptGet, 'install', '-y', '--no-install-recommends', ...packages.map(localName)]);
}

/** @param {Record<string, string>} programs Each program's Debian package. */
function packagesOfMissing(programs) {
  return Object.entries(programs).flatMap(([program, name]) => (isOnPath(program) ? [] : [name]));
}

/** @param {string} executable */
function missingLibraries(executable) {
  return attempt(['ldd', executable])?.match(/\S+(?= => not found)/g) ?? [];
}

/**
 * Installs, in one go, whatever Linux lacks to open Electron's window and, if asked, to run the tests.
 * @param {string} electron
 * @param {{ forTests?: boolean }} [needs]
 */
export function ensureSystem(electron, { forTests = false } = {}) {
  if (process.platform !== 'linux') return;
  const needed = [
    ...(missingLibraries(electron).length > 0 ? ELECTRON_LIBRARIES : []),
    ...(forTests && !hasDisplay ? packagesOfMissing(DISPLAY_PROGRAMS) : []),
  ];
  const wanted = forTests ? packagesOfMissing(SANDBOX_PROGRAMS) : [];
  if (needed.length + wanted.length === 0) return;
  try {
    install([...needed, ...wanted]);
  } catch (error) {
    if (needed.length > 0 || !(error instanceof SetupError)) throw error;
    console.warn(`The sandbox's tests will be skipped. ${error.message}`);
  }
  const missing = missingLibraries(electron);
  if (missing.length > 0) throw new SetupError(`Install the packages that provide: ${missing.join(' ')}`);
}
