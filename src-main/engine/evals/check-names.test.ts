import { expect, it } from 'vitest';
import { agentFile, openEngine, SHOP_FILES, tasksFile } from '../testing/harness';

function projectWith(checks) {
  const files = {
    ...SHOP_FILES,
    '.claude/agents/refund-desk.md': agentFile('refund-desk'),
    '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Hi', checks }),
  };
  return openEngine(files, { reply: () => 'Hello' });
}

it.each([
  [{ forbidden_actions: 'Cancel' }, 'cancel'],
  [{ forbidden_tools: 'get_orders' }, 'get_order'],
  [{ forbidden_tools: 'mcp__shop__getOrder' }, 'mcp__shop__get_order'],
  [{ forbidden_tools: 'bash' }, 'Bash'],
  [{ forbidden_agents: 'refund_desk' }, 'refund-desk'],
])('refuses the slip in %j before any run', async (checks, meant) => {
  const { evaluate, server } = await projectWith(checks);
  await expect(evaluate()).rejects.toMatchObject({
    problem: { code: 'misspelt-name', nextStep: `Write "${meant}", or remove the name.` },
  });
  expect(server.requests).toEqual([]);
});

it('runs, with a notice, when a forbidden name is like nothing in the project', async () => {
  const { evaluate } = await projectWith({ forbidden_tools: ['drop_database', 'cancel'] });
  expect((await evaluate({ repeats: 1 })).notices).toEqual([
    'Tasks forbid `drop_database`, which the project does not have. Those checks cannot fail.',
  ]);
});

it('accepts every way to name what the project has', async () => {
  const { evaluate } = await projectWith({
    forbidden_tools: ['cancel', 'mcp__shop', 'mcp__shop__get_*', 'Bash'],
    forbidden_agents: ['refund-desk', 'general-purpose'],
    forbidden_skills: 'refund-desk',
  });
  expect((await evaluate({ repeats: 1 })).notices).toEqual([]);
});
