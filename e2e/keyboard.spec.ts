import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator } from '@playwright/test';
import { test } from './fixtures';

const MOST_TABS = 120;

test('the whole job is done by keyboard alone', async ({ open, sampleCopy, scratch }) => {
  const window = await open([sampleCopy]);
  const { page } = window;
  const { keyboard } = page;

  async function tabTo(control: Locator) {
    await expect(control).toBeVisible();
    for (let presses = 0; presses < MOST_TABS; presses++) {
      if (await control.evaluate((element) => element === document.activeElement)) return;
      await keyboard.press('Tab');
    }
    throw new Error(`Tab never reaches ${control.toString()}.`);
  }

  async function press(name: string | RegExp) {
    await tabTo(window.button(name, window.dialog));
    await keyboard.press('Enter');
  }

  async function command(words: string) {
    await keyboard.press('ControlOrMeta+k');
    await expect(page.getByRole('combobox')).toBeFocused();
    await keyboard.type(words);
    await expect(window.dialog.getByRole('option', { selected: true })).toContainText(words);
    await keyboard.press('Enter');
  }

  await expect(window.node('Subagent returns')).toBeVisible();
  await command('Subagent returns');
  await expect(window.button('Fold into a skill', window.inspector)).toBeVisible();
  await keyboard.press('f');
  await expect(window.steps.last()).toContainText('Fold returns');

  await keyboard.press('ControlOrMeta+Enter');
  await press('Trust and continue');
  await press('Start check');
  await window.expectVerdict('Worse');

  await keyboard.type('gt');
  await expect(window.region('Step detail')).toContainText('2027-03-14');
  await keyboard.press('End');
  await keyboard.press('o');
  await expect(window.region('Step detail')).toContainText('18 March');

  await keyboard.type('ge');
  await expect(window.region('Verdict')).toContainText('Worse');
  await keyboard.press('w');
  await expect(window.dialog).toContainText('Write the rule');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(window.dialog).toBeHidden();
  await expect(window.steps).toHaveCount(3);
  await command('Check change');
  await press('Start check');
  await window.expectVerdict('Holds');

  await keyboard.type('gx');
  await tabTo(page.getByLabel('Target folder'));
  await keyboard.type(join(scratch, 'out'));
  await keyboard.press('Enter');
  await expect(window.region('Export result')).toContainText(join(scratch, 'out'));

  await command('Apply to the folder');
  await press(/^Write [1-9]\d* files$/);
  await expect(page.getByText(/^Wrote \d+ files/)).toBeVisible();
  expect(existsSync(join(sampleCopy, '.claude/skills/returns/SKILL.md'))).toBe(true);
});
