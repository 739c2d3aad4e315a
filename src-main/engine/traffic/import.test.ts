import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DESK_SPANS, exportOf } from '../../core/traffic/testing/spans';
import { tempFolder, writeFiles } from '../testing/folders';
import { agentFile, call, openEngine, resultsOf, SHOP_FILES } from '../testing/harness';
import { jsonl, largeTraffic, openProject, sessionFiles, Transcript, use } from './testing/transcripts';

const failure = (code, message = '') => ({ problem: { code, message: expect.stringContaining(message) } });

test('importing again adds only what is new, and a trace outlives its files', async () => {
  const { engine } = await openProject();
  const logs = tempFolder({ ...sessionFiles('s1', ['orders']), ...sessionFiles('s2', []) });
  expect(await engine.importTraffic([logs])).toMatchObject({ added: 2, files: { read: 3, unchanged: 0 } });
  expect(await engine.importTraffic([logs])).toMatchObject({ added: 0, updated: 0, files: { read: 0, unchanged: 3 } });
  expect(await engine.importTraffic([tempFolder(sessionFiles('s1', ['orders']))])).toMatchObject({
    added: 0,
    updated: 0,
  });

  const more = new Transcript('s1', '2026-12-03T10:00:00Z').user('And now?').reply('late', 'Soon').text;
  rmSync(join(logs, 's1'), { recursive: true });
  appendFileSync(join(logs, 's1.jsonl'), more.slice(0, -20));
  expect(await engine.importTraffic([logs])).toMatchObject({
    updated: 1,
    skippedRows: [{ cause: 'a half-written last line', line: 7 }],
  });
  appendFileSync(join(logs, 's1.jsonl'), more.slice(-20));
  expect(await engine.importTraffic([logs])).toMatchObject({ updated: 1, skippedRows: [] });

  rmSync(logs, { recursive: true });
  expect(await engine.getTraffic()).toMatchObject({
    conversations: 2,
    tokens: { input: 60, output: 30 },
    agents: [{ name: 'orders', calls: 1 }],
  });
  expect(JSON.stringify((await engine.getConversation(1)).trace)).toContain('order s1 ships as ZX900');
});

test('a session that links two held conversations joins them', async () => {
  const { engine } = await openProject();
  const [first, second] = ['m1', 'm2'].map((id) => new Transcript(id).reply(id, 'Hi').text);
  await engine.importTraffic([tempFolder({ 'a.jsonl': first, 'b.jsonl': second })]);
  await engine.importTraffic([tempFolder({ 'c.jsonl': new Transcript('c').reply('m1', 'Hi').reply('m2', 'Hi').text })]);
  await engine.importTraffic([tempFolder({ 'b.jsonl': second })]);
  expect(await engine.getTraffic()).toMatchObject({ conversations: 1, tokens: { input: 20 } });
});

test('files as people save them give the same totals, or the cause', async () => {
  const text = sessionFiles('s', [])['s.jsonl'];
  const spans = JSON.stringify(JSON.parse(exportOf(...DESK_SPANS)), null, 2);
  const logs = tempFolder({
    'windows.JSONL': `\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`,
    'list.json': `[${sessionFiles('t', [])['t.jsonl'].trim().replaceAll('\n', ',')}]`,
    'spans.json': `${spans}\n${spans.replaceAll('"aa"', '"bb"')}`,
    'long.jsonl': new Transcript('u').user('界'.repeat(2_000_000)).reply('m', 'Yes').text,
    'package.json': '{"type":"module"}',
    'wide.jsonl': Buffer.from(`\uFEFF${text}`, 'utf16le'),
  });
  const { engine } = await openProject();
  expect(await engine.importTraffic([logs])).toMatchObject({
    added: 5,
    skippedRows: [],
    skippedFiles: [{ file: join(logs, 'wide.jsonl'), cause: expect.stringContaining('UTF-8') }],
  });
  expect((await engine.getTraffic()).tokens.output).toBe(3 * 5 + 2 * 30);
});

