import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { jsonl, sessionFiles } from '../src-main/core/traffic/testing/rows';
import { expectAccessible } from './axe';
import { test } from './fixtures';
import { writeFiles } from './launch';

const ROUTES = [['orders', 'shipping'], ['orders', 'shipping'], ['returns'], ['orders'], ['account'], []];

test('transcripts are offered, read on a yes, searched, replayed and pruned', async ({ open, scratch, sampleCopy }) => {
  const folder = join(scratch, 'claude/projects', sampleCopy.replace(/[^a-zA-Z0-9]/g, '-'));
  for (let day = 0; day < 240; day++) {
    const question = day === 2 ? 'I am ana@shop.test, and my kettle leaks.' : undefined;
    const start = new Date(Date.UTC(2025, 0, 1 + day)).toISOString();
    writeFiles(folder, sessionFiles(`A${1000 + day}`, ROUTES[day % ROUTES.length], { start, question }));
  }
  const window = await open([sampleCopy], { CLAUDE_CONFIG_DIR: join(scratch, 'claude') });
  const { page } = window;
  await window.goTo('Traffic');
  await expect(window.region('Transcripts found')).toContainText('520 transcripts');
  expect(existsSync(join(sampleCopy, '.loopfold/runs.db'))).toBe(false);
  await expectAccessible(page);

  await window.button('Read transcripts').click();
  await expect(page.getByText('Added 240 conversations.')).toBeVisible({ timeout: 60_000 });
  await expect(window.region('Totals')).toContainText('280');
  await expect(window.region('Transcripts found')).toBeHidden();
  await expectAccessible(page);
  rmSync(folder, { recursive: true });

  const list = page.getByRole('listbox', { name: 'Conversations' });
  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1024, 700));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1024);
  await list.press('End');
  await expect(list.getByRole('option', { selected: true })).toContainText('A1000');
  expect(await list.getByRole('option').count()).toBeLessThan(60);
  await window.button(/^orders → shipping/).click();
  await expect(window.region('Conversation list')).toContainText('80 conversations');
  await page.keyboard.press('/');
  await page.keyboard.type('KETTLE');
  await window.button('Clear the filters').click();
  await page.getByRole('searchbox').fill('KETTLE');
  await expect(list.getByRole('option')).toHaveCount(1);
  await list.press('Enter');
  await expect(page.getByText('get_order').first()).toBeVisible();
  await expectAccessible(page);

  await page.keyboard.press('r');
  await expect(window.dialog.getByRole('textbox')).toHaveValue('I am person1@example.com, and my kettle leaks.');
  await expectAccessible(page);
  await window.confirm('Save private task');
  expect(readFileSync(join(sampleCopy, '.loopfold/private-tasks.yaml'), 'utf8')).not.toContain('ana@');

  await page.keyboard.press('Escape');
  await window.button('Cover my traffic…').click();
  await expect(window.dialog).toContainText('takes 2 conversations');
  await window.confirm('Save 2 private tasks');

  await window.button('Prune…').click();
  await expect(window.dialog).toContainText('240 of 240');
  await expectAccessible(page);
  await window.confirm('Delete');
  await expect(page.getByText('No traffic yet')).toBeVisible();
});

test('a picked file is imported with its bad rows reported, and another kind of file is explained', async ({
  open,
  scratch,
  sampleCopy,
}) => {
  const rows = jsonl([{ trace_id: 'r1', ts: '2026-01-02T10:00:00Z', agent: 'orders' }]);
  writeFiles(scratch, { 'traces.jsonl': `${rows}{"trace_id":"r2","ts`, 'notes.txt': 'Hello' });
  const window = await open([sampleCopy]);
  const pick = async (name) => {
    await window.answerPicker(join(scratch, name));
    await window.button('Import a file…').click();
  };
  await window.goTo('Traffic');
  await pick('notes.txt');
  await expect(window.alert).toContainText('No traffic was found');
  await pick('traces.jsonl');
  await window.page.getByText('Skipped rows: 1.').click();
  await expect(window.page.getByText('a half-written last line')).toBeVisible();
  await expect(window.region('Totals')).toContainText('unknown');
});
