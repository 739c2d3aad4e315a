// `npm run package [-- ELECTRON_BUILDER_ARGUMENTS]`: builds the desktop app for this system and processor, in release/.
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { npm, ROOT, run, runScript, SetupError } from './setup/commands.mjs';
import { electronFolder, ensureElectron } from './setup/electron.mjs';
import { ensurePackages } from './setup/packages.mjs';

const PACKAGING = join(ROOT, 'packaging');
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/**
 * The built project with its run-time dependencies at their locked versions, less Electron, which wraps it.
 * @param {string} stage
 */
function stageApp(stage) {
  for (const path of ['out', 'resources', 'docs', 'LICENSE', 'package-lock.json'])
    cpSync(join(ROOT, path), join(stage, path), { recursive: true });
  const { name, version, description, license, type, main } = manifest;
  const dependencies = { ...manifest.dependencies, electron: undefined };
  // A .deb must name a home page.
  const homepage = process.env.LOOPFOLD_HOMEPAGE;
  const staged = { name, version, description, license, type, main, dependencies, homepage, author: 'Loopfold' };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(staged, null, 2));
  npm(['install', '--ignore-scripts', '--no-audit', '--loglevel=error'], { cwd: stage });
}

/**
 * The app carries the Node that runs this script, for `node` servers and its own command line.
 * @param {string} bin
 */
function stagePrograms(bin) {
  const node = realpathSync(process.execPath);
  const needsLibraries = Object.entries(process.config.variables).some(
    ([name, value]) => name.startsWith('node_shared') && String(value) === 'true',
  );
  const licence = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE']
    .map((path) => join(dirname(node), path))
    .find((path) => existsSync(path));
  if (needsLibraries || !licence) {
    throw new SetupError(`${node} cannot be shipped by itself. Run this with a Node archive from nodejs.org.`);
  }
  const script = process.platform === 'win32' ? 'loopfold.cmd' : 'loopfold';
  cpSync(join(PACKAGING, 'bin', script), join(bin, script));
  cpSync(node, join(bin, basename(node)));
  cpSync(licence, join(bin, 'node.LICENSE.txt'));
}

/** electron-builder fetches the official runtime by itself, and has to be shown any other. */
function electronOptions() {
  ensureElectron();
  const folder = realpathSync(electronFolder());
  const version = readFileSync(join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  if (version === manifest.dependencies.electron) return [`--config.electronVersion=${version}`];
  console.warn(`This package holds Electron ${version}, not ${manifest.dependencies.electron}. Do not release it.`);
  return [`--config.electronVersion=${version}`, `--config.electronDist=${folder}`];
}

runScript(() => {
  ensurePackages();
  ensurePackages(PACKAGING);
  run([process.execPath, 'scripts/build.mjs']);
  const electron = electronOptions();
  const stage = mkdtempSync(join(tmpdir(), 'loopfold-package-'));
  try {
    stagePrograms(join(stage, 'bin'));
    stageApp(stage);
    run([
      process.execPath,
      join(PACKAGING, 'node_modules/electron-builder/cli.js'),
      `--projectDir=${stage}`,
      `--config=${join(PACKAGING, 'electron-builder.yml')}`,
      `--config.directories.output=${join(ROOT, 'release')}`,
      ...electron,
      '--publish=never',
      ...process.argv.slice(2),
    ]);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
});
