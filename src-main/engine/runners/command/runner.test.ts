import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { contextAt } from '../../../core/trace/requests';
import { textBlock } from '../../models/demo/message';
import { errorReply } from '../../models/demo/wire';
import { copyOf, ROOT, writeFiles } from '../../testing/folders';
import { agentFile, call, KEY, openEngine, resultsOf, tasksFile, toolsOf } from '../../testing/harness';

const EXAMPLES = join(ROOT, 'resources/examples');
const hasPython = spawnSync('python3', ['--version']).status === 0;
if (!hasPython) console.warn('Skipping the Python example: there is no python3 here.');

/** A project whose program answers each turn with the body of an async function. */
const programWith = (body, task = {}) => ({
  'loopfold.yaml': 'version: 1\ncommand: [node, app.mjs]\n',
  '.claude/agents/billing.md': agentFile('billing', '', 'You handle billing for {customer}.'),
  '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Hi', ...task }),
  'app.mjs': `
import * as fs from 'node:fs';
import { createInterface } from 'node:readline';
const { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key, ANTHROPIC_MODEL: model } = process.env;
const say = (line) => console.log(JSON.stringify(line));
const post = (path, body, headers) => fetch(url + path, { method: 'POST', body: JSON.stringify(body), headers: { 'x-api-key': key, 'anthropic-version': '2023-06-01', ...headers } });
const ask = (extra, headers) => post('/v1/messages', { model, max_tokens: 1000, messages: [{ role: 'user', content: 'Hi' }], ...extra }, headers);
let start;
for await (const line of createInterface({ input: process.stdin })) {
  const { text, ...rest } = JSON.parse(line);
  if (rest.type === 'start') start = rest;
  else say({ type: 'reply', text: await (async () => { ${body} })() });
}`,
});

async function open(files, serverOptions = { reply: () => 'Hello' }, env = {}) {
  const opened = await openEngine(files, serverOptions, { env });
  await opened.engine.chooseRunner('command');
  await opened.trustAll({ disposable: true });
  return opened;
}

const outline = ({ trace }) =>
  trace.events.map(({ kind, name, parent }) =>
    [kind, name, parent].filter((part) => (part ?? null) !== null).join(' '),
  );
const repliesOf = ({ trace }) => trace.events.filter(({ kind }) => kind === 'reply').map(({ text }) => text);
const errorOf = async (opened) => (await opened.evaluate()).evaluation.errors[0]?.message;

describe('before a run', () => {
  it('starts a program only once it is trusted as a test set-up, and asks again when it changes', async () => {
    const { engine, evaluate, trustAll, marks, dir } = await openEngine(
      programWith(`fs.writeFileSync(process.env.MARKS + '/ran', ''); return 'ok';`),
    );
    await engine.chooseRunner('command');
    await trustAll();
    await expect(evaluate()).rejects.toMatchObject({ problem: { code: 'untrusted' } });
    expect(existsSync(join(marks, 'ran'))).toBe(false);
    await trustAll({ disposable: true });
    expect((await evaluate()).newRuns).toBe(1);
    writeFiles(dir, { 'loopfold.yaml': 'version: 1\ncommand: [node, app.mjs, --live]\n' });
    expect((await engine.estimateRun({ mode: 'eval' })).untrusted).toMatchObject([{ command: 'node app.mjs --live' }]);
  });

  it.each([
    ['no-command', 'version: 1\n'],
    ['program-failed', 'version: 1\ncommand: [no-such-program]\n'],
  ])('says %s', async (code, manifest) => {
    const { evaluate } = await open({ ...programWith(''), 'loopfold.yaml': manifest });
    await expect(evaluate()).rejects.toMatchObject({ problem: { code } });
  });

  it('keeps each runner’s runs apart, and runs again when the program changes', async () => {
    const { engine, evaluate, dir } = await open(programWith(`await ask({ model: 'claude-haiku-4-5' }); return 'ok';`));
    expect(await evaluate()).toMatchObject({ newRuns: 1, source: { runner: 'command', model: 'claude-haiku-4-5' } });
    expect((await engine.getProject()).source).toMatchObject({ runner: 'command', model: 'claude-haiku-4-5' });
    expect(await evaluate({ runner: 'built-in' })).toMatchObject({ newRuns: 1, source: { runner: 'built-in' } });
    expect((await evaluate()).newRuns).toBe(0);
    writeFiles(dir, { 'helper.mjs': '' });
    expect((await evaluate()).newRuns).toBe(1);
  });
});

