import { join } from 'node:path';
import { expect } from '@playwright/test';
import { canListenElsewhere, ELSEWHERE, startForwardProxy } from '../src-main/engine/testing/forward-proxy';
import { expectAccessible } from './axe';
import { test } from './fixtures';
import { agentFile, writeFiles } from './launch';

const FILES = {
  ...agentFile('billing'),
  '.loopfold/tasks.yaml':
    'version: 1\ntasks:\n  - { id: greet, turns: Hi, repeats: 1, checks: { answer_contains: hello } }\n',
  'loopfold.yaml': 'version: 1\ncommand: [node, app.mjs]\n',
  'app.mjs': `
import { createInterface } from 'node:readline';
const { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key, ANTHROPIC_MODEL: model } = process.env;
for await (const line of createInterface({ input: process.stdin })) {
  const { text } = JSON.parse(line);
  if (!text) continue;
  const body = JSON.stringify({ model, max_tokens: 99, system: 'You handle billing requests.', messages: [{ role: 'user', content: text }] });
  const { content } = await (await fetch(url + '/v1/messages', { method: 'POST', headers: { 'x-api-key': key }, body })).json();
  console.log(JSON.stringify({ type: 'reply', text: content[0].text }));
}`,
};
const reply = () => 'Hello';

test('a runner is chosen before a run, and names the figures', async ({ open, serve, scratch }, testInfo) => {
  const { env } = await serve({ reply });
  const window = await open([writeFiles(join(scratch, 'bot'), FILES)], env);
  const { page, dialog } = window;
  const runOn = async (runner: string) => {
    await window
      .button(/^Run evals/)
      .first()
      .click();
    await dialog.getByLabel('Runner').selectOption(runner);
  };

  await runOn('command');
  await expect(dialog).toContainText('node app.mjs');
  await expect(window.button('Trust and continue', dialog)).toBeDisabled();
  await expectAccessible(page);
  await page.screenshot({ path: testInfo.outputPath('trust.png') });
  await dialog.getByLabel('This is a test set-up').check();
  await window.button('Trust and continue', dialog).click();
  await expect(dialog).toContainText('command runner');
  await expectAccessible(page);
  await page.screenshot({ path: testInfo.outputPath('cost.png') });
  await window.confirm('Start runs');
  await expect(window.node('Subagent billing')).toContainText('100%');
  await window.goTo('Traces');
  await expect(page.getByRole('main')).toContainText('Hello');
  await page.screenshot({ path: testInfo.outputPath('trace.png') });

  await window.goTo('Evals');
  await runOn('claude-code');
  await expect(dialog).toContainText('claude-code runner');
  await window.confirm('Start runs');
  await expect(page.getByRole('main')).toContainText('claude-code runner', { timeout: 60_000 });
  await expect(page.getByRole('main')).toContainText('1 of 1 run passed');
});

test('a price is set in Settings, and runs go through a corporate proxy', async ({
  open,
  serve,
  scratch,
}, testInfo) => {
  test.skip(!(await canListenElsewhere()), `Nothing can listen on ${ELSEWHERE} here.`);
  const proxy = await startForwardProxy();
  const { env } = await serve({ reply, host: ELSEWHERE, models: [{ id: 'house-model' }, { id: 'claude-sonnet-5-6' }] });
  const proxied = { http_proxy: proxy.address, no_proxy: 'localhost' };
  const window = await open([writeFiles(join(scratch, 'bot'), FILES)], { ...env, ...proxied });
  const { page, dialog } = window;
  await expect(window.node('Subagent billing')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+,');
  await dialog.getByRole('combobox', { name: 'Model' }).fill('house-model');
  await window.button('Models and prices', dialog).click();
  for (const part of ['Input', 'Output', 'Cache read'])
    await dialog.getByLabel(`house-model: ${part}`).pressSequentially('1.05');
  await expectAccessible(page);
  await page.screenshot({ path: testInfo.outputPath('prices.png') });
  await expect(dialog.getByLabel('house-model: Input')).toHaveValue('1.05');
  await window.confirm('Save');

  await window
    .button(/^Run evals/)
    .first()
    .click();
  await expect(dialog).toContainText(/house-model.*About [<$]/);
  await window.confirm('Start runs');
  await window.goTo('Evals');
  await expect(page.getByRole('main')).toContainText('1 of 1 run passed');
  expect(proxy.tunnels).not.toEqual([]);
  proxy.close();
});
