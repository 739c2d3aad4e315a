import { statSync } from 'node:fs';
import { join } from 'node:path';
import { npm, ROOT } from './commands.mjs';

/** @param {string} path */
function modifiedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** @param {string} [folder] */
export function installPackages(folder = ROOT) {
  // A script inherits the options of the npm command that runs it, such as `npm install --global` or `npm pack --dry-run`.
  const plain = ['--global=false', '--location=project', '--dry-run=false', '--include=dev'];
  // No dependency needs its install script, and the project's own would build once more.
  npm(['ci', ...plain, '--ignore-scripts', '--no-audit', '--loglevel=error'], {
    cwd: folder,
    env: { ...process.env, npm_config_prefix: undefined },
    // Whoever runs `npm pack` reads the tarball's name from stdout.
    stdio: ['inherit', process.stderr, 'inherit'],
  });
}

/** @param {string} [folder] */
export function ensurePackages(folder = ROOT) {
  // npm writes its own copy of the lockfile last, so an interrupted install counts as missing.
  const installedAt = modifiedAt(join(folder, 'node_modules/.package-lock.json'));
  if (installedAt < modifiedAt(join(folder, 'package-lock.json'))) installPackages(folder);
}
