import { describe, expect, it } from 'vitest';
import { contextAt } from '../../core/trace/requests';
import { summarise } from '../../core/trace/summary';
import { agentFile, call, openEngine, openingOf, resultsOf, SHOP_FILES, systemOf, toolsOf } from '../testing/harness';
import { claudeSettings, eventsOf, oneTask, play, rawServer, settingsFile, stepping } from '../tools/testing/runs';

const repliesOf = (run) => summarise(run.trace.events).replies;
const thinking = (text) => ({ type: 'thinking', thinking: text, signature: `signed ${text}` });
const plan = (...statuses) =>
  call('TodoWrite', { todos: statuses.map((status, index) => ({ content: `Step ${index}`, status })) });
const ask = () => call('AskUserQuestion', { questions: [{ question: 'Which order?', options: [{ label: '7' }] }] });
const narrow = { ...claudeSettings({ agent: 'desk' }), '.claude/agents/desk.md': agentFile('desk', 'tools: Glob') };

describe('the plan and the prompt', () => {
  it('traces each revision of a plan, with no model call of its own', async () => {
    const { run, server } = await play({}, [
      [plan('in_progress'), call('Glob', { pattern: '*' })],
      [plan('completed', 'pending')],
    ]);
    expect(eventsOf(run, 'plan')).toMatchObject([
      { revision: 1, text: '[~] Step 0' },
      { revision: 2, text: '[x] Step 0\n[ ] Step 1' },
    ]);
    expect(server.requests).toHaveLength(3);
  });

  it('adds to the prompt and the tools only what the settings ask for', async () => {
    const plain = (await play(narrow, [])).server.requests[0];
    expect([systemOf(plain), toolsOf(plain)]).toEqual(['You are desk.', ['Glob']]);
    const settings = settingsFile({ plan: 'always', askUser: 'always', prompt: { main: 'Be kind.' } });
    const added = (await play({ ...narrow, ...settings }, [])).server.requests[0];
    expect(systemOf(added)).toMatch(/TodoWrite[^]*Be kind\.$/);
    expect(toolsOf(added)).toEqual(['Glob', 'TodoWrite', 'AskUserQuestion']);
  });

  it('rebuilds every request from the stored trace, which holds each part once', async () => {
    const long = 'A long line that the trace should hold only once.';
    const files = { ...oneTask({ turns: ['One', 'Two'] }), 'a.txt': long, '.claude/agents/aide.md': agentFile('aide') };
    const main = stepping(
      [thinking('a'), call('Read', { file_path: 'a.txt' })],
      [call('Agent', { subagent_type: 'aide', prompt: 'Help' })],
    );
    const { firstRun, server } = await openEngine(files, {
      reply: (request) => (systemOf(request).includes('aide') ? 'Helped' : main(request)),
    });
    const run = await firstRun();
    const bare = (value) =>
      JSON.parse(JSON.stringify(value, (key, item) => (key === 'cache_control' ? undefined : item)));
    expect(eventsOf(run, 'model').map(({ id }) => contextAt(run.trace.events, id))).toEqual(
      server.requests.map(({ system, tools, messages }) => bare({ system, tools, messages })),
    );
    expect(JSON.stringify(run.trace).split(long)).toHaveLength(2);
    expect(JSON.stringify(run.trace).split('You are an agent')).toHaveLength(2);
  });
});

describe('the user', () => {
  it('answers a question with the next turn', async () => {
    const { run, results } = await play(oneTask({ turns: ['Cancel it', 'Order 7'] }), [[ask()]]);
    expect(results).toEqual(['The user answered: Order 7']);
    expect(repliesOf(run)).toEqual(['Which order?\n- 7', 'Done']);
  });

  it('ends with the question as its answer where nobody replies', async () => {
    const { run, server } = await play(oneTask({ checks: { answer_contains: 'which order' } }), [[ask()]]);
    expect([run.passed, server.requests.length]).toEqual([true, 1]);
  });

  it('is played by a model that sees only the dialogue, and is kept out of the figures', async () => {
    const agent = stepping([call('Glob', { pattern: 'unseen*' })], 'Which order?', 'Cancelled');
    const user = (request) => (openingOf(request).includes('Cancelled') ? '[DONE]' : 'It is 7');
    const { firstRun, server } = await openEngine(oneTask({ user: 'Your order is 7.' }), {
      reply: (request) => (request.tools ? agent : user)(request),
    });
    const run = await firstRun();
    expect(summarise(run.trace.events)).toMatchObject({
      calls: 3,
      userTurns: ['Go', 'It is 7'],
      replies: ['Which order?', 'Cancelled'],
    });
    const [played, own] = [false, true].map((hasTools) =>
      JSON.stringify(server.requests.filter(({ tools }) => !!tools === hasTools)),
    );
    expect([played.includes('unseen'), own.includes('Your order is')]).toEqual([false, false]);
  });

  it('stops a played user at its limit of turns', async () => {
    const { run } = await play(oneTask({ user: { brief: 'Never stop.', max_turns: 2 } }), []);
    expect(eventsOf(run, 'user')).toHaveLength(3);
  });
});

