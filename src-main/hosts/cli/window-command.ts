import type { Command } from 'commander';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { LoopfoldError, messageOf } from '../../core/problem';
import { resolveFolder } from '../../engine/workspace/scan';

function findElectron(): string {
  try {
    return createRequire(import.meta.url)('electron') as string;
  } catch (error) {
    const message = `The window needs Electron, which is not installed here (${messageOf(error).split('\n')[0]}).`;
    throw new LoopfoldError({
      code: 'no-electron',
      message,
      nextStep: 'Run `npm start` in Loopfold’s folder. Every other command works without it.',
    });
  }
}

export function addWindowCommand(program: Command, packageDir: string): void {
  program.argument('[dir]', 'open the window on this project folder').action((dir?: string) => {
    if (dir !== undefined && !existsSync(dir) && !/[./\\]/.test(dir)) {
      throw new LoopfoldError({
        code: 'usage',
        message: `"${dir}" is neither a command nor a folder.`,
        nextStep: 'See `loopfold --help`.',
      });
    }
    const folder = dir === undefined ? [] : [resolveFolder(dir)];
    if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
      throw new LoopfoldError({
        code: 'no-display',
        message: 'There is no display to open the window on.',
        nextStep: 'Use the commands in `loopfold --help`, such as `loopfold demo`.',
      });
    }
    // Chromium refuses to run its sandbox as root.
    const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
    process.exitCode =
      spawnSync(findElectron(), [packageDir, ...folder, ...flags], { stdio: 'inherit', env }).status === 0 ? 0 : 2;
  });
}
