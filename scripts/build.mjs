// Builds the command line, the window and the sample's servers. npm also runs this before it packs the project or
// installs it from git, when the build tools may be missing.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, runScript } from './setup/commands.mjs';
import { installPackages } from './setup/packages.mjs';

const BUILDER = join(ROOT, 'node_modules/electron-vite/bin/electron-vite.js');

runScript(() => {
  if (!existsSync(BUILDER)) installPackages();
  run([process.execPath, BUILDER, 'build', '--logLevel', 'warn']);
  run([process.execPath, 'scripts/build-sample.mjs']);
});
