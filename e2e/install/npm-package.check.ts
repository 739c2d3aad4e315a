import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { test } from '../fixtures';
import { ROOT } from '../launch';
import { expectComplete, Stranger } from './stranger';
import { wholeJobInTerminal, wholeJobInWindow } from './whole-job';

test.skip(process.platform === 'win32', 'This check starts programs the POSIX way.');

const npm = (...args: string[]) => execFileSync('npm', args, { cwd: ROOT, encoding: 'utf8' }).trim();
const tarballIn = (folder: string) => join(folder, npm('pack', '--silent', '--pack-destination', folder));
const GIT_URL = `git+${pathToFileURL(realpathSync(ROOT)).href}`;

/** The checkout's runtime stands in for the download. */
const ELECTRON = {
  ELECTRON_OVERRIDE_DIST_PATH: process.env.ELECTRON_OVERRIDE_DIST_PATH || join(ROOT, 'node_modules/electron/dist'),
};

async function install(user: Stranger, source: string, flags: string[]) {
  const isGlobal = flags.includes('--global');
  const prefix = join(user.home, '程序 files');
  // The developer's npm settings name their registry.
  const settings = ['userconfig', 'cache'].map((name) => `--${name}=${npm('config', 'get', name)}`);
  await user.succeed('npm', ['install', source, '--prefix', prefix, '--no-audit', ...flags, ...settings]);
  const packageDir = join(prefix, isGlobal ? 'lib' : '', 'node_modules/loopfold');
  expectComplete(packageDir);
  return { packageDir, loopfold: join(prefix, isGlobal ? 'bin' : 'node_modules/.bin', 'loopfold') };
}

test('a tarball does the whole job, in the terminal and in the window', async ({ scratch }) => {
  const user = new Stranger(scratch);
  const { packageDir, loopfold } = await install(user, tarballIn(scratch), ['--global']);
  expect(existsSync(join(packageDir, 'node_modules/@anthropic-ai/claude-agent-sdk'))).toBe(false);
  await wholeJobInTerminal(user, loopfold, user.copySample(packageDir, '客服 desk'));

  const dir = user.copySample(packageDir, '客服 desk #2');
  await user.expectWindowOn(dir, loopfold, ELECTRON);
  const electron = createRequire(import.meta.url)('electron');
  await user.useWindow([electron, packageDir, dir], {}, (window) => wholeJobInWindow(user, window));
});

test('where Electron cannot be downloaded, the command line works and points to serve', async ({ scratch }) => {
  const user = new Stranger(scratch);
  const { packageDir, loopfold } = await install(user, tarballIn(scratch), []);
  const dir = user.copySample(packageDir, '客服 desk');
  const mirror = createServer((_request, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
  await once(mirror, 'listening');
  const ELECTRON_MIRROR = `http://127.0.0.1:${(mirror.address() as AddressInfo).port}/`;
  const { code, stdout, stderr } = await user.run(loopfold, [dir, '--json'], { ELECTRON_MIRROR });
  mirror.close();

  expect(code).toBe(2);
  expect(JSON.parse(stdout).error.code).toBe('no-electron');
  expect(stderr).toMatch(/404.*loopfold serve/s);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(await user.succeed(loopfold, ['inspect', dir])).toContain('returns');
});

// Without --install-links, npm links a global git install to its temporary clone, and then deletes that.
for (const flags of [[], ['--global', '--install-links']]) {
  test(`the last commit installs from a git URL, ${flags.length > 0 ? 'globally' : 'in a folder'}`, async ({
    scratch,
  }) => {
    const user = new Stranger(scratch);
    const { packageDir, loopfold } = await install(user, GIT_URL, flags);
    expect(await user.succeed(loopfold, ['demo'])).toContain('SKILL.md');
    await user.expectWindowOn(user.copySample(packageDir, '客服 desk'), loopfold, ELECTRON);
  });
}
