import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  agentFile,
  call,
  KEY,
  openEngine,
  openingOf,
  resultsOf,
  SHOP_FILES,
  systemOf,
  tasksFile,
  toolsOf,
} from '../testing/harness';

const oneTask = (task = {}) => ({ '.loopfold/tasks.yaml': tasksFile({ id: 'only', turns: 'Go', ...task }) });

/** Makes the given calls, then answers with their results. */
const calling = (calls) => (request) =>
  request.messages.length === 1
    ? calls()
    : resultsOf(request)
        .map(({ content, is_error }) => `${is_error ? '!' : ''}${content}`)
        .join(' | ');

const replyOf = (run) => run.trace.events.findLast(({ kind }) => kind === 'model').text;

describe('tools', () => {
  it('runs a batch in parallel and returns the results in the order asked', async () => {
    const reply = calling(() => [
      call('mcp__shop__get_order', { id: 'slow', waitMs: 300 }),
      call('mcp__shop__get_order', { id: 'quick' }),
    ]);
    const run = await (await openEngine({ ...SHOP_FILES, ...oneTask() }, { reply })).firstRun();
    const [slow, quick] = run.trace.events.filter(({ kind }) => kind === 'tool');
    expect(replyOf(run)).toBe('order slow | order quick');
    expect(quick.end).toBeLessThan(slow.end);
  });

  it('answers a call to an unknown tool, agent or skill with an error that names what exists', async () => {
    const files = {
      '.claude/agents/billing.md': agentFile('billing'),
      '.claude/skills/hours/SKILL.md': 'Open at nine.',
      ...oneTask(),
    };
    const reply = calling(() => [
      call('Teleport'),
      call('Agent', { subagent_type: 'legal', prompt: 'Hi' }),
      call('Skill', { skill: 'yoga' }),
      call('Read', {}),
    ]);
    const [tool, agent, skill, input] = replyOf(await (await openEngine(files, { reply })).firstRun()).split(' | ');
    expect(tool).toMatch(/^!There is no tool "Teleport".*`Read`/);
    expect(agent).toMatch(/^!There is no subagent "legal".*`billing`/);
    expect(skill).toMatch(/^!There is no skill "yoga".*`hours`/);
    expect(input).toMatch(/^!.*file_path/);
  });

  it('records a write and answers it from the closest fixture, without reaching the server', async () => {
    const fixtures = [
      { tool: 'cancel', result: 'any' },
      { tool: 'cancel', args: { id: 7 }, result: 'seven' },
    ];
    const reply = calling(() => [
      call('mcp__shop__cancel', { id: '7' }),
      call('mcp__shop__cancel', { id: '8' }),
      call('mcp__shop__cancel', {}),
    ]);
    const checks = { actions: [{ name: 'cancel', args: { id: '7' } }] };
    const { firstRun, marks } = await openEngine({ ...SHOP_FILES, ...oneTask({ fixtures, checks }) }, { reply });
    const run = await firstRun();
    expect(replyOf(run)).toMatch(/^seven \| any \| !The input .* is invalid/);
    expect(run.passed).toBe(true);
    expect(existsSync(join(marks, 'cancelled'))).toBe(false);
  });

  it('lets a write through only to a server that the user marked disposable', async () => {
    const reply = calling(() => [call('mcp__shop__cancel', { id: '7' })]);
    const { firstRun, marks, trustAll } = await openEngine({ ...SHOP_FILES, ...oneTask() }, { reply });
    expect((await firstRun()).trace.events[2]).toMatchObject({ source: 'no-fixture', isAction: true });
    await trustAll({ disposable: true });
    expect(replyOf(await firstRun())).toBe('really cancelled');
    expect(readFileSync(join(marks, 'cancelled'), 'utf8')).toBe('7');
  });

  it('restarts a crashed server, and does not count the crash as a failure', async () => {
    const reply = calling(() => [call('mcp__shop__crash_once')]);
    const { evaluate } = await openEngine(
      { ...SHOP_FILES, ...oneTask({ checks: { answer_contains: 'recovered' } }) },
      { reply },
    );
    expect((await evaluate()).evaluation.after).toMatchObject({ runs: 1, passes: 1, errors: 0 });
  });

  it('gives file tools a throwaway copy that hides secrets and the tasks', async () => {
    const files = {
      'notes.txt': 'kept',
      '.env': 'TOKEN=1',
      '.gitignore': 'ignored.txt',
      'ignored.txt': 'x',
      'golden.jsonl': '{"id":"a","turns":["Go"],"checks":{}}',
    };
    const reply = calling(() => [
      call('Write', { file_path: 'notes.txt', content: 'changed' }),
      call('Read', { file_path: 'notes.txt' }),
      call('Glob', { pattern: '**' }),
      call('Read', { file_path: '../outside' }),
    ]);
    const { firstRun, dir } = await openEngine(files, { reply });
    const [, read, listed, outside] = replyOf(await firstRun()).split(' | ');
    expect([read, listed]).toEqual(['1\tchanged', '.gitignore\nnotes.txt']);
    expect(outside).toMatch(/^!.*outside the project/);
    expect(readFileSync(join(dir, 'notes.txt'), 'utf8')).toBe('kept');
  });
});

