import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { expectAccessible } from './axe';
import { test } from './fixtures';

test('a suggestion goes into the plan, and a health finding leads to its subagent', async ({ open, sampleCopy }) => {
  const window = await open([sampleCopy]);
  await window.goTo('Suggestions');
  const queue = window.page.getByRole('list', { name: 'What to do next' }).getByRole('listitem');
  await expect(queue.first()).toContainText('Merge orders and shipping');
  await expect(queue.first()).toContainText('Hint');
  await expectAccessible(window.page);

  await window.region('Health').getByText('Where').first().click();
  await window.button(/^orders overlaps shipping/).click();
  await expect(window.inspector.getByRole('heading', { name: 'orders', exact: true })).toBeVisible();

  await window.goTo('Suggestions');
  await window.button('Add to the plan', queue.filter({ hasText: 'Fold account' })).click();
  await expect(window.steps.last()).toContainText('Fold account');
});

test('Autopilot can be stopped, and then takes the sample to a single loop', async ({ open, sampleCopy }) => {
  test.slow();
  const window = await open([sampleCopy]);
  await window.goTo('Suggestions');
  await window.button('Autopilot…').click();
  await window.button('Trust and continue').click();
  await window.confirm('Start Autopilot');
  const log = window.region('Autopilot');
  await expect(log).toContainText('It reads about', { timeout: 120_000 });
  await window.button('Stop Autopilot').click();
  await expect(log).toContainText('Stopped.');

  await window.button('Autopilot…').click();
  await window.confirm('Start Autopilot');
  await expect(log).toContainText(/Holds\s*The whole plan against the baseline/, { timeout: 300_000 });
  await expect(window.steps.last()).toContainText('1 subagent');
  await window.button('Subagents').click();
  await expect(window.page.getByRole('rowheader')).toHaveText(['diagnostics']);
  await expectAccessible(window.page);
  expect(existsSync(join(sampleCopy, '.claude/agents/returns.md'))).toBe(true);
});
