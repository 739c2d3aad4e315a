import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { expectAccessible } from './axe';
import { test } from './fixtures';
import { ROOT } from './launch';

function copyInto(scratch: string, source: string) {
  const dir = join(scratch, 'project');
  cpSync(join(ROOT, source), dir, { recursive: true, verbatimSymlinks: true });
  return dir;
}

test('the load report follows an outside edit, and its fixes join the plan', async ({ open, scratch }, testInfo) => {
  const dir = copyInto(scratch, 'fixtures/quirks');
  const { page } = await open([dir]);
  const report = page.getByRole('region', { name: 'Load report' });
  await expect(report).toContainText('not valid YAML');
  writeFileSync(join(dir, '.claude/agents/late.md'), '\n---\nname: late\ndescription: Late.\n---\n');
  await expect(report).toContainText('Blank space comes before the frontmatter');
  await page.screenshot({ path: testInfo.outputPath('report.png') });
  await report.getByRole('button', { name: /errors and warnings/ }).click();
  await expect(page.getByRole('dialog')).toContainText('shelf-planner.md');
  await expectAccessible(page);
  await page.screenshot({ path: testInfo.outputPath('fix.png') });
  await page.getByRole('button', { name: 'Add to plan' }).click();
  await expect(page.getByText(/Fix \d+ findings/).first()).toBeVisible();
});

test('the helper turns a hand-written router into a project', async ({ open, scratch, serve }, testInfo) => {
  const dir = copyInto(scratch, 'fixtures/hand-written-router');
  const billing = {
    description: 'Pays refunds.',
    prompt: 'prompts/billing.txt',
    callers: [{ from: 'main', file: 'app.py', lines: '21-22' }],
  };
  const { env } = await serve({ reply: () => JSON.stringify({ agents: { billing } }) });
  const { page } = await open([dir], env);
  await page.getByRole('button', { name: 'Describe your own program…' }).first().click();
  const delivery = page.getByRole('group', { name: 'delivery' });
  await expect(delivery).toContainText('Say where an order is.');
  await delivery.getByLabel('Tool names').fill('trace_parcel');
  await expect(page.getByRole('dialog')).toContainText('No file defines the tool');
  await expectAccessible(page);
  await page.screenshot({ path: testInfo.outputPath('manifest.png') });

  await page.getByRole('button', { name: 'Draft from the code…' }).click();
  await page.getByRole('button', { name: 'Ask the model' }).click();
  await expect(page.getByRole('group', { name: 'billing' }).getByLabel('When to use it')).toHaveValue('Pays refunds.');
  await page.getByRole('button', { name: 'Save loopfold.yaml' }).click();
  await expect(page.getByText('No subagents here')).toBeHidden();
  await expect(page.getByRole('button', { name: 'Edit the manifest…' })).toBeVisible();
  expect(readFileSync(join(dir, 'loopfold.yaml'), 'utf8')).toContain('if topic == "billing":');
  await page.screenshot({ path: testInfo.outputPath('saved.png') });
});
