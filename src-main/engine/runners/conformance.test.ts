import { describe, expect, it } from 'vitest';
import { contextAt } from '../../core/trace/requests';
import { readConversation } from '../models/demo/conversation';
import { scriptedReply } from '../models/demo/scripted-model';
import { copyOf, QUIRKS, SAMPLE, writeFiles } from '../testing/folders';
import { call, openEngine, SHOP_FILES, tasksFile } from '../testing/harness';

const CLAUDE_CODES_OWN = ['claude', 'general-purpose', 'Explore', 'Plan', 'statusline-setup', 'plugin-authoring'];
const ownNames = (listed) =>
  listed
    .map(({ name }) => name)
    .filter((name) => !CLAUDE_CODES_OWN.includes(name))
    .sort();

function offeredIn(request) {
  const { agents, skills, tools } = readConversation(request);
  return {
    agents: ownNames(agents),
    skills: ownNames(skills),
    tools: [...tools.values()].filter((name) => name.startsWith('mcp__')).sort(),
  };
}

/** Claude Code shows only the start of a long result, so the scripted model counts fewer lines in the device log. */
const inputOf = ({ input }) => JSON.stringify(input).replace(/\d+ times/, 'some times');

/** Calls of one batch run side by side, in no order. */
const byBatch = (first, second) =>
  (first.requestedBy ?? first.id) - (second.requestedBy ?? second.id) ||
  `${first.kind} ${first.name}`.localeCompare(`${second.kind} ${second.name}`);

/** By context: what the project offered it, and the calls that it made, in order. */
function contextsOf(events) {
  const contexts = {};
  const nameOf = (parent) => (parent === null ? 'main' : `${nameOf(events[parent].parent)} > ${events[parent].name}`);
  for (const event of events.filter(({ kind }) => ['model', 'agent', 'skill', 'tool'].includes(kind)).sort(byBatch)) {
    const context = (contexts[nameOf(event.parent)] ??= { calls: [] });
    if (event.kind === 'model')
      Object.assign(context, { model: event.model, offered: offeredIn(contextAt(events, event.id)) });
    else
      context.calls.push([
        event.kind,
        event.name,
        ...(event.kind === 'tool' ? [inputOf(event), event.source, event.source !== 'refused' && event.result] : []),
      ]);
  }
  return contexts;
}

async function playedBy(runner, { engine, evaluate }) {
  const { evaluation } = await evaluate({ runner, concurrency: 2, maxCostUsd: 1000 });
  expect(evaluation.errors).toEqual([]);
  const runs = await Promise.all(evaluation.tasks.map(({ after }) => engine.getRun(after.runs[0].id)));
  return Object.fromEntries(
    runs.map(({ taskId, passed, trace }) => [taskId, { passed, contexts: contextsOf(trace.events) }]),
  );
}

async function expectAgreement(opened) {
  await opened.trustAll();
  const builtIn = await playedBy('built-in', opened);
  expect(await playedBy('claude-code', opened)).toEqual(builtIn);
  return builtIn;
}

/** The main loop calls every subagent and loads every skill that it is offered. Each context tries one lookup. */
function visitingEverything(request) {
  const { turns, exchanges, tools: all } = readConversation(request);
  if (exchanges.length > 0) return 'Done.';
  const { agents, skills, tools } = offeredIn(request);
  const isMain = turns[0].includes('Visit everything');
  const calls = [
    ...(isMain
      ? agents.map((name) => call('Agent', { subagent_type: name, prompt: 'Report.', description: 'Report' }))
      : []),
    ...(isMain ? skills.map((skill) => call('Skill', { skill })) : []),
    // Claude Code tells a subagent whom it may call only after its first call.
    ...(all.has('Agent') ? [call('Agent', { subagent_type: 'nobody', prompt: 'Report.', description: 'Report' })] : []),
    ...tools.filter((name) => name.endsWith('get_order')).map((name) => call(name, { id: '7' })),
  ];
  return calls.length > 0 ? calls : 'Done.';
}

describe('the built-in loop and Claude Code agree', { timeout: 600_000 }, () => {
  it('on the sample, before and after a fold', async () => {
    const opened = await openEngine(copyOf(SAMPLE), { reply: (request) => scriptedReply(request, 0) });
    const before = await expectAgreement(opened);
    expect(before['delivery-date'].contexts['main > shipping'].calls).not.toEqual([]);
    await opened.engine.addChange({ kind: 'fold', agent: 'returns' });
    const after = await expectAgreement(opened);
    expect(after['delivery-date'].contexts.main.offered.skills).toContain('returns');
  });

  it('on the quirks project, before and after a fold', async () => {
    const dir = copyOf(QUIRKS);
    writeFiles(dir, {
      'tools/catalogue.js': SHOP_FILES['server/shop.mjs'],
      'tools/package.json': '{"type": "module"}',
      '.loopfold/tasks.yaml': tasksFile({ id: 'tour', turns: 'Visit everything.' }),
      '.loopfold/settings.json': '{"budgets": {"turns": 200, "costUsd": 100}}',
    });
    const opened = await openEngine(dir, { reply: visitingEverything });
    expect(Object.keys((await expectAgreement(opened)).tour.contexts).length).toBeGreaterThan(10);
    await opened.engine.addChange({ kind: 'fold', agent: 'loan-renewer' });
    expect((await expectAgreement(opened)).tour.contexts.main.calls).toContainEqual(['skill', 'loan-renewer']);
  });
});
