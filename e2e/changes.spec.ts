import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './fixtures';
import { agentFile, writeFiles } from './launch';

test('three subagents merge under a chosen name, one becomes a tool, and one is kept', async ({ open }) => {
  const window = await open(['--sample']);
  await window.node('Subagent orders').click();
  await window.node('Subagent shipping').click({ modifiers: ['Shift'] });
  await window.button('Merge 2 subagents…').click();
  await window.dialog.getByRole('checkbox', { name: 'returns' }).check();
  await window.dialog.getByLabel('Name').fill('fulfilment');
  await window.dialog.getByLabel('Model').fill('opus');
  await window.confirm('Add to plan');
  await expect(window.node('Subagent fulfilment')).toContainText('Opus');
  await expect(window.node('Subagent returns')).toBeHidden();

  await window.drag(window.node('Subagent claims'), window.mainLoop.getByText('Call as a tool'));
  await window.dialog.getByLabel('Required inputs').fill('order_id, damage_seen');
  await window.confirm('Add to plan');
  await expect(window.node('Subagent claims')).toContainText('As a tool');
  await expect(window.inspector).toContainText('damage_seen');

  await window.act('Subagent diagnostics', 'Keep…');
  await window.dialog.getByRole('radio', { name: 'Context bloat' }).check();
  await window.dialog.getByLabel('Evidence').fill('Reads 38k tokens of logs.');
  await window.confirm('Add to plan');
  await expect(window.node('Subagent diagnostics')).toContainText('Kept');
  await expect(window.inspector).toContainText('38k tokens');
});

test('a lost line offers its rule and a guard task, and every format exports', async ({ open, scratch }) => {
  const window = await open(['--sample']);
  await window.fold('returns');
  await window.button('Add guard task').first().click();
  await window.dialog.getByLabel('Id').fill('must-ask-shipping');
  await window.dialog.getByLabel('Text of turn 1').fill('When will order 4417 arrive?');
  await window.confirm('Save task');

  await window.button('Write the rule').first().click();
  await window.dialog.getByLabel('Rule').fill('Ask shipping for every delivery date, never get_order.');
  await window.confirm('Add to plan');
  await expect(window.region('Files')).toContainText('Ask shipping for every delivery date');
  await window.run();
  await window.expectVerdict('Holds');
  await window.goTo('Evals');
  await expect(window.page.getByRole('listitem', { name: 'must-ask-shipping' })).toContainText('Guard');

  for (const format of ['Project', 'Plugin', 'Messages API']) {
    await window.exportAs(format, join(scratch, format));
    expect(statSync(join(scratch, format)).isDirectory()).toBe(true);
  }
  const files = [
    ['Patch', 'plan.patch', 'Subject:'],
    ['Results', 'results.jsonl', 'delivery-date'],
    ['Report as a page', 'report.html', '<html'],
    ['Report as Markdown', 'report.md', 'Fold returns'],
    ['Report as JUnit', 'report.xml', '<testsuite'],
  ] as const;
  for (const [format, name, content] of files) {
    await window.exportAs(format, join(scratch, name));
    expect(readFileSync(join(scratch, name), 'utf8')).toContain(content);
  }
});

test('an edit keeps CRLF, Apply writes it, and Undo apply takes it back', async ({ open, scratch }) => {
  const original = '# Desk\r\nBe kind.\r\n';
  const dir = writeFiles(join(scratch, 'project'), { ...agentFile('billing'), 'CLAUDE.md': original });
  const window = await open([dir]);
  await window.fold('billing');
  await window.choose('Add a change', 'Edit a file…');
  await window.button('CLAUDE.md').click();
  await window.dialog.getByLabel('Text of CLAUDE.md').click();
  await window.page.keyboard.press('ControlOrMeta+End');
  await window.page.keyboard.type('Be brief.\n');
  await window.confirm('Add to plan');
  expect(readFileSync(join(dir, 'CLAUDE.md'), 'utf8')).toBe(original);

  await window.goTo('Export');
  await window.button('Review and apply…').click();
  await expect(window.dialog).toContainText(/check/i);
  await window.confirm(/^Write [1-9]/);
  expect(readFileSync(join(dir, 'CLAUDE.md'), 'utf8')).toMatch(/^# Desk\r\nBe kind\.\r\n(.*\r\n)*Be brief\.\r\n$/);
  expect(existsSync(join(dir, '.claude/skills/billing/SKILL.md'))).toBe(true);

  await window.button('Undo apply').click();
  await expect(window.page.getByText(/^Restored \d+ files/)).toBeVisible();
  expect(readFileSync(join(dir, 'CLAUDE.md'), 'utf8')).toBe(original);
  expect(existsSync(join(dir, '.claude/skills/billing'))).toBe(false);
});

test('Polish asks first, and marks the rule that its rewrite drops', async ({ open, serve, scratch }) => {
  const { server, env } = await serve({ reply: () => '1. Find the invoice.\n2. Explain each charge.\n' });
  const body = 'You are a billing expert.\nFind the invoice and explain each charge.\nNever refund more than $200.';
  const window = await open([writeFiles(join(scratch, 'project'), agentFile('billing', body))], env);
  await window.act('Subagent billing', 'Edit its file…');
  await window.button('Polish…').click();
  await expect(window.dialog).toContainText(/Estimated cost<?\$/);
  expect(server.requests).toHaveLength(0);
  await window.button('Ask the model').click();
  await expect(window.dialog).toContainText('Never refund more than $200.Rule dropped');
  await window.confirm('Add to plan');
  await expect(window.region('Files')).toContainText('1. Find the invoice.');
});

test('API calls become MCP tools, grouped as the user says', async ({ open, scratch }) => {
  const body =
    'Look it up:\n```bash\ncurl https://api.example.com/invoices/$ID\ncurl -X POST https://api.example.com/refunds -d \'{"invoice": "$ID"}\'\n```';
  const window = await open([writeFiles(join(scratch, 'project'), agentFile('billing', body))]);
  await window.act('Subagent billing', 'Make MCP tools…');
  await window.dialog.getByLabel('Tool 1').fill('settle_invoice');
  await window.dialog.getByLabel(/^Tool for POST/).selectOption('settle_invoice');
  await window.dialog.getByLabel(/^Tool for GET/).selectOption('settle_invoice');
  await expect(window.alert).toContainText('mixes reads and writes');
  await window.dialog.getByLabel(/^Tool for GET/).selectOption({ index: 1 });
  await window.confirm('Add to plan');
  await expect(window.page.getByRole('group', { name: /^MCP server / })).toBeVisible();
  await window.node('Subagent billing').click();
  await expect(window.inspector).toContainText('settle_invoice');
});

test('a folded router offers the edit that dissolves it', async ({ open, scratch }) => {
  const rules =
    'Classify the intent and route the request.\n- For invoices and charges, delegate to the billing agent.\n- For passwords, delegate to the access agent.';
  const files = {
    ...agentFile('router', rules, 'Routes each request to a specialist.'),
    ...agentFile('billing'),
    ...agentFile('access'),
  };
  const window = await open([writeFiles(join(scratch, 'project'), files)]);
  await window.fold('router');
  await window.button(/^Dissolve/, window.inspector).click();
  await expect(window.steps).toHaveText([/Baseline/, /Fold router/, /Dissolve/]);
});
