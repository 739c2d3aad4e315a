import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './fixtures';
import { agentFile, writeFiles } from './launch';

test('a task is started from a coverage gap, edited and deleted', async ({ open, scratch }) => {
  const dir = writeFiles(join(scratch, 'project'), agentFile('billing'));
  const window = await open([dir]);
  const saved = () => readFileSync(join(dir, '.loopfold/tasks.yaml'), 'utf8');
  await window.goTo('Tasks');
  await window
    .button('Start task', window.region('Coverage').getByRole('listitem').filter({ hasText: 'billing' }))
    .click();
  await window.dialog.getByLabel('Id').fill('refund');
  await window.dialog.getByLabel('Text of turn 1').fill('Refund invoice 12.');
  await window.button('Add check').click();
  await window.dialog
    .getByLabel(/^Kind of check/)
    .last()
    .selectOption('Takes action');
  await window.dialog
    .getByLabel(/^Value of check/)
    .last()
    .fill('refund_invoice');
  await window.dialog.getByLabel(/^Arguments of check/).fill('{"id": 12');
  await window.button('Save task').click();
  await expect(window.alert).toContainText('the arguments of refund_invoice');
  await window.dialog.getByLabel(/^Arguments of check/).fill('{"id": 12}');
  await window.button('Add fixture').click();
  await window.dialog.getByLabel('Tool of fixture 1').fill('refund_invoice');
  await window.dialog.getByLabel('Result of fixture 1').fill('Refunded in full');
  await window.confirm('Save task');
  expect(saved()).toMatch(/Refunded in full.*id: 12|id: 12.*Refunded in full/s);

  const entry = window.region('Task list').getByRole('listitem').getByRole('button');
  await entry.click();
  await window.dialog.getByRole('checkbox', { name: 'Never to be broken' }).check();
  await window.confirm('Save task');
  await expect(entry).toContainText('Never break');
  await entry.click();
  await window.button('Delete').click();
  await window.confirm('Delete it for good');
  await expect(entry).toHaveCount(0);
  expect(saved()).not.toContain('refund');
});

test('a long list of gaps starts with what was just changed', async ({ open, scratch }) => {
  const desks = Array.from({ length: 70 }, (_, index) => agentFile(`desk${index}`));
  const window = await open([writeFiles(join(scratch, 'project'), Object.assign({}, ...desks))]);
  await window.act('Subagent desk1', 'Fold into a skill');
  await expect(window.steps).toHaveCount(2);
  await window.goTo('Tasks');
  const gaps = window.region('Coverage').getByRole('listitem');
  await expect(gaps.filter({ hasText: 'No task reaches' }).first()).toContainText('the skill desk1');
  await expect(gaps).toHaveCount(60);
  await window.button(/^Show more/).click();
  await expect(gaps.filter({ hasText: 'No task reaches' })).toHaveCount(70);
});

test('a project with no evals reaches ten reviewed tasks from its examples, and imports more', async ({
  open,
  scratch,
}) => {
  const names = ['billing', 'access', 'stock', 'travel', 'payroll', 'legal'];
  const example = (request: string) => `<example>user: "${request}"\nassistant: "I will ask the specialist."</example>`;
  const agents = names.map((name) =>
    agentFile(
      name,
      undefined,
      `Handles ${name}. ${example(`Who approves ${name} changes?`)} ${example(`Show me last week in ${name}.`)}`,
    ),
  );
  const window = await open([writeFiles(join(scratch, 'project'), Object.assign({}, ...agents))]);
  const entries = window.region('Task list').getByRole('listitem');

  await window.goTo('Tasks');
  await window.button('Draft from examples').click();
  await window.dialog
    .getByLabel(/^Turn 1 of/)
    .first()
    .fill('Who signs this off?');
  await window.dialog.getByRole('checkbox').nth(10).uncheck();
  await window.dialog.getByRole('checkbox').nth(11).uncheck();
  await window.confirm('Save 10 tasks');
  await expect(entries).toHaveCount(10);
  await expect(entries.first()).toContainText('Who signs this off?');

  await window.answerPicker(
    join(
      writeFiles(scratch, { 'more.csv': 'id,prompt,answer_contains\r\nhours,"When, exactly, do you open?",9:00\r\n' }),
      'more.csv',
    ),
  );
  await window.button('Import…').click();
  await window.confirm('Save 1 task');
  await expect(entries.last()).toContainText('When, exactly, do you open?');
});
