import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { taskSchema } from '../../core/evals/task';
import { tempFolder, writeFiles } from '../testing/folders';
import { openEngine, tasksFile } from '../testing/harness';
import { findWeakened } from './weakened-tasks';

const checks = { answer_contains: ['hello', 'there'], tools_in_order: ['a', 'b'], only_expected_writes: true };
const strict = { id: 'greet', turns: 'Greet', never_break: true, checks };

it.each([
  [{ id: 'renamed' }, undefined],
  [{ checks: { ...checks, answer_lacks: 'sorry', answer_contains: ['there', 'hello'] } }, undefined],
  [{ id: 'other', turns: 'Other' }, 'was removed'],
  [{ checks: { ...checks, answer_contains: 'hello' } }, 'lost answer_contains "there"'],
  [{ checks: { ...checks, only_expected_writes: false } }, 'lost its only_expected_writes check'],
  [{ checks: { ...checks, tools_in_order: ['b', 'a'] } }, 'expects another order'],
  [{ checks: { ...checks, actions: ['refund'] } }, 'allows more writes'],
  [{ id: 'renamed', never_break: false }, 'lost never_break'],
  [{ turns: 'Say hello there' }, 'has other turns or fixtures'],
])('judges the edit %j as: %s', (edit, change) => {
  const [found] = findWeakened([taskSchema.parse(strict)], [taskSchema.parse({ ...strict, ...edit })]);
  expect(found?.change).toBe(change);
});

it.each(['bot/.loopfold/tasks.yaml', 'suite.yaml'])('does not hold once a task has left %s', async (path) => {
  const [a, b] = ['a', 'b'].map((id) => ({ id, turns: id, checks: { answer_contains: 'hello' } }));
  const repository = tempFolder({ 'bot/CLAUDE.md': 'Be kind.', [path]: tasksFile(a, b) });
  for (const args of [
    ['init', '-q', '-b', 'main'],
    ['add', '.'],
    ['commit', '-qm', 'Start'],
  ])
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: repository });
  const { check } = await openEngine(join(repository, 'bot'), { reply: () => 'Hello' });
  const options = { against: 'main', tasksFile: path === 'suite.yaml' ? join(repository, path) : undefined };
  expect((await check(options)).evaluation.verdict).toBe('holds');

  writeFiles(repository, { [path]: tasksFile(a) });
  const weakenedTasks = [{ id: 'b', change: 'was removed' }];
  expect(await check(options)).toMatchObject({
    weakenedTasks,
    evaluation: { verdict: 'unclear', headline: 'b was removed or weakened since main' },
  });
  expect(await check({ ...options, acceptTaskChanges: true })).toMatchObject({
    weakenedTasks,
    evaluation: { verdict: 'holds' },
  });
});
