import { expect, it } from 'vitest';
import { tempFolder } from '../../engine/testing/folders';
import { tasksFile } from '../../engine/testing/harness';
import { openCli } from './testing/cli';

it('sets and forgets a price, with no project and no key', async () => {
  const { json } = await openCli();
  const own = async () => (await json('models')).models.filter(({ isOwnPrice }) => isOwnPrice);
  expect(await json('price', 'house', '--input', '3')).toMatchObject({ code: 2, error: { code: 'usage' } });
  await json('price', 'house', '--input', '3', '--output', '15');
  expect(await own()).toMatchObject([{ id: 'house', price: { input: 3, output: 15, cacheRead: 0.3 } }]);
  await json('price', 'house', '--reset');
  expect(await own()).toEqual([]);
});

it('runs the user’s own program only as a test set-up, and remembers that', async () => {
  const { json } = await openCli({});
  const dir = tempFolder({
    'loopfold.yaml': 'version: 1\ncommand: [node, app.mjs]\n',
    'app.mjs': `process.stdin.on('data', (lines) => lines.includes('"user"') && console.log('{"type": "reply", "text": "Hi"}'));`,
    '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Hi', repeats: 1 }),
  });
  const evaluate = (...flags) => json('eval', dir, '--runner', 'command', '--yes', ...flags);
  expect((await evaluate('--trust')).error).toMatchObject({
    code: 'untrusted',
    nextStep: expect.stringContaining('--test-setup'),
  });
  expect(await evaluate('--trust', '--test-setup')).toMatchObject({
    code: 0,
    passes: 1,
    source: { runner: 'command' },
  });
  expect(await evaluate('--fresh')).toMatchObject({ code: 0, newRuns: 1 });
});
