import { expect, it } from 'vitest';
import { tempFolder } from '../../engine/testing/folders';
import { agentFile, tasksFile } from '../../engine/testing/harness';
import { openCli } from './testing/cli';

const projectWith = (...tasks) =>
  tempFolder({ '.claude/agents/helper.md': agentFile('helper'), '.loopfold/tasks.yaml': tasksFile(...tasks) });

it('exits with 3 when errors leave a task without a scored run', async () => {
  const { run } = await openCli({ reply: () => 'Hello' });
  const dir = projectWith({ id: 'plain', turns: 'Hi' }, { id: 'judged', turns: 'Hey', checks: { judge: 'Is polite' } });
  const { code, stderr } = await run('eval', dir, '--yes', '--repeats', '1');
  expect([code, stderr]).toEqual([3, expect.stringContaining('No run of `judged` was scored')]);
});

it('says so when the cap has no room for one call', async () => {
  const { run } = await openCli({ reply: () => 'Hello' });
  const { code, stderr } = await run('eval', projectWith({ id: 'a', turns: 'Hi' }), '--yes', '--max-cost', '0.01');
  expect([code, stderr]).toEqual([3, expect.stringContaining('No call was made')]);
});