describe('the verifier', () => {
  it('sends an answer back, and only the mended one reaches the user', async () => {
    const verifier = (request) =>
      JSON.stringify({ pass: openingOf(request).endsWith('Friday'), reason: 'Name the day.' });
    const files = {
      ...oneTask({ checks: { answer_lacks: 'soon' } }),
      ...settingsFile({ verifier: { rules: 'Give a day.', retries: 2 } }),
    };
    const { firstRun, server } = await openEngine(files, {
      reply: (request) => (request.tools ? stepping('Soon', 'Friday') : verifier)(request),
    });
    const run = await firstRun();
    expect([run.passed, repliesOf(run)]).toEqual([true, ['Friday']]);
    expect(eventsOf(run, 'verifier').map(({ passed }) => passed)).toEqual([false, true]);
    expect(systemOf(server.requests[1])).toContain('Give a day.');
    expect(server.requests[2].messages.at(-1).content).toContain('Name the day.');
  });
});

describe('full handoff', () => {
  const files = {
    ...oneTask({ turns: ['My bill is wrong', 'Invoice 9', 'And your hours?'], checks: { agents: 'billing' } }),
    'loopfold.yaml': 'version: 1\nagents: {billing: {handoff: true}}',
    '.claude/agents/billing.md': agentFile('billing'),
  };
  const main = () => stepping([call('Agent', { subagent_type: 'billing', prompt: 'A bill' })], 'Nine to five');

  it('lets the subagent answer the user and keep the conversation until it hands back', async () => {
    const billing = stepping('Which invoice?', 'Corrected', [call('HandBack', { reason: 'Hours' })]);
    const { firstRun, server } = await openEngine(files, {
      reply: (request) => (systemOf(request).includes('billing') ? billing : main())(request),
    });
    const run = await firstRun();
    expect([run.passed, repliesOf(run)]).toEqual([true, ['Which invoice?', 'Corrected', 'Nine to five']]);
    expect(eventsOf(run, 'agent').map(({ handoff }) => handoff)).toEqual(['taken', 'kept', 'kept']);
    expect(openingOf(server.requests[1])).toContain('My bill is wrong');
    expect(server.requests.at(-1).messages.at(-1).content).toMatch(/Hours[^]*Corrected[^]*And your hours/);
  });

  it('leaves the conversation with the main loop once the subagent is called as a tool', async () => {
    const result = JSON.stringify({ conclusion: 'Corrected', evidence: [], actions: [], caveats: [] });
    const { engine, firstRun } = await openEngine(files, {
      reply: (request) => (systemOf(request).includes('You are billing') ? result : main()(request)),
    });
    await engine.addChange({ kind: 'as-tool', agent: 'billing' });
    expect(repliesOf(await firstRun())).toEqual(['Nine to five', 'Done', 'Done']);
  });
});

describe('budgets and skills', () => {
  it('counts a subagent’s calls against the run’s budget', async () => {
    const files = { ...settingsFile({ budgets: { turns: 3 } }), '.claude/agents/aide.md': agentFile('aide') };
    const { run, server } = await play(files, [[call('Agent', { subagent_type: 'aide', prompt: 'Help' })]]);
    expect([server.requests.length, eventsOf(run, 'stop')]).toMatchObject([3, [{ parent: null, reason: 'turns' }]]);
  });

  it('discloses a skill by listing, body and reference file, on the model that it names', async () => {
    const files = {
      '.claude/skills/fees/SKILL.md': '---\ndescription: Explains fees.\nmodel: haiku\n---\nSee table.md.',
      '.claude/skills/fees/table.md': 'Two pounds',
    };
    const { server } = await play(files, [
      [call('Skill', { skill: 'fees' })],
      [call('Read', { file_path: '.claude/skills/fees/table.md' })],
    ]);
    const seen = server.requests.map(
      (request) =>
        ['Explains fees', 'See table', 'Two pounds'].filter((text) => JSON.stringify(request).includes(text)).length,
    );
    expect(seen).toEqual([1, 2, 3]);
    expect(server.requests.map(({ model }) => model.split('-')[1])).toEqual(['sonnet', 'haiku', 'haiku']);
  });
});

