import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, ROOT, SetupError } from './commands.mjs';
import { ensureCondaElectron } from './conda-electron.mjs';

const DOWNLOAD_LIMIT_MS = 180_000;

// The `electron` package, and Playwright through it, look for the runtime in these two places.
const PACKAGE = join(ROOT, 'node_modules/electron');
const DIST = join(PACKAGE, 'dist');
const PATH_FILE = join(PACKAGE, 'path.txt');

export function electronFolder() {
  return process.env.ELECTRON_OVERRIDE_DIST_PATH || DIST;
}

function executablePath() {
  const name = existsSync(PATH_FILE) ? readFileSync(PATH_FILE, 'utf8') : 'electron';
  return join(electronFolder(), name);
}

function removeRuntime() {
  for (const path of [PATH_FILE, DIST]) rmSync(path, { recursive: true, force: true });
}

/** @returns {string} The path of an Electron executable, fetched first if there is none. */
export function ensureElectron() {
  const isComplete = process.env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(PATH_FILE);
  if (isComplete && existsSync(executablePath())) return executablePath();
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) {
    throw new SetupError(`There is no ${executablePath()}. Correct or unset ELECTRON_OVERRIDE_DIST_PATH.`);
  }

  console.log('Downloading Electron...');
  removeRuntime();
  const download = [process.execPath, join(PACKAGE, 'install.js')];
  if (attempt(download, { timeout: DOWNLOAD_LIMIT_MS }) !== undefined) return executablePath();
  if (process.platform !== 'linux') {
    throw new SetupError('Electron could not be downloaded. To see why, and with no time limit: npx install-electron');
  }

  console.log("Electron's own download failed. Using the older runtime that conda-forge carries.");
  removeRuntime();
  symlinkSync(ensureCondaElectron(), DIST);
  writeFileSync(PATH_FILE, 'electron');
  return executablePath();
}