describe('the proxy', () => {
  it('holds the key, and passes on nothing that could escape the cap', async () => {
    const { firstRun, marks, server } = await open(
      programWith(`
        fs.writeFileSync(process.env.MARKS + '/env', JSON.stringify(process.env));
        const replies = [await ask({}, { 'x-api-key': 'wrong' }), await post('/v1/messages/batches', {}), await ask({ max_tokens: 'many' }), await ask()];
        return replies.map(({ status }) => status).join();`),
      undefined,
      { COPY_OF_KEY: KEY },
    );
    expect(repliesOf(await firstRun())).toEqual(['401,404,400,200']);
    expect(readFileSync(join(marks, 'env'), 'utf8')).not.toContain(KEY);
    expect(server.requests).toHaveLength(1);
  });

  it('stops at the cap a program that calls without end', async () => {
    const reply = () => ({ content: [textBlock('Hi')], usage: { input_tokens: 100, output_tokens: 1000 } });
    const { evaluate } = await open(programWith('for (;;) await Promise.all([ask(), ask(), ask()]);'), { reply });
    const { stopped, spentUsd, newRuns } = await evaluate({ maxCostUsd: 0.1 });
    expect([stopped, newRuns, spentUsd <= 0.1, spentUsd > 0.07]).toEqual(['cap', 0, true, true]);
  });

  it('fails a run that uses up its turns', async () => {
    const { firstRun } = await open({
      ...programWith('for (;;) await ask();'),
      '.loopfold/settings.json': '{"budgets": {"turns": 3}}',
    });
    const run = await firstRun();
    expect([run.passed, outline(run)]).toEqual([false, ['user', 'model', 'model', 'model', 'stop']]);
  });

  it.each([
    ['no-price', `{ model: 'unheard-of' }`],
    ['unbounded-call', `{ tools: [{ type: 'web_search_20250305', name: 'web_search' }] }`],
  ])('refuses with %s a call that the cap cannot hold', async (code, extra) => {
    const { evaluate, server } = await open(programWith(`await ask(${extra}); return 'ok';`));
    await expect(evaluate()).rejects.toMatchObject({ problem: { code } });
    expect(server.requests).toEqual([]);
  });

  it('rides out a rate limit unseen, and streams when asked to', async () => {
    let count = 0;
    const intercept = (_, response) =>
      ++count < 3 && Boolean(response.writeHead(429, { 'retry-after-ms': '5' }).end('{}'));
    const { firstRun } = await open(programWith('return (await ask({ stream: true })).text();'), {
      reply: () => 'Hello',
      intercept,
    });
    expect(repliesOf(await firstRun())[0]).toMatch(/^event: message_start[^]*"text":"Hello"[^]*message_stop"\}\n\n$/);
  });

  it('hands a refused request back, and counts a prompt that is too long as the task’s failure', async () => {
    const { headers, body } = errorReply(400, 'invalid_request_error', 'prompt is too long');
    const intercept = (_, response) => Boolean(response.writeHead(400, headers).end(body));
    const { firstRun } = await open(programWith('throw new Error(await (await ask()).text());'), { intercept });
    expect((await firstRun()).trace.events.at(-1)).toMatchObject({ kind: 'stop', reason: 'context' });
  });
});

describe('the protocol', () => {
  it('carries turns, circumstances and calls made in code, past log lines and in any script', async () => {
    const task = { turns: ['你好 😀', 'Bye'], customer: 'C-1', checks: { actions: ['send_mail'] } };
    const { firstRun, dir } = await open(
      programWith(
        `console.log('a log line\\n{"level": "info"}');
        say({ type: 'tool', name: 'send_mail', input: { to: start.customer }, result: { sent: true } });
        fs.writeFileSync('left.txt', 'x');
        return text + start.agents[0].name;`,
        task,
      ),
    );
    const run = await firstRun();
    expect([run.passed, repliesOf(run)]).toEqual([true, ['你好 😀billing', 'Byebilling']]);
    expect(run.trace.events[1]).toMatchObject({ input: { to: 'C-1' }, result: '{"sent":true}', isAction: true });
    expect(run.trace.events.at(-1)).toMatchObject({ kind: 'outcome', text: 'added left.txt' });
    expect(existsSync(join(dir, 'left.txt'))).toBe(false);
  });

  it('finds a subagent by its prompt or by a header, and counts only the reply as the answer', async () => {
    const body = `await ask(); await ask({ system: 'You handle  billing for Ann.' }); await ask({}, { 'x-loopfold-agent': 'audit' }); return 'Done';`;
    const run = await (
      await open(programWith(body, { checks: { agents: 'billing', answer_lacks: 'Hello' } }))
    ).firstRun();
    expect(outline(run)).toEqual(['user', 'model', 'agent billing', 'model 2', 'agent audit', 'model 4', 'reply']);
    expect(run.passed).toBe(true);
  });

  it.each([
    [`throw new TypeError('boom');`, 'The program ended (1) without a reply line. It printed: TypeError: boom'],
    [
      `say({ type: 'error', message: 'no database' }); await new Promise(() => {});`,
      'The program reported: no database',
    ],
    ['return 5;', 'The program wrote a line whose text is wrong'],
    [`for (;;) await new Promise((done) => process.stdout.write('x'.repeat(1e6), done));`, 'more than 64 MiB'],
  ])('shows `%s` as an error, and not a failure', async (body, message) => {
    expect(await errorOf(await open(programWith(body)))).toContain(message);
  });

  it('ends a program that hangs', async () => {
    const body = `fs.writeFileSync(process.env.MARKS + '/pid', String(process.pid)); for (;;);`;
    const opened = await open(programWith(body), undefined, { LOOPFOLD_STALL_SECONDS: '3' });
    expect(await errorOf(opened)).toBe('The program neither replied nor called the model for 3 s.');
    expect(() => process.kill(Number(readFileSync(join(opened.marks, 'pid'), 'utf8')), 0)).toThrow('ESRCH');
  });
});

/** Plays the router's departments, and a main loop that follows a skill once it has loaded it. */
function poolModel(request) {
  const asked = request.messages[0].content;
  const invoice = /INV-\d/.exec(asked)?.[0];
  const department = invoice ? 'billing' : 'bookings';
  if (request.system.startsWith('Answer with the name'))
    return request.system.includes(department) ? department : 'none';
  const made = request.messages.flatMap(({ content }) => content).map(({ name }) => name);
  const result = resultsOf(request)[0]?.content ?? '';
  if (toolsOf(request).includes('Skill') && !made.includes('Skill')) return [call('Skill', { skill: department })];
  const lookup = invoice ? call('get_invoice', { invoice_id: invoice }) : call('list_classes', { day: 'Monday' });
  if (!toolsOf(request).includes(lookup.name)) return 'I cannot help.';
  if (!made.includes(lookup.name)) return [lookup];
  return result.includes('45, 45') ? [call('issue_refund', { invoice_id: invoice })] : result;
}

it.skipIf(!hasPython)('migrates the Python router from start to finish', { timeout: 300_000 }, async () => {
  const { engine, evaluate, check, dir } = await open(copyOf(join(EXAMPLES, 'python-router')), { reply: poolModel });
  const runOf = ({ evaluation }) =>
    engine.getRun(evaluation.tasks.find(({ id }) => id === 'double-charge').after.runs[0].id);
  const baseline = await evaluate();
  expect(baseline.evaluation.after).toMatchObject({ passes: 3, errors: 0 });
  const routed = await runOf(baseline);
  expect(outline(routed).join()).toBe(
    'user,model,agent billing,model 2,tool get_invoice 2,model 2,tool issue_refund 2,model 2,reply',
  );
  expect(contextAt(routed.trace.events, 7).messages).toHaveLength(5);

  for (const agent of ['billing', 'bookings']) {
    await engine.addChange({ kind: 'fold', agent });
    expect((await check()).evaluation).toMatchObject({
      verdict: 'holds',
      source: { runner: 'command' },
      after: { passRate: 1 },
    });
  }
  await engine.apply((await engine.previewApply()).fingerprint);
  const applied = await evaluate();
  expect(applied).toMatchObject({ variant: 'baseline', newRuns: 0 });
  expect(outline(await runOf(applied)).join()).toBe(
    'user,model,skill billing,model,tool get_invoice,model,tool issue_refund,model,reply',
  );
  expect(readFileSync(join(dir, 'loopfold.yaml'), 'utf8')).not.toContain('billing');
});

it('runs the TypeScript example, before and after a fold', async () => {
  const dir = copyOf(join(EXAMPLES, 'typescript-agent'));
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction');
  const reply = (request) => {
    const [tool] = toolsOf(request);
    if (!tool || resultsOf(request).length > 0) return 'Le 14:05 part voie 3.';
    return [call(tool, tool === 'Skill' ? { skill: 'translator' } : { prompt: 'The 14:05…' })];
  };
  const { engine, firstRun } = await open(dir, { reply });
  const before = await firstRun();
  expect([before.passed, outline(before).join()]).toEqual([true, 'user,model,agent translator,model 2,model,reply']);
  await engine.addChange({ kind: 'fold', agent: 'translator' });
  const after = await firstRun();
  expect([after.passed, outline(after).join()]).toEqual([true, 'user,model,skill translator,model,reply']);
});
