import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { _electron, expect } from '@playwright/test';
import { expectAccessible } from './axe';
import { CLI } from './command-line';
import { test as base } from './fixtures';
import { CHROMIUM_FLAGS, ownEnvironment, ROOT } from './launch';
import { LoopfoldWindow } from './loopfold-window';

const test = base.extend<{
  browserWindow: LoopfoldWindow;
  startServing: (args: string[], env?: Record<string, string>) => Promise<{ url: string; child: ChildProcess }>;
}>({
  browserWindow: async ({ scratch }, use) => {
    const app = await _electron.launch({
      args: [join(ROOT, 'e2e/browser/main.cjs'), ...CHROMIUM_FLAGS],
      env: { ...ownEnvironment(scratch), BROWSER_PROFILE: join(scratch, 'browser') },
    });
    const page = await app.firstWindow();
    page.setDefaultTimeout(20_000);
    await use(new LoopfoldWindow(app, page));
    await app.close();
  },
  startServing: async ({ scratch }, use) => {
    const endings: (() => Promise<unknown>)[] = [];
    await use(async (args, env) => {
      const child = spawn(process.execPath, [CLI, 'serve', ...args, '--port', '0', '--json'], {
        env: { ...ownEnvironment(join(scratch, 'home')), ...env },
      });
      const ended = once(child, 'exit');
      endings.push(() => (child.kill(), ended));
      const [line] = await once(createInterface(child.stdout), 'line');
      return { url: JSON.parse(line).url, child };
    });
    await Promise.all(endings.map((end) => end()));
  },
});

test('the job is done in a browser, with its own pickers, and a reload leaves a run alone', async ({
  browserWindow: window,
  startServing,
  serve,
  sampleCopy,
  scratch,
}) => {
  const { page } = window;
  const { env } = await serve({ delayMs: 20 });
  await page.goto((await startServing([], env)).url);
  await page.getByRole('button', { name: 'Open a folder' }).click();
  expect(page.url()).not.toContain('token');
  await window.dialog.getByLabel('Path').fill(join(scratch, 'supp'));
  await window.button('support-desk', window.dialog).click();
  await expect(window.button('servers', window.dialog)).toBeVisible();
  await expectAccessible(page);
  await window.confirm('Choose');

  await window.fold('returns');
  await window.run();
  await expect(window.button('Cancel run')).toBeVisible();
  await page.reload();
  await window.expectVerdict('Worse');
  await window.goTo('Traces');
  await expect(window.region('Steps of the runs')).toContainText('First divergence');

  await window.goTo('Export');
  await page.getByRole('radio', { name: /^Patch/ }).check();
  await window.button('Choose…').click();
  await window.dialog.getByLabel('Path').fill(join(scratch, 'fold.patch'));
  await window.confirm('Choose');
  await window.button('Export', page.getByRole('form', { name: 'Export' })).click();
  await expect(window.region('Export result')).toContainText('fold.patch');
  expect([join(scratch, 'fold.patch'), join(sampleCopy, '.claude/agents/returns.md')].map(existsSync)).toEqual([
    true,
    true,
  ]);
});

test('a page without the token, or whose server has stopped, says what to do', async ({
  browserWindow: window,
  startServing,
  sampleCopy,
}) => {
  const { url, child } = await startServing([sampleCopy]);
  await window.page.goto(new URL(url).origin);
  await expect(window.alert.first()).toContainText('Open the link that loopfold serve printed');
  await expect(window.page.locator('body')).not.toContainText('support-desk');

  await window.page.goto(url);
  await expect(window.node('Subagent returns')).toBeVisible();
  child.kill();
  await expect(window.page.getByText('The server cannot be reached. Trying again')).toBeVisible();
});
