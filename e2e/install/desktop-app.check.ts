import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from '../fixtures';
import { ROOT, writeFiles } from '../launch';
import { expectComplete, Stranger } from './stranger';
import { wholeJobInTerminal, wholeJobInWindow } from './whole-job';

test.skip(process.platform === 'win32', 'This check starts programs the POSIX way.');

const suffix = process.arch === 'x64' ? '' : `-${process.arch}`;
const LAYOUT =
  process.platform === 'darwin'
    ? {
        built: `mac${suffix}`,
        program: 'Loopfold.app/Contents/MacOS/Loopfold',
        resources: 'Loopfold.app/Contents/Resources',
      }
    : { built: `linux${suffix}-unpacked`, program: 'loopfold-desktop', resources: 'resources' };

/** The system's programs that the app and its sandbox call. Node is not among them. */
const SYSTEM_PROGRAMS = 'sh bash env cat dirname readlink uname which git bwrap rg sandbox-exec';

function installApp(scratch: string) {
  const user = new Stranger(scratch);
  const [app, system] = [join(user.home, '应用 folder'), join(scratch, 'system')];
  cpSync(join(ROOT, 'release', LAYOUT.built), app, { recursive: true, verbatimSymlinks: true });
  mkdirSync(system);
  const found = execFileSync('sh', ['-c', `for name in ${SYSTEM_PROGRAMS}; do command -v $name; done; true`]);
  for (const path of String(found).trim().split('\n')) symlinkSync(path, join(system, path.split('/').at(-1)!));
  user.env.PATH = system;
  // Only the login shell knows of ~/tools.
  const profile = `export PATH="$HOME/tools:${system}"\n`;
  writeFiles(user.home, { '.bash_profile': profile, '.profile': profile, '.zshrc': profile });
  const resources = join(app, LAYOUT.resources);
  return {
    user,
    program: join(app, LAYOUT.program),
    packageDir: join(resources, 'app'),
    loopfold: join(resources, 'bin/loopfold'),
  };
}

test('the app holds everything, and cannot be made to run other code', async ({ scratch }) => {
  const { program, packageDir } = installApp(scratch);
  expectComplete(packageDir);
  const { getCurrentFuseWire, FuseV1Options } = createRequire(join(ROOT, 'packaging/package.json'))('@electron/fuses');
  const wire = await getCurrentFuseWire(program);
  for (const fuse of ['RunAsNode', 'EnableNodeOptionsEnvironmentVariable', 'EnableNodeCliInspectArguments'])
    expect(String.fromCharCode(wire[FuseV1Options[fuse]]), fuse).toBe('0');
});

test('the window does the whole job with no Node, and finds a program that only the login shell knows', async ({
  scratch,
}) => {
  const { user, program, packageDir } = installApp(scratch);
  expect((await user.run('node', ['--version'])).code).toBe('ENOENT');
  const dir = user.copySample(packageDir, '客服 desk');
  writeFiles(user.home, { 'tools/uvx': '#!/bin/sh\nexec node "$@"\n' });
  chmodSync(join(user.home, 'tools/uvx'), 0o755);
  const config = JSON.parse(readFileSync(join(dir, '.mcp.json'), 'utf8'));
  config.mcpServers.devices.command = 'uvx';
  writeFileSync(join(dir, '.mcp.json'), JSON.stringify(config));

  await user.useWindow([program, dir], {}, async (window) => {
    await wholeJobInWindow(user, window);
    await window.page.screenshot({ path: test.info().outputPath('window.png') });
  });
});

test('the app’s command line does the whole job with no Node, and opens the window', async ({ scratch }) => {
  const { user, packageDir, loopfold } = installApp(scratch);
  const link = join(user.home, 'loopfold');
  symlinkSync(loopfold, link);
  const dir = user.copySample(packageDir, '客服 desk');
  await wholeJobInTerminal(user, link, dir);
  await user.expectWindowOn(dir, link);
});
