// `npm start [DIR]`: installs, builds, and opens the window on DIR or the sample.
import { resolve } from 'node:path';
import { isRoot, run, runScript } from './setup/commands.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { ensurePackages } from './setup/packages.mjs';
import { ensureSystem, hasDisplay } from './setup/system.mjs';

runScript(() => {
  ensurePackages();
  run([process.execPath, 'scripts/build.mjs']);
  if (!hasDisplay) {
    console.log('There is no display, so here is the demo in the terminal.');
    run([process.execPath, 'out/main/cli.js', 'demo']);
    return;
  }

  const electron = ensureElectron();
  ensureSystem(electron);
  const [folder] = process.argv.slice(2);
  // npm runs scripts in the repository, and keeps the user's own folder in INIT_CWD.
  const target = folder ? resolve(process.env.INIT_CWD ?? '.', folder) : '--sample';
  // Chromium refuses to run its sandbox as root. Editors built on Electron leave ELECTRON_RUN_AS_NODE in their shells.
  run([electron, '.', target, ...(isRoot ? ['--no-sandbox'] : [])], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
});
