import { expect, it } from 'vitest';
import { agentFile, openEngine, tasksFile } from '../testing/harness';

const askShipping = ({ messages }) =>
  messages.length === 1 && JSON.stringify(messages).includes('Where is it')
    ? [
        {
          type: 'tool_use',
          id: 'toolu_1',
          name: 'Agent',
          input: { subagent_type: 'shipping', description: 'Ask', prompt: 'Look.' },
        },
      ]
    : 'Done.';

it('grades the baseline on the members of a merged agent that a task names', async () => {
  const { engine, evaluate } = await openEngine(
    {
      '.claude/agents/orders.md': agentFile('orders'),
      '.claude/agents/shipping.md': agentFile('shipping'),
      '.loopfold/tasks.yaml': tasksFile(
        { id: 'asks', turns: 'Where is it?', checks: { agents: 'desk' } },
        { id: 'skips', turns: 'Hello', checks: { agents: 'desk' } },
        { id: 'forbids', turns: 'Where is it now?', checks: { forbidden_agents: 'desk' } },
      ),
    },
    { reply: askShipping },
  );
  const passing = async () =>
    (await evaluate({ variant: 'baseline', repeats: 1 })).evaluation.tasks.flatMap(({ id, after }) =>
      after.passes ? id : [],
    );
  expect(await passing()).toEqual(['forbids']);
  await engine.addChange({ kind: 'merge', agents: ['orders', 'shipping'], name: 'desk' });
  expect(await passing()).toEqual(['asks']);
});
