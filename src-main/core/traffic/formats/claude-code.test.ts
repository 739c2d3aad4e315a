import { expect, test } from 'vitest';
import { conversationsOf, outline, readFile } from '../testing/read';
import { delegate, jsonl, sessionFiles, Transcript, use } from '../testing/rows';

const tokensFor = (replies) => ({ input: 10 * replies, output: 5 * replies, cacheWrite: 0, cacheRead: 100 * replies });

test('counts a message once, at its largest usage, and nests a subagent under its call', () => {
  const [conversation] = conversationsOf(...Object.values(sessionFiles('s1', ['orders'])));
  expect(conversation).toMatchObject({
    tokens: tokensFor(4),
    modelCalls: 4,
    title: 'Where is order s1?',
    isPartlyCounted: false,
  });
  expect(outline(conversation)).toEqual([
    'user:Where is order s1?',
    'agent:orders',
    'orders/tool:mcp__shop__get_order',
  ]);
  expect(conversation.events[1]).toMatchObject({
    text: 'One moment.',
    start: 0,
    end: 2000,
    calls: [{ name: 'Agent' }],
  });
  expect(conversation.events[2]).toMatchObject({
    requestedBy: 1,
    result: 'It ships as ZX900.',
    start: 2000,
    end: 7000,
  });
});

test('tells inline sidechains apart by their parents, and gives none to a call that failed first', () => {
  const main = new Transcript('s')
    .user('Go')
    .reply('m1', delegate('bad', 'a', 'Same'))
    .result('bad', 'No', undefined, true);
  main.reply('m2', delegate('one', 'b', 'Same'), delegate('two', 'c', 'Other'));
  const [second, first] = ['Other', 'Same'].map((prompt) =>
    main
      .subagent(prompt)
      .user(prompt)
      .reply(prompt, use(`use ${prompt}`, prompt))
      .rows.map((row) => ({ ...row, agentId: undefined })),
  );
  const [conversation] = conversationsOf(jsonl([...main.rows, second[0], first[0], first[1], second[1]]));
  expect(outline(conversation).filter((line) => line.includes('/'))).toEqual(['b/tool:Same', 'c/tool:Other']);
});

test('a background subagent lasts until its notice, whose text is its result', () => {
  const main = new Transcript('s').user('Go').reply('m1', delegate('call', 'scout'));
  main.result('call', 'Launched', { status: 'async_launched', agentId: 'a1' }).reply('m2', 'Waiting');
  main.user('<task-notification><tool-use-id>call</tool-use-id><result>Found it</result></task-notification>');
  const [conversation] = conversationsOf(main.text);
  expect(outline(conversation)).toEqual(['user:Go', 'agent:scout']);
  expect(conversation.events[2]).toMatchObject({ result: 'Found it', start: 1000, end: 4000 });
});

test('the file of a resumed subagent is shared out between its calls', () => {
  const main = new Transcript('s').user('Go').reply('m1', delegate('one', 'scout'));
  const sub = main.subagent('a1').reply('m2', use('u1', 'Read'));
  main.time = sub.time;
  main.result('one', 'Half', { agentId: 'a1' }).reply('m3', delegate('two', 'scout'));
  sub.time = main.time;
  sub.reply('m4', use('u2', 'Grep'));
  main.result('two', 'All', { agentId: 'a1' });
  expect(outline(conversationsOf(main.text, sub.text)[0]).slice(1)).toEqual([
    'agent:scout',
    'scout/tool:Read',
    'agent:scout',
    'scout/tool:Grep',
  ]);
});

test('a loop that no call began adds its tokens and no subagent call', () => {
  const main = new Transcript('s').user('Go').reply('m1', 'Done');
  const [conversation] = conversationsOf(main.text, main.subagent('a1').user('Warmup').reply('m2', 'Ready').text);
  expect(conversation).toMatchObject({ tokens: tokensFor(2), agents: [], turns: 1 });
});

test('a subagent that is still running is placed by its meta file', () => {
  const main = new Transcript('s').user('Go').reply('m1', delegate('call', 'scout'));
  const file = readFile(main.subagent('a1').reply('m2', use('u', 'Read')).text, {
    id: 'a1',
    meta: { toolUseId: 'call' },
  });
  expect(outline(conversationsOf(file, main.text)[0])).toContain('scout/tool:Read');
});

