import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './fixtures';
import { agentFile, writeFiles } from './launch';

const ONE_TASK = {
  '.loopfold/tasks.yaml':
    'version: 1\ntasks:\n  - id: greet\n    turns: Hello\n    checks: { answer_contains: Hello }\n',
};

test('a missing folder and a folder with no agents each give the cause and the next step', async ({
  open,
  scratch,
}) => {
  const window = await open([join(scratch, 'nowhere')]);
  await expect(window.alert).toContainText('nowhere');
  await expect(window.alert).toContainText(/Check the path/);

  await window.answerPicker(writeFiles(join(scratch, 'empty'), { 'README.md': 'Nothing here.' }));
  await window.page.getByRole('button', { name: 'Open a folder' }).click();
  await expect(window.region('Load report')).toContainText(/no subagents.*\.claude\/agents/is);
});

test('a broken task names its file and line, and Run says to set a key', async ({ open, scratch }) => {
  const tasks = 'version: 1\ntasks:\n  - id: greet\n    turns: Hello\n    cheks: {}\n';
  const window = await open([
    writeFiles(join(scratch, 'project'), { ...agentFile('billing'), '.loopfold/tasks.yaml': tasks }),
  ]);
  await expect(window.region('Load report').getByRole('alert')).toContainText(/cheks.*tasks\.yaml:\d.*Use id, turns/s);
  await window.button('Run evals').click();
  await expect(window.dialog).toContainText('ANTHROPIC_API_KEY');
});

test('a wrong key stops the run with the reason, and the right one typed in Settings works', async ({
  open,
  serve,
  scratch,
}) => {
  const { server } = await serve({ key: 'sk-ant-right', reply: () => 'Hello' });
  const window = await open([writeFiles(join(scratch, 'project'), { ...agentFile('billing'), ...ONE_TASK })]);
  const setKey = async (key: string) => {
    await window.button('Settings').click();
    await window.dialog.getByLabel('API key').fill(key);
    await window.dialog.getByLabel('Endpoint').fill(server.url);
    await window.confirm('Save');
  };

  await setKey('sk-ant-wrong');
  await window.run();
  await expect(window.alert).toContainText(/key.*(Settings|ANTHROPIC_API_KEY)/s);

  await setKey('sk-ant-right');
  await window.run();
  await expect(window.mainLoop).toContainText('Pass 100%');
  await expect(window.node('Subagent billing')).toContainText('No run reached it');

  writeFiles(join(scratch, 'project'), { 'CLAUDE.md': 'Be brief.\n' });
  await expect(window.mainLoop).toContainText('Stale');
});

test('a server that will not start is named, with what it printed', async ({ open, serve, scratch }) => {
  const { env } = await serve({ reply: () => 'Hello' });
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers: { ledger: { command: 'node', args: ['ledger.cjs'] } } }),
    'ledger.cjs': 'console.error("The ledger file is missing"); process.exit(1);',
  };
  const window = await open(
    [writeFiles(join(scratch, 'project'), { ...agentFile('billing'), ...ONE_TASK, ...files })],
    env,
  );
  await window.run();
  await expect(window.alert).toContainText(/ledger.*The ledger file is missing.*\.mcp\.json.+/s);
});

test('a long run shows its progress, and Cancel keeps what finished', async ({ open, serve, sampleCopy }) => {
  const { env } = await serve({ delayMs: 400 });
  const window = await open([sampleCopy], env);
  await window.goTo('Evals');
  await window.run();
  await expect(window.region('Progress')).toContainText(/Running: [1-9]\d* of \d+ runs.*Spent: \$/);
  await window.button('Cancel run').click();
  await expect(window.page.getByText('Cancelled. The runs that finished are kept.')).toBeVisible();
  await expect(window.button(/after: (pass|fail)/).first()).toBeVisible();
});

test('markup in a project stays text', async ({ open, scratch }) => {
  const markup = '<b id="injected">bold</b>';
  const window = await open([writeFiles(join(scratch, 'project'), agentFile('billing', markup, markup))]);
  await window.node('Subagent billing').click();
  await expect(window.inspector).toContainText(markup);
  await expect(window.page.locator('#injected')).toHaveCount(0);
});

test('a model with no price runs only under a token cap', async ({ open, serve, scratch }) => {
  const { server, env } = await serve({ reply: () => 'Hello' });
  const window = await open([writeFiles(join(scratch, 'project'), { ...agentFile('billing'), ...ONE_TASK })], env);
  await window.button('Settings').click();
  await window.dialog.getByLabel('Model').fill('local-7b');
  await window.confirm('Save');
  await window.run();
  await expect(window.dialog).toContainText('Unknown: this model has no price');
  expect(server.requests).toHaveLength(0);
  await window.dialog.getByLabel('Token cap').fill('500000');
  await window.confirm('Start runs');
  await expect(window.mainLoop).toContainText(/Pass 100%.*Cost unknown.*local-7b/);
});
