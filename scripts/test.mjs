// `npm test`: installs, builds and runs every check, the quickest first.
import { npm, runScript } from './setup/commands.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { ensurePackages } from './setup/packages.mjs';
import { ensureSystem } from './setup/system.mjs';

const STEPS = ['build', 'check:format', 'check:lint', 'check:types', 'test:unit', 'test:window'];

runScript(() => {
  ensurePackages();
  // Whatever needs the user's help is found before the long steps.
  ensureSystem(ensureElectron(), { forTests: true });
  for (const step of STEPS) npm(['run', step]);
});