test.each([
  ['its own', (row) => ({ ...row, sessionId: 'new', uuid: `copy ${row.uuid}` })],
  ['the old', (row) => row],
])('a resumed session that copies rows under %s id is one conversation, in either order', (_, copy) => {
  const old = new Transcript('old').user('First').reply('m1', 'One');
  const resumed = new Transcript('new', '2026-12-02T10:00:00Z');
  resumed.rows = old.rows.map(copy);
  resumed.user('Second').reply('m2', 'Two');
  for (const files of [
    [old.text, resumed.text],
    [resumed.text, old.text],
  ])
    expect(conversationsOf(...files)).toMatchObject([{ turns: 2, tokens: tokensFor(2) }]);
});

test('only what the user typed is a turn', () => {
  const main = new Transcript('s')
    .user('<command-name>/model</command-name>')
    .user('<local-command-stdout>Set</local-command-stdout>');
  main.user('<command-message>ship</command-message><command-name>/ship</command-name><command-args>7</command-args>');
  main
    .user('Base directory for this skill: x', { isMeta: true })
    .reply('m1', 'Yes')
    .user('[Request interrupted by user]');
  main.user('A summary', { isCompactSummary: true }).user('<system-reminder>Hidden</system-reminder>Thanks');
  expect(outline(conversationsOf(main.text)[0])).toEqual(['user:/ship 7', 'skill:ship', 'user:Thanks']);
});

test('prices an hour’s cache entry at twice the input', () => {
  const usage = {
    input_tokens: 0,
    cache_creation_input_tokens: 1e6,
    cache_creation: { ephemeral_1h_input_tokens: 1e6 },
  };
  const main = new Transcript('s').row({ type: 'assistant', message: { id: 'm', model: 'claude-sonnet-5', usage } });
  expect(conversationsOf(main.text)[0].costUsd).toBeCloseTo(4);
});

test('counts what it cannot use, by cause, and reads the rest', () => {
  const main = new Transcript('s').user('Go').row({ type: 'hologram' }).row({ type: 'hologram' }).row({ type: 'user' });
  main.row({ type: 'api-request-blob', message: { id: 'm9', usage: { input_tokens: 9 } } }).reply('m1', 'Done');
  const file = readFile(`${main.text}oops\n7\n{"type":"assist`);
  expect(conversationsOf(file)).toMatchObject([{ tokens: tokensFor(1) }]);
  expect(file.skipped).toEqual([
    { cause: 'unknown row type "hologram"', line: 2, count: 2 },
    { cause: 'a message row without a message', line: 4, count: 1 },
    { cause: 'not valid JSON', line: 7, count: 1 },
    { cause: 'not a JSON object', line: 8, count: 1 },
    { cause: 'a half-written last line', line: 9, count: 1 },
  ]);
});

const stream = (id, listed, ...reported) =>
  jsonl([
    {
      type: 'assistant',
      session_id: 's',
      message: { id, content: [], usage: { input_tokens: listed, output_tokens: 1 } },
    },
    ...reported.map((inputTokens) => ({
      type: 'result',
      session_id: 's',
      modelUsage: { m: { inputTokens, outputTokens: inputTokens } },
    })),
  ]);

test.each([
  ['the last report of a process', [stream('m1', 10, 20, 50)], 50],
  ['a resumed process that reports the whole session', [stream('m1', 100, 110), stream('m2', 200, 320)], 320],
  ['a resumed process that reports only itself', [stream('m1', 100, 110), stream('m2', 200, 210)], 320],
])('stream-json takes its totals from %s', (_, files, total) => {
  expect(conversationsOf(...files)).toMatchObject([
    { format: 'stream-json', tokens: { input: total, output: total }, isPartlyCounted: false },
  ]);
});

test('stream-json that was cut off before its report is marked as partly counted', () => {
  expect(conversationsOf(stream('m1', 10))).toMatchObject([{ tokens: { input: 10 }, isPartlyCounted: true }]);
});
