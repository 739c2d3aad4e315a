import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { expectAccessible } from './axe';
import { test } from './fixtures';

test('the scripted model answers on the sample, and the conversation becomes a task', async ({ open, sampleCopy }) => {
  const window = await open([sampleCopy]);
  const { page } = window;
  await window.goTo('Playground');
  await expectAccessible(page);
  await page.getByLabel('Message').fill('Please cancel order 4431. I bought the wrong thing.');
  await page.keyboard.press('Enter');
  await window.confirm('Trust and continue');
  const log = page.getByRole('log');
  await expect(log).toContainText(/Recorded, not sent.*Scripted demo model.*179/s);
  await expect(page.locator('[data-state="used"]', { hasText: 'orders' })).toBeVisible();
  await expectAccessible(page);

  await window.button(/^cancel_order/, log).click();
  await expect(page.getByText('Order 4431 is cancelled').first()).toBeVisible();
  await window.button('Save as a task…').click();
  await window.confirm('Save task');
  await window.goTo('Tasks');
  await expect(page.getByText('please-cancel-order-4431', { exact: true })).toBeVisible();
});

test('a paid conversation asks first, takes answers and approvals, and can be cancelled', async ({
  open,
  scratch,
  serve,
}) => {
  const use = (name: string, input: object) => [{ type: 'tool_use' as const, id: `toolu_${name}`, name, input }];
  const options = [
    { label: 'Red', description: 'Warm' },
    { label: 'Blue', description: 'Cool' },
  ];
  const replies = [
    use('AskUserQuestion', {
      questions: [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }],
    }),
    use('Write', { file_path: 'colour.txt', content: 'Blue' }),
    '**Done.** <img src=x onerror=alert(1)> ![pixel](pixel.png)',
  ];
  const { env, server } = await serve({ reply: () => replies.shift()!, intercept: () => replies.length === 0 });
  const dir = join(scratch, 'paint');
  mkdirSync(join(dir, '.claude'), { recursive: true });
  writeFileSync(join(dir, 'CLAUDE.md'), 'Help.');
  writeFileSync(join(dir, '.claude/settings.json'), '{"permissions":{"ask":["Write"]}}');
  const window = await open([dir], env);
  const { page } = window;
  await window.goTo('Playground');
  await page.getByLabel('Message').fill('Paint it');
  await page.keyboard.press('Enter');
  await expect(window.dialog).toContainText(/About \$[\d.]+ a message/);
  expect(server.requests).toEqual([]);
  await window.confirm('Start talking');

  await page.getByRole('radio', { name: /Blue/ }).check();
  await expectAccessible(page);
  await window.button('Send').click();
  await expect(window.region('Approval')).toContainText('colour.txt');
  await window.button('Allow').click();
  const log = page.getByRole('log');
  await expect(log.locator('strong')).toHaveText('Done.');
  await expect(log.locator('img')).toHaveCount(0);

  await page.getByLabel('Message').fill('Again');
  await page.keyboard.press('Enter');
  await expect(page.locator('[data-state="active"]')).toBeVisible();
  await window.button('Cancel').click();
  await expect(page.getByText('Cancelled. The trace so far is kept.')).toBeVisible();
  await window.button('Start another').click();
  await expect(page.getByText('Try this variant yourself')).toBeVisible();
});
