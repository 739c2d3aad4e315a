import { expect, test } from 'vitest';
import { writeFiles } from '../testing/folders';
import { agentFile, openEngine, openingOf, tasksFile } from '../testing/harness';

const greet = { id: 'greet', turns: 'Hello', checks: { answer_contains: 'Welcome' } };
const refund = { id: 'refund', turns: 'Money back', checks: { answer_contains: 'Refunded' } };

async function afterAnEval() {
  const opened = await openEngine(
    { '.claude/agents/billing.md': agentFile('billing'), '.loopfold/tasks.yaml': tasksFile(greet, refund) },
    { reply: (request) => (openingOf(request).includes('Hello') ? 'Welcome' : 'Voucher 100% sent') },
  );
  await opened.evaluate();
  return opened;
}

const outcomes = ({ runs }) =>
  Object.fromEntries(runs.map(({ taskId, passed, isStale }) => [taskId, [passed, isStale]]));

test('lists every run with its grade, and finds runs by their words or their task', async () => {
  const { engine } = await afterAnEval();
  expect(outcomes(await engine.listRuns())).toEqual({ greet: [true, false], refund: [false, false] });
  const found = async (text) => (await engine.listRuns(text)).runs.map(({ taskId }) => taskId);
  expect([await found('voucher 100%'), await found('GREET'), await found('nowhere')]).toEqual([
    ['refund'],
    ['greet'],
    [],
  ]);
});

test('a run whose task has gone is stale and has no grade', async () => {
  const { engine, dir } = await afterAnEval();
  writeFiles(dir, { '.loopfold/tasks.yaml': tasksFile(greet) });
  expect(outcomes(await engine.listRuns())).toEqual({ greet: [true, false], refund: [null, true] });
});
