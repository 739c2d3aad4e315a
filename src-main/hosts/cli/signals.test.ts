import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../../engine/testing/folders';
import { agentFile, tasksFile } from '../../engine/testing/harness';
import { openCli } from './testing/cli';

const PROJECT = { '.claude/agents/helper.md': agentFile('helper') };

/** Makes a command busy for ever at the point where it would print its result. */
const SPIN = `process.stdout.write = () => { require('node:fs').writeSync(1, 'busy'); for (;;); };`;

it.skipIf(process.platform === 'win32')('ends a busy command on SIGTERM', async () => {
  const { start, env } = await openCli();
  env.NODE_OPTIONS = `--require ${JSON.stringify(join(tempFolder({ 'spin.cjs': SPIN }), 'spin.cjs'))}`;
  const { child, ended } = start('inspect', tempFolder(PROJECT));
  child.stdout.once('readable', () => child.kill('SIGTERM'));
  await ended;
  expect(child.signalCode).toBe('SIGTERM');
});

it.skipIf(process.platform === 'win32')('cancels an eval on SIGTERM, and keeps what finished', async () => {
  const dir = tempFolder({ ...PROJECT, '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Hi' }) });
  const reply = (_, timesSeen) => (timesSeen < 2 ? 'Hello' : (child.kill('SIGTERM'), new Promise(() => {})));
  const { start } = await openCli({ reply });
  const { child, ended } = start('eval', dir, '--yes', '--json', '--concurrency', '1');
  const { code, stdout } = await ended;
  expect([code, JSON.parse(stdout)]).toMatchObject([3, { stopped: 'cancelled', runs: 2 }]);
});
