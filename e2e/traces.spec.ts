import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { Transcript, use } from '../src-main/core/traffic/testing/rows';
import { expectAccessible } from './axe';
import { foldAndCheck, loopfold } from './command-line';
import { test } from './fixtures';
import { agentFile, writeFiles } from './launch';

test('a failure opens at its divergence, and each step shows its handoff, context and usage', async ({
  open,
  scratch,
  sampleCopy,
}) => {
  await foldAndCheck(scratch, sampleCopy);
  const window = await open([sampleCopy]);
  const { page } = window;
  const press = (key: string) => page.keyboard.press(key);
  const [detail, whole, steps] = ['Step detail', 'Run detail', 'Steps of the runs'].map((name) => window.region(name));
  await window.goTo('Traces');
  await expect(steps).toContainText(/Before: delegates to shipping.*After: calls get_order/s);
  await expect(detail).toContainText('2027-03-14');
  await expectAccessible(page);

  await press('o');
  await press('d');
  await expect(detail).toContainText(
    /What it was told.*4417.*What it read.*get_shipment.*What it passed back.*18 March/s,
  );
  await window.button('Canvas', whole).click();
  await expect(whole.locator('[aria-current="true"]')).toHaveText(['Main loop', 'shipping']);
  await expectAccessible(page);

  const nested = steps.getByRole('option', { name: /^\d+ get_shipment/ });
  await steps.getByRole('listbox').focus();
  await press('Enter');
  await expect(nested).toBeHidden();
  await page.getByRole('searchbox').fill('get_shipment');
  await press('Enter');
  await expect(nested).toHaveAttribute('aria-selected', 'true');
  await expect(whole.locator('[aria-current="true"]')).toHaveText(['shipping', 'shop']);

  await press('Escape');
  await press('3');
  await detail.getByRole('button', { name: /^System prompt/ }).click();
  const prompt = readFileSync(join(sampleCopy, '.claude/agents/shipping.md'), 'utf8').trim().split('\n').at(-1)!;
  await expect(detail).toContainText(prompt);
  await window.button('Context size', whole).click();
  await expectAccessible(page);
  await whole.getByRole('button', { name: /B2$/ }).click();
  await press('4');
  await expect(detail).toContainText(/Step 2.*Tokens.* in, .* out.*Cost\$/s);

  await nested.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Guard task: must use get_shipment' }).click();
  await expect(window.dialog.getByLabel('Text of turn 1')).toHaveValue(/4417/);
  await window.confirm('Save task');
  expect(readFileSync(join(sampleCopy, '.loopfold/tasks.yaml'), 'utf8')).toContain('id: must-get_shipment');
});

test('one search covers runs and traffic, and any two traces open side by side', async ({
  open,
  scratch,
  sampleCopy,
}) => {
  const session = new Transcript('s1')
    .user('My kettle from order 9902 is late')
    .reply('m1', use('t1', 'mcp__shop__get_order'));
  writeFiles(scratch, {
    's1.jsonl': session.result('t1', 'No such order', undefined, true).reply('m2', 'Sorry.').text,
  });
  await foldAndCheck(scratch, sampleCopy);
  await loopfold(scratch, 'import', sampleCopy, join(scratch, 's1.jsonl'));
  const window = await open([sampleCopy]);
  const { page } = window;
  const rows = page.getByRole('row').filter({ has: page.getByRole('gridcell') });
  await window.goTo('Traces');
  await window.button('All traces').click();
  await page.getByLabel('Task', { exact: true }).selectOption('delivery-date');
  await page.getByLabel('Outcome').selectOption('fail');
  await expect(rows.first()).toContainText(/Fail.*delivery-date.*Fold returns/);
  await expect(rows.filter({ hasText: 'Pass' })).toHaveCount(0);
  await expectAccessible(page);
  await window.button('Pin to compare').click();

  await window.button('Clear').click();
  await page.getByRole('searchbox').fill('no trace says this');
  await expect(page.getByText('No trace matches')).toBeVisible();
  await page.getByRole('searchbox').fill('kettle');
  await expect(rows).toHaveText([/Traffic.*My kettle.*1 error/]);
  await rows.click();
  await expect(window.region('Steps of the runs')).toContainText('After: gets an error from get_order');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('searchbox')).toHaveValue('kettle');
});

test('a guard task from traffic stays out of git until it is shared', async ({ open, scratch }) => {
  const dir = writeFiles(join(scratch, 'project'), agentFile('billing'));
  const session = new Transcript('s1').user('Refund my kettle').reply('m1', use('t1', 'mcp__shop__refund'));
  writeFiles(scratch, { 's1.jsonl': session.result('t1', 'Refunded').reply('m2', 'Done.').text });
  await loopfold(scratch, 'import', dir, join(scratch, 's1.jsonl'));
  const saved = (name: string) => readFileSync(join(dir, '.loopfold', name), 'utf8');
  const window = await open([dir]);
  await window.goTo('Traces');
  await window.button('All traces').click();
  await window.page.getByRole('row', { name: /kettle/ }).click();
  await window.page.getByRole('option', { name: /^3 refund/ }).click();
  await window.choose('Add guard task', 'Guard task: must never use refund');
  await expect(window.dialog).toContainText('stays out of git');
  await window.confirm('Save task');
  expect(saved('private-tasks.yaml')).toMatch(/kettle.*forbidden_tools/s);

  await window.goTo('Tasks');
  await expect(window.region('Task list')).toContainText('Private');
  await window.button('Share…').click();
  await expect(window.dialog).toContainText('Refunded');
  await expectAccessible(window.page);
  await window.confirm('Share task');
  await expect(window.region('Task list')).not.toContainText('Private');
  expect([saved('tasks.yaml'), saved('private-tasks.yaml')].map((text) => text.includes('kettle'))).toEqual([
    true,
    false,
  ]);
});
