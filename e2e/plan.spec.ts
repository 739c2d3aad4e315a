import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './fixtures';
import { agentFile, writeFiles } from './launch';

test('Esc cancels a drag, and undo and redo take a change back and forth', async ({ open }) => {
  const window = await open(['--sample']);
  const returns = window.node('Subagent returns');
  await window.hold(returns, window.mainLoop.getByText('Fold into a skill'));
  await expect(returns).toContainText('Esc to put it back');
  await expect(window.mainLoop).toContainText('Release to fold returns');
  await expect(window.page.getByText(/The main loop gains \d+ tools/)).toBeVisible();
  await window.page.keyboard.press('Escape');
  await window.page.mouse.up();
  await expect(returns).not.toContainText('Esc to put it back');

  // Outside both zones, a drop on the main loop folds.
  await window.drag(window.node('Subagent account'), window.mainLoop, { x: 200, y: 20 });
  await expect(window.steps).toHaveText([/Baseline/, /Fold account/]);
  await window.button('Before').click();
  await expect(window.node('Subagent account')).toBeVisible();
  await window.button('After').click();
  await expect(window.node('Skill account')).toBeVisible();

  await window.page.keyboard.press('ControlOrMeta+z');
  await expect(window.node('Subagent account')).toBeVisible();
  await window.page.keyboard.press('ControlOrMeta+Shift+z');
  await expect(window.node('Skill account')).toBeVisible();
  await window.button('Undo').click();
  await expect(window.steps).toHaveCount(1);
});

test('the plan survives a restart, can be reordered, and keeps a change that no longer fits', async ({
  open,
  sampleCopy,
}) => {
  const first = await open([sampleCopy]);
  await first.fold('returns');
  await first.act('Subagent account', 'Fold into a skill');
  await expect(first.steps).toHaveCount(3);
  await first.app.close();

  const window = await open();
  await window.region('Recent folders').getByRole('button', { name: 'support-desk' }).click();
  await expect(window.steps).toHaveText([/Baseline/, /Fold returns/, /Fold account/]);
  await window.choose('Actions for Fold account', 'Move earlier');
  await expect(window.steps).toHaveText([/Baseline/, /Fold account/, /Fold returns/]);

  rmSync(join(sampleCopy, '.claude/agents/returns.md'));
  await expect(window.steps.last()).toContainText('No longer fits');
  await expect(window.inspector.getByRole('alert')).toContainText('returns');
  await window.button('Remove this change').click();
  await expect(window.steps).toHaveText([/Baseline/, /Fold account/]);
});

test('in a large project a subagent is found by name and folded without scrolling back', async ({ open, scratch }) => {
  const dir = join(scratch, 'project');
  for (let index = 0; index < 200; index++) writeFiles(dir, agentFile(`desk-${index}`));
  const window = await open([dir]);
  await window.page.getByLabel('Find a node').fill('desk-150');
  await expect(window.page.getByRole('option', { name: /^desk-150/, selected: true })).toBeVisible();
  await window.page.keyboard.press('Enter');
  await expect(window.mainLoop).toBeHidden();

  await window.hold(window.node('Subagent desk-150'), window.node('Subagent desk-151'));
  await window.region('Canvas').getByText('Fold into a skill').hover();
  await window.page.mouse.up();
  await expect(window.steps).toHaveText([/Baseline/, /Fold desk-150/]);

  await window.choose(/^Project menu/, 'Close project');
  await expect(window.region('Recent folders')).toContainText(dir);
});