describe('tool search', () => {
  const tools = [
    ...Array.from({ length: 40 }, (_, index) => ({ name: `filler_${index}` })),
    { name: 'track', description: 'Finds where parcels are.' },
  ];
  const many = rawServer({ tools, call: 'return say(name + input.id);' });
  const search = () => [call('ToolSearch', { query: 'where is my parcel' })];

  it('finds a tool in a local index and calls it, with the definitions unchanged throughout', async () => {
    const { server, results, run } = await play(many, [
      search(),
      [call('CallTool', { name: 'mcp__raw__track', input: { id: 7 } })],
    ]);
    expect(toolsOf(server.requests[0]).filter((name) => name.startsWith('mcp__'))).toEqual([]);
    expect(server.requests[2].tools).toEqual(server.requests[0].tools);
    expect(results).toEqual([expect.stringContaining('"name":"mcp__raw__track"'), 'track7']);
    expect(eventsOf(run, 'tool')[1]).toMatchObject({ name: 'mcp__raw__track', input: { id: 7 } });
  });

  it('uses the API’s deferred loading where told to', async () => {
    const { server, results } = await play({ ...many, ...settingsFile({ toolSearch: { mode: 'api' } }) }, [
      search(),
      [call('mcp__raw__track', { id: 7 })],
    ]);
    expect(server.requests[0].tools.filter(({ defer_loading }) => defer_loading)).toHaveLength(41);
    expect(results).toEqual([[{ type: 'tool_reference', tool_name: 'mcp__raw__track' }], 'track7']);
  });

  it('defers nothing below the threshold', async () => {
    const { server } = await play({ ...many, ...settingsFile({ toolSearch: { above: 100 } }) }, []);
    expect(toolsOf(server.requests[0])).not.toContain('ToolSearch');
  });
});

describe('knowledge and notes', () => {
  it('looks passages up, and makes new runs when a document changes', async () => {
    const files = {
      ...narrow,
      ...settingsFile({ knowledge: 'kb' }),
      'kb/退货.md': '# 退货\n签收后七天内可以退货。',
      'other.md': '退货',
    };
    const { results, engine, evaluate } = await play(files, [[call('Lookup', { query: '几天内能退货' })]]);
    expect(results).toEqual(['kb/退货.md:2 (退货)\n签收后七天内可以退货。']);
    await engine.addChange({ kind: 'edit', files: [{ path: 'kb/退货.md', text: '三十天内可以退货。' }] });
    expect((await evaluate()).newRuns).toBe(1);
  });

  it('refuses a knowledge folder with nothing in it, before any run', async () => {
    await expect(play(settingsFile({ knowledge: 'missing' }), [])).rejects.toMatchObject({
      problem: { code: 'no-knowledge' },
    });
  });

  it('starts each run with the task’s notes alone', async () => {
    const files = { ...settingsFile({ notes: true }), ...oneTask({ notes: { size: 'M' } }) };
    const { evaluate, server } = await play(files, [
      [call('Notes'), call('Notes', { name: 'colour', text: 'Red' }), call('Notes', { name: 'colour' })],
    ]);
    await evaluate({ repeats: 2 });
    expect(resultsOf(server.requests.at(-1)).map(({ content }) => content)).toEqual([
      '# size\nM',
      'Saved "colour".',
      'Red',
    ]);
  });
});

