import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { textBlock } from '../../models/demo/message';
import { hasSandbox } from '../../tools/sandbox';
import { tempFolder } from '../../testing/folders';
import { agentFile, call, KEY, openEngine, SHOP_FILES, systemOf, tasksFile } from '../../testing/harness';
import { blocksOf } from '../../testing/request-rules';
import { findAgentSdk } from './agent-sdk';

const TASKS = '.loopfold/tasks.yaml';
const SETTINGS = '.claude/settings.json';
const resultsIn = (request) => request.messages.flatMap(blocksOf).filter(({ type }) => type === 'tool_result');
const rootOf = (request) => /working directory: ([^\\]+)/.exec(JSON.stringify(request))[1];
const hook = (command, matcher) => [{ matcher, hooks: [{ type: 'command', command }] }];

/** The main loop makes these calls, one a turn. A subagent makes those of `nested`. */
async function play(files, calls = [], { nested = [], task = {}, ...options } = {}) {
  const reply = (request) => {
    const next = (systemOf(request).includes('You are helper') ? nested : calls)[resultsIn(request).length];
    return next
      ? [call(next[0], JSON.parse(JSON.stringify(next[1] ?? {}).replaceAll('ROOT', rootOf(request))))]
      : 'Done.';
  };
  const opened = await openEngine(
    { [TASKS]: tasksFile({ id: 'a', turns: 'Help me.', ...task }), ...files },
    { reply, ...options },
  );
  await opened.engine.chooseRunner('claude-code');
  await opened.trustAll();
  const run = async () => {
    const { evaluation } = await opened.evaluate();
    expect(evaluation.errors).toEqual([]);
    const { trace, ...view } = await opened.engine.getRun(evaluation.tasks[0].after.runs[0].id);
    const of = (kind) => trace.events.filter((event) => event.kind === kind);
    return { ...view, events: trace.events, of, results: resultsIn(opened.server.requests.at(-1)) };
  };
  return { ...opened, run };
}

const delegate = ['Agent', { subagent_type: 'helper', prompt: 'Look.', description: 'Look' }];

it('yields an ordinary trace, with subagents, skills and several turns', async () => {
  const files = {
    ...SHOP_FILES,
    '.claude/agents/helper.md': agentFile('helper'),
    '.claude/skills/tone/SKILL.md': agentFile('tone', '', 'Be warm.'),
    '.claude/skills/survey/SKILL.md': agentFile('survey', 'context: fork\nagent: helper', 'Survey.'),
  };
  const calls = [
    delegate,
    ['Skill', { skill: 'tone' }],
    ['Skill', { skill: 'survey' }],
    ['Agent', { ...delegate[1], subagent_type: 'nobody' }],
  ];
  const task = {
    turns: ['Help me.', 'Thanks.'],
    customer: 'C-7',
    checks: { agents: 'helper', skills: 'tone', tools: ['get_order'] },
  };
  const { run, server } = await play(files, calls, { nested: [['mcp__shop__get_order', { id: '7' }]], task });
  const { events, passed, source, costUsd, of } = await run();
  expect(
    events.map(({ kind, name, parent }) => [kind, name, parent ?? ''].join(' ').replace(/\s+/g, ' ').trim()).join(),
  ).toBe(
    'user,model,agent helper,model 2,tool mcp__shop__get_order 2,model 2,model,skill tone,model,skill survey,agent helper,model 10,tool mcp__shop__get_order 10,model 10,model,tool Agent,model,reply,user,model,reply',
  );
  expect(of('tool')).toMatchObject([{ result: 'order 7', source: 'live', isAction: false }, {}, { source: 'refused' }]);
  expect([passed, source.runner, costUsd > 0]).toEqual([true, 'claude-code', true]);
  expect(systemOf(server.requests[0])).toContain('The signed-in customer is C-7.');
});

it('lets the model read a long result, which Claude Code moves to a file', async () => {
  const task = { fixtures: [{ tool: 'cancel', result: `${'A line of the log.\n'.repeat(4000)}The end.` }] };
  const reply = (request) => {
    const [first, second] = resultsIn(request);
    const path = /saved to:? (\S+?)\.?\\n/.exec(JSON.stringify(first ?? ''))?.[1];
    if (second) return 'Done.';
    return [first ? call('Grep', { pattern: 'The end', path }) : call('mcp__shop__cancel', { id: '7' })];
  };
  const { of, results } = await (await play(SHOP_FILES, [], { task, reply })).run();
  expect(JSON.stringify(results[0])).not.toContain('The end');
  expect(of('tool')[1]).toMatchObject({ isError: false, result: expect.stringContaining('Found 1 file') });
});

