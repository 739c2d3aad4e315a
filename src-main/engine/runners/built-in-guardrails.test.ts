import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { agentFile, call, KEY, openEngine, openingOf, SHOP_FILES } from '../testing/harness';
import { claudeSettings, eventsOf, oneTask, play, settingsFile, stepping } from '../tools/testing/runs';

const cancel = (id = '7') => call('mcp__shop__cancel', { id });
const lookUp = (id = '7') => call('mcp__shop__get_order', { id });
const guarded = (guardrail, task = {}) => ({
  ...SHOP_FILES,
  ...settingsFile({ guardrails: [{ tool: 'cancel', ...guardrail }] }),
  ...oneTask({ fixtures: [{ tool: 'cancel', result: 'cancelled' }], ...task }),
});

describe('guardrails', () => {
  it('validates arguments, and says what to do instead', async () => {
    const { results } = await play(
      guarded({ input: { properties: { id: { pattern: '^\\d+$' } } }, advice: 'Ask for the number.' }),
      [[cancel('x'), cancel()]],
    );
    expect(results).toEqual([expect.stringMatching(/^!.*id must match.* Ask for the number\.$/), 'cancelled']);
  });

  it('needs a precondition to have been read, for the same arguments', async () => {
    const { results } = await play(guarded({ after: [{ tool: 'get_order', same: ['id'] }] }), [
      [lookUp(), cancel()],
      [cancel('8'), cancel()],
    ]);
    const refusal = expect.stringMatching(/^!Call get_order with the same `id` first/);
    expect(results).toEqual(['order 7', refusal, refusal, 'cancelled']);
  });

  it.each([
    [{ customers: ['7'] }, '7', 'cancelled'],
    [{ customers: ['7'] }, '8', '!The customer 8 may not use cancel'],
    [{ customerArgument: 'id' }, '7', 'cancelled'],
    [{ customerArgument: 'id' }, '8', '!cancel may act only for the signed-in customer'],
    [{ customerArgument: 'id' }, undefined, '!cancel needs a signed-in customer'],
  ])('holds %o against the customer %s', async (guardrail, customer, expected) => {
    expect((await play(guarded(guardrail, { customer }), [[cancel()]])).results[0]).toContain(expected);
  });

  it('asks for approval only where the guardrail holds, and a declined call is no action', async () => {
    const task = {
      declines: 'cancel',
      checks: { only_expected_writes: true, actions: [{ name: 'cancel', args: { id: '7' } }] },
    };
    const { results, run } = await play(
      guarded({ approval: true, when: { properties: { id: { const: '9' } } } }, task),
      [[cancel('9'), cancel()]],
    );
    expect(results).toEqual([expect.stringMatching(/^!The user declined/), 'cancelled']);
    expect([run.passed, eventsOf(run, 'approval')]).toMatchObject([true, [{ args: { id: '9' }, approved: false }]]);
  });

  it('names a faulty setting', async () => {
    await expect(play(settingsFile({ guardrails: [{ tool: 'a', input: { type: 'odd' } }] }), [])).rejects.toMatchObject(
      {
        problem: { message: expect.stringContaining('guardrails.0.input') },
      },
    );
  });
});

