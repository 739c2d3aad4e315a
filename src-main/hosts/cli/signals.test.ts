import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { tempFolder } from '../../engine/testing/folders';
import { agentFile, tasksFile } from '../../engine/testing/harness';
import { openCli } from './testing/cli';

const PROJECT = { '.claude/agents/helper.md': agentFile('helper') };

it.skipIf(process.platform === 'win32')('ends a busy command on SIGTERM, before it has written anything', async () => {
  const dir = tempFolder({ ...PROJECT, 'rows.csv': `prompt\n${'Hi\n'.repeat(200_000)}` });
  const { child, ended } = (await openCli()).start('tasks', dir, '--add', join(dir, 'rows.csv'));
  await sleep(2500);
  child.kill('SIGTERM');
  await ended;
  expect([child.signalCode, existsSync(join(dir, '.loopfold/tasks.yaml'))]).toEqual(['SIGTERM', false]);
});

it.skipIf(process.platform === 'win32')('cancels an eval on SIGTERM, and keeps what finished', async () => {
  const dir = tempFolder({ ...PROJECT, '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Hi' }) });
  const reply = (_, timesSeen) => (timesSeen < 2 ? 'Hello' : (child.kill('SIGTERM'), new Promise(() => {})));
  const { start } = await openCli({ reply });
  const { child, ended } = start('eval', dir, '--yes', '--json', '--concurrency', '1');
  const { code, stdout } = await ended;
  expect([code, JSON.parse(stdout)]).toMatchObject([3, { stopped: 'cancelled', runs: 2 }]);
});