test('a path without traffic is refused, and leaves nothing behind', async () => {
  const { engine, dir } = await openProject();
  await expect(engine.importTraffic([join(dir, 'CLAUDE.md')])).rejects.toMatchObject(failure('no-traffic'));
  await expect(engine.importTraffic([join(dir, 'gone')])).rejects.toMatchObject(failure('no-such-file'));
  expect(await engine.getTraffic()).toMatchObject({ conversations: 0, tokens: { input: 0 } });
  expect(existsSync(join(dir, '.loopfold'))).toBe(false);
});

test('the key is not stored, even where a transcript printed it', async () => {
  const { engine, dir } = await openProject(undefined, { ANTHROPIC_API_KEY: 'proxy-key-123456' });
  const { text } = new Transcript('s')
    .user('proxy-key-123456')
    .reply('m', use('u', 'Bash'))
    .result('u', 'K=sk-ant-api03-abcdefghijklmnop');
  await engine.importTraffic([tempFolder({ 's.jsonl': text })]);
  const stored = ['runs.db', 'runs.db-wal']
    .map((name) => join(dir, '.loopfold', name))
    .filter(existsSync)
    .map((file) => readFileSync(file, 'latin1'))
    .join('');
  expect(stored).toContain('K=[API key]');
  expect(stored).not.toMatch(/proxy-key|sk-ant-api/);
});

test('a large import tells its exact tokens first, can be cancelled, and is finished by the next', async () => {
  const { logs, conversations, tokens } = largeTraffic();
  const told = [];
  const { engine } = await openProject(undefined, {}, ({ state }) => {
    if (state?.tokens && told.push(state.tokens) === 1) void engine.cancelImport();
  });
  expect(await engine.importTraffic([logs])).toMatchObject({ isCancelled: true });
  expect(told[0]).toEqual(tokens);
  expect((await engine.getTraffic()).conversations).toBeLessThan(conversations);
  await engine.importTraffic([logs]);
  expect(await engine.getTraffic()).toMatchObject({ conversations, tokens });
});

test('conversations are found by text, subagent, tool, chain and error, a page at a time', async () => {
  const { engine } = await openProject();
  const failed = new Transcript('s3', '2026-12-03T10:00:00Z')
    .user('Cancel')
    .reply('m', use('u', 'Bash'))
    .result('u', 'No', undefined, true);
  const files = {
    ...sessionFiles('s1', ['orders', 'shipping'], { question: 'Où est mon CAFÉ à 100%?' }),
    ...sessionFiles('s2', ['orders'], { start: '2026-12-02T10:00:00Z', question: '我的订单' }),
    's3.jsonl': failed.text,
  };
  await engine.importTraffic([tempFolder(files)]);
  const found = async (query) => (await engine.listConversations(query)).conversations.map(({ id }) => id);
  expect(await found({})).toEqual([3, 2, 1]);
  expect(await engine.listConversations({ offset: 1, limit: 1 })).toMatchObject({
    total: 3,
    conversations: [{ title: '我的订单' }],
  });
  expect(await found({ text: 'café zx900' })).toEqual([1]);
  expect(await found({ text: '订单' })).toEqual([2]);
  expect(await found({ text: '%' })).toEqual([1]);
  expect(await found({ agent: 'orders' })).toEqual([2, 1]);
  expect(await found({ agent: 'order' })).toEqual([]);
  expect(await found({ chain: ['shipping', 'orders'] })).toEqual([1]);
  expect(await found({ hasError: true })).toEqual([3]);
  expect(await found({ tool: 'mcp__shop__get_order', hasError: true })).toEqual([]);
});

