import { expect, test } from 'vitest';
import { taskSchema, type Task } from '../../src-main/core/evals/task';
import { draftGuard, type Demand } from './guard-draft';
import { agent, asks, reply, run, tool, user } from './testing/traces';

const steps = run(
  user('Where is 4417?'),
  asks(),
  agent('shipping', asks(), tool('mcp__shop__hold', { isAction: true, input: { id: 4417 }, result: 'Held' }), reply()),
  reply('It arrives on 18 March.\nAnything else?'),
  user('Thanks'),
  reply(),
);
const guard = (number: number, demand: Demand, from?: Task) =>
  draftGuard({
    step: steps[number - 1]!,
    steps,
    trace: { startedAt: '2027-03-01T09:00:00Z', events: [] },
    demand,
    from,
    takenIds: new Set(['must-shipping']),
  });

test('a conversation is replayed to the end of the step’s turn, with its writes as fixtures', () => {
  expect(guard(3, 'always')).toMatchObject({
    id: 'must-shipping-2',
    guard: true,
    turns: ['Where is 4417?'],
    checks: { agents: ['shipping'] },
    fixtures: [{ tool: 'mcp__shop__hold', args: { id: 4417 }, result: 'Held' }],
  });
});

test('each kind of step gives its own check, and a task that can be saved', () => {
  expect(guard(2, 'never').checks).toEqual({ forbidden_agents: ['shipping'] });
  expect(guard(5, 'always').checks).toEqual({ tools: [{ name: 'hold' }] });
  expect(guard(7, 'never').checks).toEqual({ answer_lacks: ['It arrives on 18 March.'] });
  for (const { number } of steps) expect(taskSchema.safeParse(guard(number, 'always')).error).toBeUndefined();
});

test('a run’s guard keeps its task’s inputs and checks, but for one that would contradict it', () => {
  const from = taskSchema.parse({
    id: 'late',
    turns: 'Hi',
    customer: 'C-1',
    checks: { tools: ['hold'], judge: 'Is kind.' },
  });
  const task = guard(5, 'never', from);
  expect(task).toMatchObject({ turns: ['Hi'], customer: 'C-1' });
  expect(task.checks).toEqual({ judge: ['Is kind.'], forbidden_tools: ['hold'] });
});
