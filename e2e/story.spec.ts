import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { KEY, test } from './fixtures';
import type { LoopfoldWindow } from './loopfold-window';

async function mergeThenFold(window: LoopfoldWindow) {
  await expect(window.node('Subagent orders')).toContainText('No run has reached it yet');
  await window.drag(window.node('Subagent shipping'), window.node('Subagent orders'));
  await expect(window.steps.last()).toContainText('Merge orders + shipping');
  await window.button(/^Check change/).click();
  await expect(window.dialog).toContainText('node servers/build/shop.mjs');
  await window.acceptRun();
  await window.expectVerdict('Holds');

  await window.fold('returns');
  await expect(window.inspector.getByRole('listitem').filter({ hasText: 'Lost' }).first()).toContainText('shipping');
  await window.run();
  await window.expectVerdict('Worse');
  for (const label of ['Main loop', 'Skill returns', 'Subagent claims', 'MCP server shop']) {
    await expect(window.node(label)).toContainText(
      /Pass \d+% (same|[↑↓] \d+ pts?)p50 [\d.]+ m?s (same|[↑↓].+)Cost \$[\d.]+ (same|[↑↓] \$)/,
    );
  }
}

async function findTheCause(window: LoopfoldWindow) {
  await window.goTo('Evals');
  await expect(window.region('Verdict')).toContainText('Worse: delivery-date');
  const firstRow = window.region('Task results').getByRole('listitem').first();
  await expect(firstRow).toContainText('delivery-date');
  await expect(window.region('Task results').getByRole('listitem').nth(1)).not.toContainText('Same');
  await window
    .button(/after: fail/, firstRow)
    .first()
    .click();

  const detail = window.region('Step detail');
  await expect(window.region('Steps of the runs')).toContainText('After: calls get_order');
  await expect(detail).toContainText('2027-03-14');
  await expect(window.region('Run detail')).toContainText(/Expected.*18.*Got.*14 March/s);
  await window.page.keyboard.press('ArrowRight');
  await expect(detail).toContainText('14 March');
  await window.page.keyboard.press('o');
  await expect(detail).toContainText('18 March');
  await window.page.keyboard.press('n');
  await expect(window.page.getByText(/^Failure 2 of/)).toBeVisible();
}

async function mendAndExport(window: LoopfoldWindow, out: string) {
  await window.goTo('Evals');
  await window.button('Fix: write the rule').click();
  await window.confirm('Add to plan');
  await expect(window.steps).toHaveCount(4);
  await window.run();
  await window.expectVerdict('Holds');

  await window.exportAs('Skills', out);
  const skill = /\S*returns\/SKILL\.md/.exec(await window.region('Export result').innerText())![0];
  expect(readFileSync(join(out, skill), 'utf8')).toContain('name: returns');
  expect(readFileSync(join(out, '.mcp.json'), 'utf8')).toContain('shop');
}

test('a merge holds, a fold is worse, the trace shows why, and the rule mends it, on the demo model', async ({
  open,
  scratch,
}) => {
  const window = await open(['--sample']);
  await mergeThenFold(window);
  await expect(window.node('Skill returns')).toContainText('Scripted demo model');
  await expect(window.node('Skill returns')).toContainText(/p50 [\d.]+ m?s ↓/);
  await findTheCause(window);

  await window.goTo('Evals');
  await window.button('Accept anyway').click();
  await expect(window.steps.last()).toContainText('Accepted anyway');
  await window.choose('Actions for Fold returns', 'Stop accepting');
  await window.button('Revert').click();
  await expect(window.steps).toHaveCount(2);
  await window.button('Undo').click();
  await window.expectVerdict('Worse');
  await mendAndExport(window, join(scratch, 'out'));
});

test('the same story plays against a Messages server', async ({ open, serve, sampleCopy, scratch }) => {
  const { server, env } = await serve();
  const window = await open([sampleCopy], env);
  await mergeThenFold(window);
  await expect(window.page.locator('body')).not.toContainText('Scripted demo model');
  await findTheCause(window);
  await mendAndExport(window, join(scratch, 'out'));

  expect(server.requests.length).toBeGreaterThan(100);
  expect(existsSync(join(sampleCopy, '.claude/agents/returns.md'))).toBe(true);
  expect(await window.page.evaluate('loopfold.call("getSettings", []).then(JSON.stringify)')).not.toContain(KEY);
});

test('the tour tells the story with its own buttons', async ({ open }) => {
  const window = await open();
  await window.page.getByRole('button', { name: 'Try the sample' }).click();
  const tour = window.region('Tour');
  const press = (name: string) => window.button(name, tour).click();

  await press('Merge them for me');
  await press('Check the merge');
  await window.acceptRun();
  await window.expectVerdict('Holds');
  await press('Fold it for me');
  await press('Check the fold');
  await window.acceptRun();
  await window.expectVerdict('Worse');
  await expect(tour).toContainText('delivery-date');
  await press('See why');
  await expect(window.region('Step detail')).toContainText('get_order');
  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(1024, 700));
  await window.goTo('Canvas');
  await expect(window.mainLoop).toContainText('Step in the trace');
  await expect(window.button('Write the rule down', tour)).toBeInViewport({ ratio: 1 });
  await press('Write the rule down');
  await press('Check again');
  await window.acceptRun();
  await window.expectVerdict('Holds');
  await press('Export the skill');
  await expect(window.region('Export result')).toContainText('returns/SKILL.md');
  await press('Finish the tour');
  await expect(tour).toBeHidden();
});