describe('compaction', () => {
  const files = (compaction) => ({
    ...oneTask({ turns: 'Find the 🧾 for order 4417' }),
    ...settingsFile({ compaction }),
    'big.txt': '🧾 a line of the ledger\n'.repeat(400),
    '.claude/skills/ledger/SKILL.md': 'Quote the line.',
  });
  const read = (step) => [thinking(`step ${step}`), call('Read', { file_path: 'big.txt' })];
  const replying = (...replies) => ({ reply: () => replies.shift() ?? 'Done' });
  const opening = () => [thinking('first'), call('Skill', { skill: 'ledger' }), plan('pending')];

  it('starts a new history with the request, skills and plan, and with no thinking or model call', async () => {
    const { firstRun, server } = await openEngine(
      files({ contextTokens: 6000 }),
      replying(opening(), read(1), read(2), read(3), read(4)),
    );
    const run = await firstRun();
    const compactions = eventsOf(run, 'compaction');
    expect([run.passed, server.requests.length, compactions.length > 1]).toEqual([true, 6, true]);
    expect(compactions.every(({ tokensAfter }) => tokensAfter < 4000)).toBe(true);
    const text = openingOf(server.requests.at(-1));
    expect(text).toMatch(/order 4417[^]*ledger is loaded[^]*Quote the line[^]*\[ \] Step 0/);
    expect(text).not.toMatch(/signed|\p{Surrogate}/u);
  });

  it('has the model summarise its unchanged history where the settings say so', async () => {
    const { firstRun, server } = await openEngine(
      files({ contextTokens: 6000, mode: 'summary' }),
      replying(opening(), read(1), read(2), 'Nothing found yet'),
    );
    expect(repliesOf(await firstRun())).toEqual(['Done']);
    expect(server.requests.at(-1).messages).toEqual([
      { role: 'user', content: expect.stringMatching(/order 4417[^]*Nothing found yet/) },
    ]);
  });

  it('compacts and tries again when the endpoint says that the request is too long', async () => {
    const { firstRun } = await openEngine(
      files({}),
      replying(read(1), { content: [], stop_reason: 'model_context_window_exceeded' }),
    );
    const run = await firstRun();
    expect([run.passed, eventsOf(run, 'compaction').length, repliesOf(run)]).toEqual([true, 1, ['Done']]);
  });
});

describe('the API’s rules', () => {
  it.each(['schema_enforcement_failed', 'server_timeout'])(
    'discards a reply that ends with %s, and runs none of its tools',
    async (stop_reason) => {
      const reply = (_, timesSeen) =>
        timesSeen === 0 ? { content: [call('Glob', { pattern: '*' })], stop_reason } : 'Done';
      const run = await (await openEngine(oneTask(), { reply })).firstRun();
      expect([eventsOf(run, 'tool'), repliesOf(run)]).toEqual([[], ['Done']]);
    },
  );

  it('sends a paused turn back as it is', async () => {
    const { run, server } = await play({}, [{ content: [{ type: 'text', text: 'Half' }], stop_reason: 'pause_turn' }]);
    expect([server.requests[1].messages.at(-1).role, repliesOf(run)]).toEqual(['assistant', ['Half', 'Done']]);
  });

  it('keeps the shared prefix and a request before a large batch within the cache’s reach', async () => {
    const batch = Array.from({ length: 12 }, () => call('Glob', { pattern: '*' }));
    const { system, messages } = (await play(oneTask({ customer: 'C-1' }), [batch])).server.requests[1];
    expect([system[0], messages[0].content[0]]).toMatchObject([
      { cache_control: {} },
      { text: 'Go', cache_control: {} },
    ]);
  });

  it('tells the model what is wrong with malformed input, and sends it to no server', async () => {
    const calls = [
      call('mcp__shop__get_order', { INVALID_JSON: '{"id": ' }),
      { ...call('mcp__shop__get_order'), input: ['7'] },
      call('Grep', { pattern: 'a', output_mode: 'lines' }),
      { ...call('Glob', { pattern: 'none' }), id: 'same' },
      { ...call('Glob', { pattern: 'none' }), id: 'same' },
    ];
    const { results, run } = await play(SHOP_FILES, [calls]);
    expect(results).toEqual([
      '!The input of mcp__shop__get_order is invalid: it is not valid JSON: {"id": .',
      expect.stringMatching(/^!The input of mcp__shop__get_order is invalid: .*JSON.*\["7"\]/),
      expect.stringMatching(/^!.*output_mode .*"files_with_matches"/),
      'No files found.',
      'No files found.',
    ]);
    expect(eventsOf(run, 'tool').filter(({ source }) => source === 'refused')).toHaveLength(3);
  });
});
