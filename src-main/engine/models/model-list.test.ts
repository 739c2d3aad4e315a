import { expect, it } from 'vitest';
import { agentFile, call, openEngine, tasksFile } from '../testing/harness';
import { textBlock } from './demo/message';

const project = { '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Greet' }) };
const models = [
  { id: 'claude-sonnet-5-6', max_input_tokens: 500_000, max_tokens: 16_000, lifecycle: 'active' },
  { id: 'claude-haiku-4-5-20251001', max_input_tokens: null, max_tokens: 0, lifecycle: 'deprecated' },
  { id: 'local', meta: { n_ctx: 8192 } },
];
const usage = { input_tokens: 1000, output_tokens: 100, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };
const reply = () => ({ content: [textBlock('Hello')], usage });

it('lists every page of the endpoint’s models, before those that only have a price', async () => {
  const { engine } = await openEngine(project, { models });
  const view = await engine.listModels();
  expect(view.note).toBeNull();
  expect(view.models.slice(0, 4)).toMatchObject([
    { contextTokens: 500_000, outputTokens: 16_000, lifecycle: null, isOffered: true, price: { input: 2 } },
    { contextTokens: 200_000, outputTokens: null, lifecycle: 'deprecated', price: { input: 1 } },
    { id: 'local', contextTokens: 8192, price: null },
    { isOffered: false },
  ]);
});

it('falls back on the price table where the endpoint has no list', async () => {
  const { note, models: shown } = await (await openEngine(project)).engine.listModels();
  expect(note).toBe('The endpoint gave no list of models: Not found');
  expect(shown).toContainEqual(
    expect.objectContaining({ id: 'claude-sonnet-5-6', isOffered: null, contextTokens: 1e6 }),
  );
});

it.each([
  [models, 16_000],
  [undefined, 128_000],
])('asks for no longer a reply than the model can give', async (listed, most) => {
  const files = { ...project, '.loopfold/settings.json': '{"budgets": {"outputTokens": 200000}}' };
  const { evaluate, server } = await openEngine(files, { models: listed, reply });
  await evaluate();
  expect(server.requests.map(({ max_tokens }) => max_tokens)).toEqual([most]);
});

it('estimates, caps and costs by the user’s own price, until it is forgotten', async () => {
  const { engine, evaluate } = await openEngine(project, { reply });
  await engine.setPrice('local', { input: 10, output: 100, cacheRead: 1 });
  expect((await engine.estimateRun({ mode: 'eval', model: 'local' })).costUsd).toBeGreaterThan(0.1);
  expect(await evaluate({ model: 'local' })).toMatchObject({
    spentUsd: 0.02,
    evaluation: { after: { costUsd: 0.02 } },
  });
  expect(await evaluate({ model: 'local', repeats: 2, maxCostUsd: 0.02 })).toMatchObject({
    stopped: 'cap',
    newRuns: 0,
  });
  await engine.setPrice('local', null);
  await expect(evaluate({ model: 'local' })).rejects.toMatchObject({ problem: { code: 'no-price' } });
});

it('lets a price replace the list price, by alias too, and refuses one that is no amount', async () => {
  const { engine, evaluate } = await openEngine(project, { reply });
  await engine.setPrice('sonnet', { input: 0, output: 0, cacheRead: 0 });
  expect((await evaluate()).spentUsd).toBe(0);
  await expect(engine.setPrice('x', { input: -1, output: NaN, cacheRead: 0 })).rejects.toMatchObject({
    problem: { code: 'bad-price' },
  });
});

it('names and prices a server’s only model, whichever the project asks for', async () => {
  const files = { ...project, '.claude/agents/helper.md': agentFile('helper', 'model: opus') };
  const delegating = (request) =>
    request.messages.at(-1).content === 'Greet' ? [call('Agent', { subagent_type: 'helper', prompt: 'Go' })] : 'Hello';
  const { engine, evaluate, firstRun } = await openEngine(files, { models: models.slice(2), reply: delegating });
  await expect(evaluate()).rejects.toMatchObject({ problem: { code: 'other-model' } });
  await engine.setPrice('local', { input: 0, output: 0, cacheRead: 0 });
  const { costUsd, trace } = await firstRun({ model: 'local' });
  expect([costUsd, ...trace.events.flatMap(({ model }) => model ?? [])]).toEqual([0, 'local', 'local', 'local']);
});
