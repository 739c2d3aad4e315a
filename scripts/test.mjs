// `npm test`: installs, builds and runs every check, the quickest first.
import { npm, runScript } from './setup/commands.mjs';
import { ensurePackages } from './setup/packages.mjs';

const STEPS = ['build', 'check:format', 'check:lint', 'check:types', 'test:unit', 'test:window'];

runScript(() => {
  ensurePackages();
  for (const step of STEPS) npm(['run', step]);
});
