import type { Command } from 'commander';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { LoopfoldError } from '../../core/problem';
import { resolveFolder } from '../../engine/workspace/scan';

const DOWNLOAD_LIMIT_MS = 600_000;

function noWindow(code: string, message: string, remedy = ''): LoopfoldError {
  const nextStep = `Run \`loopfold serve\` to have the same window in a browser. ${remedy}`.trim();
  return new LoopfoldError({ code, message, nextStep });
}

/** Left to itself, the `electron` package would download on stdout, and fail with a stack trace. */
function downloadElectron(folder: string): void {
  process.stderr.write('Downloading Electron, which the window needs. This happens once.\n');
  const installer = join(folder, 'install.js');
  const { status, stderr } = spawnSync(process.execPath, [installer], { encoding: 'utf8', timeout: DOWNLOAD_LIMIT_MS });
  if (status === 0) return;
  const cause = /^\w*Error: (.+)/m.exec(stderr)?.[1] ?? 'it did not finish';
  throw noWindow(
    'no-electron',
    `The window needs Electron, which could not be downloaded (${cause}).`,
    /EACCES|EPERM/.test(cause)
      ? `Or download it as an administrator: node "${installer}"`
      : 'Or set ELECTRON_MIRROR to a mirror that you can reach, and try again.',
  );
}

/** The program that shows the window, and its first arguments. */
function windowProgram(packageDir: string): [string, ...string[]] {
  // The desktop app's own `loopfold` script sets this.
  if (process.env.LOOPFOLD_DESKTOP) return [process.env.LOOPFOLD_DESKTOP];
  const load = createRequire(import.meta.url);
  const folder = dirname(load.resolve('electron'));
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH && !existsSync(join(folder, 'path.txt'))) downloadElectron(folder);
  return [load('electron') as string, packageDir];
}

function openWindow(packageDir: string, folder: string[]): void {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    throw noWindow('no-display', 'There is no display to open the window on.', 'Or try `loopfold demo`.');
  const [program, ...args] = windowProgram(packageDir);
  // Chromium refuses to run its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Editors built on Electron leave ELECTRON_RUN_AS_NODE in their shells.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const { status, signal, error } = spawnSync(program, [...args, ...folder, ...flags], { stdio: 'inherit', env });
  if (error) throw noWindow('no-electron', `The window needs Electron, which did not start (${error.message}).`);
  if (status === 0 || signal === 'SIGINT' || signal === 'SIGTERM') return;
  throw noWindow(
    'window-failed',
    `The window stopped with ${signal ?? `exit code ${status}`}.`,
    `The usual causes are in ${join(packageDir, 'docs/install.md')}.`,
  );
}

export function addWindowCommand(program: Command, packageDir: string): void {
  program
    .argument('[dir]', 'open the window on this project folder')
    .allowExcessArguments(false)
    .action((dir?: string) => {
      if (dir !== undefined && !existsSync(dir) && !/[./\\]/.test(dir)) {
        throw new LoopfoldError({
          code: 'usage',
          message: `"${dir}" is neither a command nor a folder.`,
          nextStep: 'See `loopfold --help`.',
        });
      }
      openWindow(packageDir, dir === undefined ? [] : [resolveFolder(dir)]);
    });
}