describe('servers', () => {
  it('starts nothing until trusted, and asks again when the command changes', async () => {
    const { engine, evaluate, marks, trustAll } = await openEngine(
      { ...SHOP_FILES, ...oneTask() },
      { reply: () => 'Hi' },
      { trust: false },
    );
    await expect(evaluate()).rejects.toMatchObject({ problem: { code: 'untrusted' } });
    expect(existsSync(join(marks, 'started'))).toBe(false);
    await trustAll();
    await engine.addChange({
      kind: 'edit',
      files: [{ path: '.mcp.json', text: SHOP_FILES['.mcp.json'].replace('.mjs"', '.mjs","--more"') }],
    });
    expect((await engine.estimateRun({ mode: 'eval' })).untrusted).toMatchObject([
      { command: 'node server/shop.mjs --more' },
    ]);
  });

  it('keeps the key from a server, even one that asks for it by name', async () => {
    const entry = {
      command: 'node',
      args: ['server/shop.mjs'],
      env: { WANTED: '${ANTHROPIC_API_KEY}', COPY: '${ALIAS}', PLAIN: '${NOT_SET:-fallback}' },
    };
    const files = { ...SHOP_FILES, '.mcp.json': JSON.stringify({ mcpServers: { shop: entry } }), ...oneTask() };
    const { firstRun } = await openEngine(
      files,
      { reply: calling(() => [call('mcp__shop__environment')]) },
      { env: { ALIAS: KEY } },
    );
    const environment = JSON.parse(replyOf(await firstRun()));
    expect(environment).toMatchObject({ WANTED: '${ANTHROPIC_API_KEY}', COPY: '${ALIAS}', PLAIN: 'fallback' });
    expect(Object.keys(environment).filter((name) => /ANTHROPIC_API_KEY|ALIAS/.test(name))).toEqual([]);
  });

  it('says what a server printed when it will not start', async () => {
    const { evaluate } = await openEngine({
      ...SHOP_FILES,
      'server/shop.mjs': 'throw new Error("no database");',
      ...oneTask(),
    });
    const problem = {
      code: 'server-failed',
      file: '.mcp.json',
      message: expect.stringContaining('no database'),
      nextStep: expect.stringContaining('node server/shop.mjs'),
    };
    await expect(evaluate()).rejects.toMatchObject({ problem });
  });

  it('runs the variant’s own server source, and leaves no process behind', async () => {
    const reply = calling(() => [call('mcp__shop__get_order', { id: '1' })]);
    const { engine, firstRun, marks } = await openEngine({ ...SHOP_FILES, ...oneTask() }, { reply });
    await engine.addChange({
      kind: 'edit',
      files: [{ path: 'server/shop.mjs', text: SHOP_FILES['server/shop.mjs'].replace("'order '", "'edited '") }],
    });
    expect(replyOf(await firstRun())).toBe('edited 1');
    expect(() => process.kill(Number(readFileSync(join(marks, 'started'), 'utf8')), 0)).toThrow('ESRCH');
  });
});