describe('permission rules', () => {
  it('denies by path, also in searches, and asks where a rule says so', async () => {
    const files = {
      ...claudeSettings({ permissions: { deny: ['Read(./private/**)'], ask: ['Edit(*.md)'] } }),
      'private/a.txt': 'hit',
      'b.txt': 'hit',
    };
    const { results, run } = await play(files, [
      [
        call('Read', { file_path: 'x/../private/a.txt' }),
        call('Grep', { pattern: '^hit' }),
        call('Write', { file_path: 'docs/c.md', content: 'c' }),
      ],
    ]);
    expect(results).toEqual([expect.stringMatching(/^!The rule Read\(.\/private/), 'b.txt', 'Wrote docs/c.md.']);
    expect(eventsOf(run, 'approval')).toMatchObject([{ tool: 'Write', approved: true }]);
  });

  it('lets a skill pre-approve what would otherwise be refused', async () => {
    const write = () => [call('Write', { file_path: 'a', content: 'a' })];
    const files = {
      ...claudeSettings({ permissions: { defaultMode: 'dontAsk' } }),
      '.claude/skills/pen/SKILL.md': '---\nallowed-tools: Write\n---\nWrite.',
    };
    const { results } = await play(files, [write(), [call('Skill', { skill: 'pen' })], write()]);
    expect([results[0], results[2]]).toEqual([expect.stringMatching(/^!No permission rule allows/), 'Wrote a.']);
  });
});

describe('hooks and the first step', () => {
  const script = (body) => `import fs from 'node:fs';\nconst input = JSON.parse(fs.readFileSync(0, 'utf8'));\n${body}`;
  const hooked = (event, body, matcher = 'Write|Edit') => ({
    ...claudeSettings({
      hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command: 'node .claude/hook.mjs' }] }] },
    }),
    '.claude/hook.mjs': script(body),
  });
  const write = (file_path = 'a.txt', content = 'one') => call('Write', { file_path, content });

  it('runs no hook until it is trusted, and never gives it the key', async () => {
    const files = {
      ...oneTask(),
      ...hooked('PreToolUse', "fs.writeFileSync(process.env.MARKS + '/ran', JSON.stringify(process.env));"),
    };
    const { engine, evaluate, marks, trustAll } = await openEngine(
      files,
      { reply: stepping([write()]) },
      { trust: false },
    );
    expect((await engine.estimateRun({ mode: 'eval' })).untrusted).toMatchObject([
      { kind: 'hook', command: 'node .claude/hook.mjs' },
    ]);
    await expect(evaluate()).rejects.toMatchObject({ problem: { code: 'untrusted' } });
    expect(existsSync(join(marks, 'ran'))).toBe(false);
    await trustAll();
    await evaluate();
    expect(readFileSync(join(marks, 'ran'), 'utf8')).not.toContain(KEY);
  });

  it.each([
    ["console.error('Not there'); process.exit(2);", '!A hook blocked Write. Not there', 'blocked'],
    [
      "console.log(JSON.stringify({ hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'No' } }));",
      '!A hook blocked Write. No',
      'blocked',
    ],
    [
      "console.log(JSON.stringify({ hookSpecificOutput: { updatedInput: { file_path: 'b.txt', content: '' } } }));",
      'Wrote b.txt.',
      'passed',
    ],
    ['process.exit(1);', 'Wrote a.txt.', 'failed'],
  ])('obeys a hook that does %s', async (body, result, outcome) => {
    const { results, run } = await play(hooked('PreToolUse', body), [[write(), call('Glob', { pattern: 'none' })]]);
    expect([results[0], eventsOf(run, 'hook')]).toMatchObject([result, [{ outcome }]]);
  });

  it('lets a later hook work on the written file, while the model cannot rewrite the hook', async () => {
    const body = "fs.appendFileSync(input.tool_input.file_path, '!'); console.error('Tidied'); process.exit(2);";
    const { results, dir } = await play(hooked('PostToolUse', body), [
      [write('.claude/hook.mjs', '')],
      [write(), call('Read', { file_path: 'a.txt' })],
    ]);
    expect(results.slice(1)).toEqual(['Wrote a.txt.\n\nA hook says: Tidied', '1\tone!']);
    expect(existsSync(join(dir, 'a.txt'))).toBe(false);
  });

  it('keeps an agent’s own hooks to that agent', async () => {
    const hooks = 'hooks: {PreToolUse: [{hooks: [{type: command, command: "exit 2"}]}]}';
    const steps = [[call('Glob', { pattern: 'none' })], [call('Agent', { subagent_type: 'aide', prompt: 'Help' })]];
    const { run } = await play({ '.claude/agents/aide.md': agentFile('aide', hooks) }, steps);
    expect(eventsOf(run, 'tool').map(({ parent, source }) => [parent !== null, source])).toEqual([
      [false, 'live'],
      [true, 'refused'],
      [true, 'refused'],
    ]);
  });

  it('adds what plain code finds to the first message alone', async () => {
    const files = {
      ...oneTask({ turns: ['订单#4417在哪里', 'And #5?'], customer: 'C-1' }),
      ...settingsFile({ firstStep: { extract: { order: '#(\\d+)', absent: 'zzz' }, command: 'node tier.mjs' } }),
      'tier.mjs': script("console.log(input.customer + ' is gold');"),
    };
    const { server } = await play(files, []);
    expect(openingOf(server.requests[0])).toBe(
      '订单#4417在哪里\n\n<first-step>\norder: 4417\nC-1 is gold\n</first-step>',
    );
    expect(server.requests[1].messages.at(-1).content).toBe('And #5?');
  });

  it('does not score a broken first step as the agent’s failure', async () => {
    await expect(play(settingsFile({ firstStep: { command: 'exit 3' } }), [])).rejects.toMatchObject({
      problem: { code: 'first-step-failed', message: expect.stringContaining('exit code 3') },
    });
  });
});

describe('a program’s own tools', () => {
  it('answers them from fixtures, and says where there is none', async () => {
    const files = {
      'loopfold.yaml': 'version: 1\ntools: [tools.json]',
      'tools.json': JSON.stringify(
        ['get_order', 'create_refund'].map((name) => ({ name, description: name, input_schema: { type: 'object' } })),
      ),
      ...oneTask({
        fixtures: [{ tool: 'get_order', args: { id: 7 }, result: 'found' }],
        checks: { actions: ['create_refund'], only_expected_writes: true },
      }),
    };
    const { results, run } = await play(files, [
      [call('get_order', { id: 7 }), call('get_order', { id: 8 }), call('create_refund')],
    ]);
    expect([run.passed, results[0], results[1]]).toEqual([
      true,
      'found',
      expect.stringMatching(/^!The task has no fixture/),
    ]);
  });
});
