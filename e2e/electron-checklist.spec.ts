import { join } from 'node:path';
import { expect } from '@playwright/test';
import { KEY, test } from './fixtures';
import { ROOT } from './launch';

const APP = 'loopfold://app/index.html';

test('the page is isolated and sandboxed, with three named functions and no key', async ({ open, serve }) => {
  const { app, page } = await open([], (await serve()).env);
  await expect(page).toHaveURL(APP);
  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0]!.webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    contextIsolation: true,
    sandbox: true,
    webSecurity: true,
    nodeIntegration: false,
    webviewTag: false,
  });
  expect(await page.evaluate('[typeof require, typeof process, Object.keys(loopfold)]')).toEqual([
    'undefined',
    'undefined',
    ['call', 'listen', 'pathOf'],
  ]);
  expect(await page.evaluate('loopfold.call("getSettings", [])')).not.toContain(KEY);
  expect(await page.evaluate('loopfold.call("constructor", []).then(JSON.parse)')).toMatchObject({ ok: false });
});

test('the page runs no inline script, and reaches, opens and goes to no other address', async ({ open, serve }) => {
  const { server } = await serve();
  const { app, page } = await open();
  await expect(page.getByRole('heading', { name: 'Loopfold' })).toBeVisible();
  const outcome = await page.evaluate(async (url) => {
    const blocked: string[] = [];
    document.addEventListener('securitypolicyviolation', (event) => blocked.push(event.effectiveDirective));
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'document.title = "ran"' }));
    await fetch(url).catch(() => {});
    await new Promise((resolve) => Object.assign(new Image(), { onerror: resolve, src: url }));
    while (blocked.length < 3) await new Promise((resolve) => setTimeout(resolve, 10));
    return { blocked: blocked.toSorted(), title: document.title, opened: window.open(url) };
  }, server.url);
  expect(outcome).toEqual({ blocked: ['connect-src', 'img-src', 'script-src-elem'], title: 'Loopfold', opened: null });

  const wasStopped = await app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return new Promise((resolve) => webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)));
  }, server.url);
  expect([wasStopped, page.url(), app.windows().length]).toEqual([true, APP, 1]);
});

test('permissions are declined, and only the window’s own page is answered', async ({ open }) => {
  const { app, page } = await open();
  await expect(page).toHaveURL(APP);
  expect(await page.evaluate('Notification.requestPermission()')).toBe('denied');
  expect(await page.evaluate('navigator.permissions.query({ name: "geolocation" }).then(({ state }) => state)')).toBe(
    'denied',
  );

  const reply = await app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('about:blank');
      return other.webContents.executeJavaScript('loopfold.call("getSettings", []).then(JSON.parse)');
    },
    join(ROOT, 'out/preload/preload.cjs'),
  );
  expect(reply).toMatchObject({ ok: false, problem: { message: expect.stringContaining('refused') } });
});
