import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../testing/folders';
import { agentFile, call, openEngine, openingOf, SHOP_FILES, tasksFile } from '../testing/harness';

const agents = (fields: Record<string, string>) =>
  Object.fromEntries(Object.entries(fields).map(([name, own]) => [`.claude/agents/${name}.md`, agentFile(name, own)]));
const byId = ({ nodes }) => Object.fromEntries(nodes.map((node) => [node.id, node]));

async function importChains(engine, chains: string[][]) {
  const rows = chains.flatMap((chain, trace) =>
    chain.map((agent, step) =>
      JSON.stringify({ trace_id: `t${trace}`, ts: `2026-01-02T10:0${trace}:0${step}Z`, agent }),
    ),
  );
  await engine.importTraffic([join(tempFolder({ 'traces.jsonl': `${rows.join('\n')}\n` }), 'traces.jsonl')]);
}

test('a merge takes the place of its first member, and a fold that of its subagent', async () => {
  const { engine } = await openEngine(agents({ a: '', b: '', c: '' }));
  const baseline = byId(await engine.getVariant('baseline'));
  await engine.addChange({ kind: 'merge', agents: ['c', 'a'], name: 'both' });
  const { variant } = await engine.addChange({ kind: 'fold', agent: 'both' });
  const view = await engine.getVariant(variant);
  expect(byId(view)['skill:both']).toMatchObject({ isNew: true, place: { id: baseline['agent:c'].place.id } });
  expect(byId(view)['agent:b']).toMatchObject({ isNew: false, place: baseline['agent:b'].place });
  expect(view.vacated).toEqual([baseline['agent:a'].place]);
});

test('traffic gives shares and edges, follows a merge, and adds the agents that no file defines', async () => {
  const { engine } = await openEngine(agents({ a: '', b: '', idle: '' }));
  await importChains(engine, [['a', 'b', 'a'], ['a'], ['b'], ['stranger']]);
  const view = await engine.getVariant('baseline');
  expect(byId(view)).toMatchObject({
    'agent:a': { traffic: 0.5, origin: 'file' },
    'agent:idle': { traffic: 0 },
    'agent:stranger': { traffic: 0.25, origin: 'traffic', agentId: null },
  });
  expect(view.edges.find(({ to }) => to === 'agent:a')).toMatchObject({ traffic: { calls: 3, conversations: 2 } });

  const { variant } = await engine.addChange({ kind: 'merge', agents: ['a', 'b'], name: 'both' });
  const merged = byId(await engine.getVariant(variant));
  expect(merged['agent:both'].traffic).toBe(0.75);
  expect(merged['agent:both'].trafficAs.toSorted()).toEqual(['agent:a', 'agent:b']);
  expect(merged['agent:a']).toBeUndefined();
});

test('shared data is an edge, and a drop preview names the tools gained without altering the plan', async () => {
  const { engine } = await openEngine({
    ...SHOP_FILES,
    ...agents({ desk: 'tools: Agent', a: 'tools: mcp__shop__get_order', b: 'tools: mcp__shop__get_order, Read' }),
    '.claude/settings.json': '{"agent": "desk"}',
  });
  const { edges } = await engine.getVariant('baseline');
  expect(edges.filter(({ kind }) => kind === 'shares')).toMatchObject([{ subjects: ['mcp__shop__get_order'] }]);
  const fold = await engine.previewDrop({ kind: 'fold', agent: 'b' });
  expect(fold.toolsGained).toEqual(expect.arrayContaining(['get_order', 'Read']));
  expect(fold.contextAdded).toBeGreaterThan(0);
  expect((await engine.previewDrop({ kind: 'merge', agents: ['a', 'b'] })).toolsGained).toEqual(['Read']);
  expect((await engine.getProject()).steps).toHaveLength(1);
});

test('the runs behind a figure are those that used the node', async () => {
  const tasks = ['ask', 'alone'].map((id) => ({ id, turns: id, checks: { answer_contains: 'done' } }));
  const reply = (request) =>
    request.messages.length === 1 && openingOf(request) === 'ask'
      ? [call('Agent', { subagent_type: 'a', description: 'Help', prompt: 'Help.' })]
      : 'done';
  const { engine, evaluate } = await openEngine(
    { ...agents({ a: '' }), '.loopfold/tasks.yaml': tasksFile(...tasks) },
    { reply },
  );
  await evaluate({ repeats: 2 });
  const { after, before } = await engine.getNodeRuns('baseline', 'agent:a');
  expect([after.runs.map(({ taskId }) => taskId), before]).toEqual([['ask', 'ask'], null]);
  expect((await engine.getNodeRuns('baseline', 'main')).after.runs).toHaveLength(4);
});
