import { join } from 'node:path';
import { expect } from '@playwright/test';
import { expectAccessible } from './axe';
import { foldAndCheck } from './command-line';
import { test } from './fixtures';
import { agentFile, writeFiles } from './launch';
import type { LoopfoldWindow } from './loopfold-window';

const SCREENS = ['Canvas', 'Suggestions', 'Evals', 'Traces', 'Tasks', 'Traffic', 'Library', 'Playground', 'Export'];

const currentTab = ({ page }: LoopfoldWindow) => page.locator('.top-bar [aria-pressed="true"]');
const menuLabels = ({ app }: LoopfoldWindow) =>
  app.evaluate(({ Menu }) => Menu.getApplicationMenu()?.items.map(({ label }) => label));
const resize = ({ app }: LoopfoldWindow, size: [number, number]) =>
  app.evaluate(
    ({ BrowserWindow }, [width, height]) => BrowserWindow.getAllWindows()[0]!.setContentSize(width, height),
    size,
  );

async function checkEveryScreen(window: LoopfoldWindow) {
  for (const screen of SCREENS) {
    await test.step(screen, async () => {
      await window.goTo(screen);
      await expect(window.page.getByText('Loading…')).toHaveCount(0);
      await expect(window.page.getByRole('main')).toContainText(/\w/);
      await expect(window.alert).toHaveCount(0);
      await expectAccessible(window.page);
    });
  }
}

test('every screen is accessible once there are runs, and so are its dialogs and stale figures', async ({
  open,
  scratch,
  sampleCopy,
}) => {
  await foldAndCheck(scratch, sampleCopy);
  const window = await open([sampleCopy]);
  await checkEveryScreen(window);
  for (const keys of ['ControlOrMeta+k', '?']) {
    await window.page.keyboard.press(keys);
    await expect(window.dialog).toBeVisible();
    await expectAccessible(window.page);
    await window.page.keyboard.press('Escape');
  }
  for (const [screen, button] of [
    ['Export', 'Review and apply…'],
    ['Tasks', 'Add a task'],
    ['Tasks', 'Draft from examples'],
  ] as const) {
    await window.goTo(screen);
    await window.button(button).click();
    await expect(window.dialog).toBeVisible();
    await expectAccessible(window.page);
    await window.confirm('Cancel');
  }
  await window.goTo('Evals');
  writeFiles(sampleCopy, agentFile('extra'));
  await expect(window.page.getByText('These figures are stale')).toBeVisible();
  await expectAccessible(window.page);
});

test('every screen is accessible while empty, in a small window that all the tabs fit', async ({ open, scratch }) => {
  const window = await open();
  await expect(window.page.getByRole('heading', { name: 'Loopfold' })).toBeVisible();
  await expectAccessible(window.page);
  await resize(window, [1024, 700]);
  await window.answerPicker(writeFiles(join(scratch, 'project'), agentFile('billing')));
  await window.page.keyboard.press('ControlOrMeta+o');
  await checkEveryScreen(window);
  await expect(window.button('Settings')).toBeInViewport({ ratio: 1 });
});

test('the palette, the shortcuts and the native menus run the same commands', async ({ open, sampleCopy }) => {
  const window = await open([sampleCopy]);
  const { keyboard } = window.page;
  await expect(currentTab(window)).toHaveText('Canvas');
  await keyboard.press('ControlOrMeta+k');
  await keyboard.type('go exp');
  await keyboard.press('Enter');
  await expect(currentTab(window)).toHaveText('Export');

  await keyboard.type('gk');
  await expect(window.region('Task list')).toBeVisible();
  await keyboard.type('/ge');
  await expect(window.page.getByRole('searchbox')).toHaveValue('ge');
  await keyboard.press('Escape');
  await keyboard.press('?');
  await expect(window.dialog).toContainText(/Filter tasks.*Command palette/s);
  await keyboard.press('Escape');

  await expect
    .poll(() => menuLabels(window))
    .toEqual(expect.arrayContaining(['File', 'Edit', 'Plan', 'Go to', 'Help']));
  await window.app.evaluate(({ Menu }) => void Menu.getApplicationMenu()!.getMenuItemById('go.evals')!.click());
  await expect(currentTab(window)).toHaveText('Evals');
});