describe('subagents and skills', () => {
  const desk = {
    ...SHOP_FILES,
    ...oneTask({ checks: { agents: 'orders' } }),
    'CLAUDE.md': 'Be brief.',
    '.claude/settings.json': '{"agent": "desk"}',
    '.claude/agents/desk.md': agentFile('desk', 'tools: Agent(orders)'),
    '.claude/agents/orders.md': agentFile(
      'orders',
      'tools: mcp__shop__get_order\nmodel: haiku',
      'You are orders. It costs $1.',
    ),
    '.claude/agents/unlisted.md': agentFile('unlisted'),
  };
  const delegating =
    (subagentReply, input = {}) =>
    (request) =>
      systemOf(request).includes('You are orders')
        ? subagentReply(request)
        : calling(() => [call('Agent', { subagent_type: 'orders', prompt: 'Find 7', ...input })])(request);

  it('gives a subagent its own prompt, model, tools and history', async () => {
    const { firstRun, server } = await openEngine(desk, { reply: delegating(() => 'Found') });
    expect((await firstRun()).passed).toBe(true);
    const [main, nested] = server.requests;
    expect([main.model, toolsOf(main)]).toEqual(['claude-sonnet-5-6', ['Agent']]);
    expect(main.tools[0].description).not.toContain('unlisted');
    expect([nested.model, toolsOf(nested), openingOf(nested)]).toEqual([
      'claude-haiku-5-5',
      ['mcp__shop__get_order'],
      'Find 7',
    ]);
    expect(systemOf(nested)).toMatch(/^You are orders[^]*Be brief/);
  });

  it('shows a folded skill’s body only once it is loaded, and follows it in route checks', async () => {
    const { engine, firstRun, server } = await openEngine(desk, {
      reply: calling(() => [call('Skill', { skill: 'orders', args: 'a b' })]),
    });
    await engine.addChange({ kind: 'fold', agent: 'orders' });
    const run = await firstRun();
    expect(toolsOf(server.requests[0])).toEqual(['mcp__shop__get_order', 'Skill']);
    expect(JSON.stringify(server.requests[0])).not.toContain('It costs');
    expect(replyOf(run)).toContain('You are orders. It costs $1.');
    expect(run.passed).toBe(true);
  });

  it('delivers a background subagent’s result before the run ends', async () => {
    const { firstRun, server } = await openEngine(desk, {
      reply: delegating(() => 'Found', { run_in_background: true }),
    });
    await firstRun();
    expect(server.requests.at(-1).messages.at(-1).content).toContain('orders has finished:\nFound');
  });

  const shaped = JSON.stringify({ conclusion: 'Found', evidence: [], actions: [], caveats: [] });
  it.each([
    [
      'accepts a result that is mended on its one retry',
      (request) => (request.messages.length === 1 ? 'prose' : shaped),
      shaped,
    ],
    [
      'reports a result that is still invalid',
      () => 'prose',
      "!The subagent's result is invalid (it is not one JSON object):\nprose",
    ],
  ])('called as a tool, %s', async (_, subagentReply, expected) => {
    const { engine, firstRun, server } = await openEngine(desk, { reply: delegating(subagentReply) });
    await engine.addChange({ kind: 'as-tool', agent: 'orders' });
    expect(replyOf(await firstRun())).toBe(expected);
    expect(server.requests).toHaveLength(4);
  });

  it('called as a tool, refuses a call that lacks a required input', async () => {
    const { engine, firstRun } = await openEngine(desk, { reply: delegating(() => shaped) });
    await engine.addChange({ kind: 'as-tool', agent: 'orders', inputs: ['order_id'] });
    expect(replyOf(await firstRun())).toMatch(/^!orders needs `order_id`/);
  });
});

describe('limits', () => {
  const endless = () => ({
    content: [call('Glob', { pattern: '*' })],
    usage: { input_tokens: 100_000, output_tokens: 10 },
  });

  it.each([
    [{ turns: 2 }, '2 model calls', 2],
    [{ tokens: 250_000 }, '250000 tokens', 3],
    [{ costUsd: 0.1 }, '$0.1', 1],
  ])('fails a run that uses up %o', async (budgets, words, calls) => {
    const { firstRun, server } = await openEngine(
      { ...oneTask(), '.loopfold/settings.json': JSON.stringify({ budgets }) },
      { reply: endless },
    );
    expect((await firstRun()).checks).toMatchObject([
      { check: 'finishes', ok: false, got: expect.stringContaining(words) },
    ]);
    expect(server.requests).toHaveLength(calls);
  });

  it.each(['max_tokens', 'refusal', 'model_context_window_exceeded'])(
    'fails a run that ends with %s, and runs none of its tools',
    async (stop_reason) => {
      const run = await (
        await openEngine(oneTask(), { reply: () => ({ content: [call('Glob', { pattern: '*' })], stop_reason }) })
      ).firstRun();
      expect([run.passed, run.trace.events.map(({ kind }) => kind)]).toEqual([false, ['user', 'model', 'stop']]);
    },
  );

  it('keeps thinking blocks and earlier turns as they were, across an empty reply', async () => {
    const thinking = { type: 'thinking', thinking: 'Hmm', signature: 'signed' };
    const replies = [[thinking, { type: 'text', text: 'One' }], [], 'Three'];
    const { firstRun, server } = await openEngine(
      oneTask({ turns: ['a', 'b', 'c'], customer: 'C-1', checks: { answer_contains: ['One', 'Three'] } }),
      { reply: () => replies.shift() },
    );
    expect((await firstRun()).passed).toBe(true);
    expect(server.requests[2].messages[1].content[0]).toEqual(thinking);
    expect(systemOf(server.requests[2])).toContain('C-1');
  });
});
