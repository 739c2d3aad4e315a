// `npm run test:window [-- PLAYWRIGHT_ARGUMENTS]`: runs Playwright on the last build, in the real Electron window.
import { run, runScript } from './setup/commands.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { ensurePackages } from './setup/packages.mjs';
import { ensureSystem, hasDisplay } from './setup/system.mjs';

const VIRTUAL_DISPLAY = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24'];

runScript(() => {
  ensurePackages();
  ensureSystem(ensureElectron(), { forTests: true });
  const playwright = [process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...process.argv.slice(2)];
  run([...(hasDisplay ? [] : VIRTUAL_DISPLAY), ...playwright], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
});
