import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../../engine/testing/folders';
import { agentFile, tasksFile } from '../../engine/testing/harness';
import { openCli } from './testing/cli';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
const AGENTS = Object.fromEntries(NAMES.map((name) => [`.claude/agents/${name}.md`, agentFile(name)]));

it('keeps every change that a command said it had made', async () => {
  const dir = tempFolder(AGENTS);
  const { json } = await openCli();
  const results = await Promise.all(NAMES.map((name) => json('fold', dir, name)));
  const made = NAMES.filter((_, index) => results[index].code === 0).map((name) => `fold-${name}`);
  const { changes } = JSON.parse(readFileSync(join(dir, '.loopfold/plan.json'), 'utf8'));
  expect(changes.map(({ id }) => id).sort()).toEqual(made);
});

it('keeps the tasks that several commands add at once', async () => {
  const rows = (name) => `prompt\n${`Ask ${name}\n`.repeat(100)}`;
  const dir = tempFolder({ ...AGENTS, ...Object.fromEntries(NAMES.map((name) => [`${name}.csv`, rows(name)])) });
  const { json } = await openCli();
  const results = await Promise.all(NAMES.map((name) => json('tasks', dir, '--add', join(dir, `${name}.csv`))));
  expect((await json('tasks', dir)).tasks).toHaveLength(100 * results.filter(({ code }) => code === 0).length);
});

it('waits for a live process, and passes over a dead one', async () => {
  const { json } = await openCli();
  const foldBeside = (pid) => json('fold', tempFolder({ ...AGENTS, [`.loopfold/${pid}.lock`]: '' }), 'a');
  expect(await foldBeside(process.pid)).toMatchObject({ code: 2, error: { code: 'apply-in-progress' } });
  expect(await foldBeside(999_999_999)).toMatchObject({ code: 0 });
});

it('lists the tasks beside a damaged store', async () => {
  const dir = tempFolder({
    ...AGENTS,
    '.loopfold/tasks.yaml': tasksFile({ id: 'hi', turns: 'Hi' }),
    '.loopfold/runs.db': 'not a database at all, but long enough to be read',
  });
  expect(await (await openCli()).json('tasks', dir)).toMatchObject({ code: 0, tasks: [{ id: 'hi' }] });
});
