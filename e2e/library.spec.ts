import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { lines, PROCEDURE, skill } from '../src-main/core/library/testing/texts';
import { expectAccessible } from './axe';
import { test } from './fixtures';

const FILES = {
  ...skill('returns', 'Takes back goods.', PROCEDURE),
  ...skill('send-back', 'Prints labels.', `${PROCEDURE}\n\nNever refund a gift card.`),
  ...skill(
    'manual',
    'Explains the devices.',
    `## Error codes\n\n${lines(600, (index) => `E${index} means fault ${index}.`)}`,
  ),
  'CLAUDE.md': 'Always quote a price.\n\nNever quote a price.\n',
};

function projectIn(scratch: string) {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(scratch, 'desk', path)), { recursive: true });
    writeFileSync(join(scratch, 'desk', path), text);
  }
  return join(scratch, 'desk');
}

test('a finding’s action is previewed, worded by the model and added to the plan', async ({ open, scratch, serve }) => {
  const { env, server } = await serve({ reply: () => '{"description": "Handles returns and their labels."}' });
  const window = await open([projectIn(scratch)], env);
  const { page, dialog } = window;
  await window.goTo('Library');
  const findings = page.getByRole('list', { name: 'Findings' }).getByRole('heading');
  await expect(findings).toHaveText([
    'Bloated skill',
    'Conflicting rules',
    'Duplicate skills',
    'Skills with no owner',
    'Untested skills',
  ]);
  await expectAccessible(page);

  await window.button('Merge skills…').click();
  await expect(dialog).toContainText('Never refund a gift card.');
  await window.button('Propose the text…').click();
  await expect(dialog).toContainText('with a cap of $5.00');
  expect(server.requests).toEqual([]);
  await window.button('Ask the model').click();
  await expect(dialog).toContainText('description: Handles returns and their labels.');
  await expectAccessible(page);
  await window.confirm('Add to plan');
  await expect(window.steps.last()).toContainText('Merge send-back into returns');
  await expect(findings).toHaveCount(4);

  await window.button('Assign an owner…').click();
  await dialog.getByLabel('Owner').fill('nobody');
  await expect(window.alert).toContainText('does not accept');
  await dialog.getByLabel('Owner').fill('@acme/desk');
  await window.confirm('Add to plan');

  await window.button('Skills 2').click();
  await expect(page.getByRole('row', { name: /returns/ })).toContainText(/desk.*unknown.*unknown.*unknown/);
  await expectAccessible(page);
  await page.keyboard.press('/');
  await page.keyboard.type('devices');
  await window.choose(/^manual/, 'Split into references…');
  await expect(dialog).toContainText('references/error-codes.md');
});

test('tools are unknown until their servers are trusted and listed', async ({ open, sampleCopy }) => {
  const window = await open([sampleCopy]);
  await window.goTo('Library');
  await expect(window.page.getByText('The library is healthy')).toBeVisible();
  await expect(window.region('MCP tools of the main loop')).toContainText('unknown');
  await window.button('List the servers’ tools').click();
  await window.confirm('Trust and continue');
  await expect(window.region('MCP tools of the main loop')).toContainText(/Tokens of definitions: \d/);
  await window.page.keyboard.press('3');
  await expect(window.page.getByRole('row', { name: /^get_order/ })).toContainText(/shop\d+unknown/);
});