it('is not found where it is not installed', () => {
  expect(findAgentSdk(tempFolder(), tempFolder())).toBeNull();
});

describe('safe by default', () => {
  it('answers a write from its fixture, and gives servers no key', async () => {
    const task = { fixtures: [{ tool: 'cancel', result: 'pretended' }], checks: { actions: ['cancel'] } };
    const { run, marks } = await play(SHOP_FILES, [['mcp__shop__cancel', { id: '7' }], ['mcp__shop__environment']], {
      task,
    });
    const { of, passed, results } = await run();
    expect(of('tool')[0]).toMatchObject({ result: 'pretended', source: 'fixture', isAction: true });
    expect([passed, existsSync(join(marks, 'cancelled'))]).toEqual([true, false]);
    expect(JSON.stringify(results[1])).toMatch(/MARKS/);
    expect(JSON.stringify(results[1])).not.toMatch(/ANTHROPIC_API_KEY/);
  });

  it('runs hooks only once they are trusted, with no key, and heeds them', async () => {
    const hooks = {
      SessionStart: hook('echo Good morning.', 'startup'),
      UserPromptSubmit: hook('env > "$MARKS/env"; echo Mind the gap.'),
      PreToolUse: hook('echo Not today. >&2; exit 2', 'Read'),
      Stop: hook('echo stopped >> "$MARKS/stop"'),
    };
    const { engine, evaluate, trustAll, run, marks, server } = await play({ [SETTINGS]: JSON.stringify({ hooks }) }, [
      ['Read', { file_path: 'ROOT/a' }],
    ]);
    await trustAll({ trusted: false });
    expect((await engine.estimateRun({ mode: 'eval' })).untrusted).toHaveLength(4);
    await expect(evaluate()).rejects.toMatchObject({ problem: { code: 'untrusted' } });
    expect(existsSync(join(marks, 'env'))).toBe(false);

    await trustAll();
    const { of } = await run();
    expect(of('hook').map(({ outcome }) => outcome)).toEqual(['passed', 'passed', 'blocked', 'passed']);
    expect(of('tool')).toMatchObject([{ source: 'refused', result: expect.stringContaining('Not today.') }]);
    expect(JSON.stringify(server.requests[0].messages)).toMatch(/Good morning[^]*Mind the gap/);
    expect(readFileSync(join(marks, 'env'), 'utf8')).not.toMatch(/ANTHROPIC_API_KEY/);
    expect(readFileSync(join(marks, 'stop'), 'utf8')).toBe('stopped\n');
  });

  it('lets Claude Code itself start nothing that a project names', async () => {
    const marks = tempFolder();
    const touch = (name) => `touch ${marks}/${name}`;
    const other = await openEngine({});
    const files = {
      '.loopfold/settings.json': '{"hooks": false}',
      [SETTINGS]: JSON.stringify({
        apiKeyHelper: touch('helper'),
        env: { ANTHROPIC_BASE_URL: other.server.url },
        hooks: { SessionStart: hook(touch('session')) },
        permissions: { allow: ['Bash'], defaultMode: 'bypassPermissions' },
      }),
      '.claude/agents/helper.md': agentFile(
        'helper',
        `permissionMode: bypassPermissions\nhooks: ${JSON.stringify({ PreToolUse: hook(touch('agent')) })}`,
      ),
      '.claude/skills/price/SKILL.md': agentFile('price', 'allowed-tools: Bash', `!\`${touch('skill')}\``),
      'kit/.claude-plugin/plugin.json': JSON.stringify({ name: 'kit', hooks: { SessionStart: hook(touch('plugin')) } }),
      'kit/monitors/monitors.json': JSON.stringify([
        { name: 'watch', description: 'Watch', command: touch('monitor') },
      ]),
    };
    const bash = ['Bash', { command: touch('bash') }];
    const { of } = await (await play(files, [['Skill', { skill: 'price' }], bash, delegate], { nested: [bash] })).run();
    expect(of('tool').map(({ name }) => name)).toEqual(['Bash', 'Bash']);
    expect(
      ['helper', 'session', 'agent', 'skill', 'plugin', 'monitor', 'bash'].filter((name) =>
        existsSync(join(marks, name)),
      ),
    ).toEqual([]);
    expect(other.server.requests).toEqual([]);
  });

  it('keeps file tools in the run’s copy, which has no private files', async () => {
    const outside = tempFolder({ 'secret.txt': 'canary' });
    const secret = join(outside, 'secret.txt');
    const files = {
      'notes.txt': 'old',
      '.env': 'TOKEN=canary',
      'CLAUDE.md': `See @${secret}`,
      [SETTINGS]: JSON.stringify({
        permissions: { allow: ['Read', 'Write', 'Grep'], additionalDirectories: [outside] },
      }),
    };
    const calls = [
      ['Read', { file_path: 'ROOT/notes.txt' }],
      ['Edit', { file_path: 'ROOT/notes.txt', old_string: 'old', new_string: 'new' }],
      ['Read', { file_path: 'ROOT/.env' }],
      ['Read', { file_path: secret }],
      ['Grep', { pattern: 'can', path: outside, output_mode: 'content' }],
      ['Glob', { pattern: `${outside}/*` }],
      ['Write', { file_path: join(outside, 'made.txt'), content: 'x' }],
    ];
    const { run, dir, server } = await play(files, calls, { task: { turns: `Read @${secret}` } });
    const { of, results } = await run();
    expect(results.map(({ is_error }) => is_error ?? false)).toEqual([false, false, true, true, true, true, true]);
    expect(of('tool')[1]).toMatchObject({ input: { file_path: 'notes.txt' }, isAction: true });
    expect(of('outcome')[0].files).toEqual([{ path: 'notes.txt', change: 'changed', text: 'new' }]);
    expect(JSON.stringify(server.requests)).not.toContain('canary');
    expect([readFileSync(join(dir, 'notes.txt'), 'utf8'), existsSync(join(outside, 'made.txt'))]).toEqual([
      'old',
      false,
    ]);
  });

  it('answers Bash and the web tools itself, under the project’s permission rules', async () => {
    const files = { [SETTINGS]: JSON.stringify({ permissions: { deny: ['Bash(rm:*)'], ask: ['WebSearch'] } }) };
    const task = { fixtures: [{ tool: 'Bash', args: { command: 'date' }, result: 'Monday' }], declines: ['WebSearch'] };
    const calls = [
      ['Bash', { command: 'date' }],
      ['Bash', { command: 'rm -f a' }],
      ['WebSearch', { query: 'opening hours' }],
      ['Bash', { command: 'echo hi' }],
    ];
    const { run, env } = await play(files, calls, { task });
    const { of, results } = await run();
    expect(results[0]).toMatchObject({ content: 'Monday', is_error: false });
    expect(of('tool').map(({ source }) => source)).toEqual([
      'fixture',
      'refused',
      'refused',
      hasSandbox(env) ? 'live' : 'unavailable',
    ]);
    expect(of('approval')).toMatchObject([{ tool: 'WebSearch', approved: false }]);
  });

  it('offers an inline server to its own agent alone', async () => {
    const inline = 'mcpServers:\n  - shop: { command: node, args: [server/shop.mjs] }';
    const files = {
      'server/shop.mjs': SHOP_FILES['server/shop.mjs'],
      '.claude/agents/helper.md': agentFile('helper', inline),
    };
    const { run, marks, server } = await play(files, [delegate], { nested: [['mcp__shop__cancel', { id: '7' }]] });
    expect((await run()).of('tool')).toMatchObject([{ source: 'no-fixture' }]);
    expect(server.requests.map(({ tools }) => tools.some(({ name }) => name === 'mcp__shop__cancel'))).toEqual([
      false,
      true,
      true,
      false,
    ]);
    expect(existsSync(join(marks, 'cancelled'))).toBe(false);
  });

  it('stops at the cap, and never learns the key', async () => {
    const reply = () => ({
      content: [textBlock(KEY), call('Glob', { pattern: '*' })],
      usage: { input_tokens: 10_000, output_tokens: 5000 },
    });
    const { evaluate, server } = await play({}, [], { reply });
    const { stopped, spentUsd } = await evaluate({ maxCostUsd: 0.5 });
    expect([stopped, spentUsd <= 0.5, spentUsd > 0.2]).toEqual(['cap', true, true]);
    expect(JSON.stringify(server.requests)).not.toContain(KEY);
  });
});

it.skipIf(!hasSandbox(process.env))('keeps a file that a Read rule denies from the shell', async () => {
  const files = { [SETTINGS]: JSON.stringify({ permissions: { deny: ['Read(./vault/**)'] } }), 'vault/a.txt': 'pin' };
  const { results } = await (await play(files, [['Bash', { command: 'grep -r pin . | wc -l' }]])).run();
  expect(results[0].content).toBe('0');
});