test('offers the transcripts of the folder and its worktrees, until they are imported', async ({ skip }) => {
  const root = tempFolder({ 'repo/app/CLAUDE.md': 'Help.' });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', '-C', join(root, 'repo'), ...args], {
      stdio: 'ignore',
    });
  try {
    git('init');
  } catch {
    skip('git is not installed');
  }
  git('add', '.');
  git('commit', '--no-gpg-sign', '-m', 'Start');
  git('worktree', 'add', '--detach', join(root, 'other tree'));
  const folderOf = (path) => join(root, 'claude/projects', join(root, path).replace(/[^a-zA-Z0-9]/g, '-'));
  for (const [index, path] of ['repo/app', 'other tree/app', 'repo/app-two'].entries())
    writeFiles(folderOf(path), sessionFiles(`s${index}`, ['a']));

  for (const opened of ['repo/app', 'other tree/app']) {
    const { engine, dir } = await openProject(join(root, opened), { CLAUDE_CONFIG_DIR: join(root, 'claude') });
    const offer = await engine.getTrafficOffer();
    expect(offer).toMatchObject({ files: 4, folders: [folderOf('other tree/app'), folderOf('repo/app')] });
    expect(existsSync(join(dir, '.loopfold'))).toBe(false);
    await engine.importTraffic(offer.folders);
    expect(await engine.getTrafficOffer()).toEqual({ files: 0, bytes: 0, folders: [] });
  }
});

test('an offer leaves out the conversations of a folder that Claude Code gives the same name', async () => {
  const root = tempFolder({ '客服/CLAUDE.md': 'Help.' });
  const folder = join(root, 'claude/projects', join(root, '客服').replace(/[^a-zA-Z0-9]/g, '-'));
  for (const [id, name] of ['客服', '销售'].entries())
    writeFiles(folder, { [`${id}.jsonl`]: new Transcript(name, undefined, { cwd: join(root, name) }).user(name).text });
  const { engine } = await openProject(join(root, '客服'), { CLAUDE_CONFIG_DIR: join(root, 'claude') });
  expect(await engine.importTraffic((await engine.getTrafficOffer()).folders, { isOffer: true })).toMatchObject({
    added: 1,
    leftOut: 1,
  });
  expect((await engine.listConversations()).conversations).toMatchObject([{ title: '客服' }]);
  expect((await engine.getTrafficOffer()).files).toBe(0);
  expect(await engine.importTraffic([folder])).toMatchObject({ added: 1, leftOut: 0 });
});

test('covering traffic saves private tasks that run on the recorded results, and is not needed twice', async () => {
  const reply = (request) => {
    const [result] = resultsOf(request);
    if (result) return JSON.stringify(result.content);
    const isMain = !JSON.stringify(request.system).includes('You are orders.');
    return [
      isMain
        ? call('Agent', { subagent_type: 'orders', prompt: 'Look', description: 'Look' })
        : call('mcp__shop__get_order', { id: 's1' }),
    ];
  };
  const { engine, dir, evaluate } = await openEngine(
    { ...SHOP_FILES, '.claude/agents/orders.md': agentFile('orders') },
    { reply },
  );
  const kit = jsonl([{ trace_id: 'r', ts: 1, agent: 'orders' }]);
  await engine.importTraffic([
    tempFolder({ ...sessionFiles('s1', ['orders']), ...sessionFiles('s2', []), 'kit.jsonl': kit }),
  ]);
  const tasks = (await engine.coverTraffic()).drafts.map(({ task }) => task);
  expect(tasks).toMatchObject([
    { turns: ['Where is order s1?'], checks: { answer_contains: ['ZX900'], agents: ['orders'] } },
  ]);
  await engine.saveReplays(tasks);
  await expect(engine.saveReplays(tasks)).rejects.toThrow(tasks[0].id);
  expect((await engine.getTasks()).tasks).toMatchObject([{ file: '.loopfold/private-tasks.yaml' }]);
  expect(readFileSync(join(dir, '.loopfold/.gitignore'), 'utf8')).toContain('private-tasks.yaml');
  expect((await evaluate()).evaluation.tasks[0].after.passes).toBe(1);
  expect((await engine.coverTraffic()).drafts).toEqual([]);
});
