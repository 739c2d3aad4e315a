// The last step of a build, so that `npx electron .` works afterwards. It never fails the build: the command line
// needs no Electron.
import { isOnPath } from './setup/commands.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { ensureSystem, hasDisplay } from './setup/system.mjs';

try {
  const electron = ensureElectron();
  // A machine that cannot show a window is spared the desktop libraries.
  if (hasDisplay || isOnPath('xvfb-run')) ensureSystem(electron);
} catch (error) {
  console.warn('The command line is built, but the window cannot open yet.');
  console.warn(error instanceof Error ? error.message : error);
}