test('a dropped folder opens, and a dropped file says what to drop', async ({ open, sampleCopy }) => {
  const window = await open();
  await expect(window.page.getByText('drop a folder')).toBeVisible();
  const session = await window.page.context().newCDPSession(window.page);
  const drop = async (path: string) => {
    const drag = { x: 500, y: 400, data: { items: [], files: [path], dragOperationsMask: 1 } };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', { type, ...drag });
  };
  await drop(join(sampleCopy, 'CLAUDE.md'));
  await expect(window.alert).toContainText('not a project folder');
  await drop(sampleCopy);
  await expect(window.node('Subagent returns')).toBeVisible();
});

test('the window keeps its size, and a project its screen, over a restart', async ({ open, sampleCopy }) => {
  const first = await open([sampleCopy]);
  await resize(first, [1100, 720]);
  await first.goTo('Tasks');
  await first.app.close();
  const second = await open([sampleCopy]);
  await expect(currentTab(second)).toHaveText('Tasks');
  expect(await second.page.evaluate('[innerWidth, innerHeight]')).toEqual([1100, 720]);
});

test('the checklist leads from a folder to a verdict, which is announced to a user who has left', async ({
  open,
  serve,
  scratch,
}) => {
  const { server } = await serve({ reply: () => 'Hello' });
  const described = agentFile('billing', undefined, 'Handles bills. <example>user: "Where is my invoice?"</example>');
  const window = await open([writeFiles(join(scratch, 'project'), described)]);
  const checklist = window.region('Getting started');
  await window.button('Draft or import tasks', checklist).click();
  await window.button('Draft from examples').click();
  await window.confirm('Save 1 task');
  await expect(checklist.locator('[aria-current="step"]')).toContainText('Make one change');
  await window.goTo('Canvas');
  await window.fold('billing');
  await window.button('Set a key', checklist).click();
  await window.dialog.getByLabel('API key').fill('sk-ant-window-test');
  await window.dialog.getByLabel('Endpoint').fill(server.url);
  await window.confirm('Save');

  const shown = await window.app.evaluateHandle(({ Notification }) => {
    const titles: string[] = [];
    Notification.prototype.show = function () {
      titles.push(this.title);
    };
    return titles;
  });
  // Playwright keeps a page focused, wherever its window is.
  await window.page.evaluate('document.hasFocus = () => false, null');
  await window.button('See the estimate', checklist).click();
  await window.acceptRun();
  await expect.poll(() => shown.jsonValue()).toEqual([expect.stringMatching(/^(Holds|Worse|Unclear): Fold billing/)]);
  await expect(checklist).toBeHidden();

  await window.goTo('Evals');
  await expect(window.region('Verdict')).toContainText('no task passes');
  await window.button('Open a failed run').click();
  await expect(window.region('Run detail')).toContainText('uses billing');
  await window.goTo('Evals');
  await window.button('Go to tasks', window.region('Verdict')).click();
  await expect(window.region('Task list')).toBeVisible();
});

test('the window and its menus follow a system that speaks Chinese', async ({ open, sampleCopy }) => {
  const window = await open([sampleCopy, '--lang=zh-CN'], { LANGUAGE: 'zh_CN' });
  await expect(window.page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await window.button('评测').click();
  await expect(window.page.getByRole('main')).toContainText(/运行 \d+ 个任务/);
  await expect.poll(() => menuLabels(window)).toEqual(expect.arrayContaining(['文件', '编辑', '帮助']));
});

test('nothing moves for a user who asks for reduced motion', async ({ open, sampleCopy }) => {
  const window = await open([sampleCopy]);
  const countMoving = () =>
    window.page.evaluate(() => {
      const styles = [...document.querySelectorAll('*')].map((element) => getComputedStyle(element));
      return styles.filter((style) => style.animationName !== 'none' || parseFloat(style.transitionDuration) > 0)
        .length;
    });
  await window.fold('returns');
  expect(await countMoving()).toBeGreaterThan(0);
  await window.page.emulateMedia({ reducedMotion: 'reduce' });
  expect(await countMoving()).toBe(0);
});
