import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { errorReply } from '../models/demo/wire';
import { writeFiles } from '../testing/folders';
import { agentFile, KEY, openEngine, SHOP_FILES, systemOf, tasksFile } from '../testing/harness';

const TASKS = '.loopfold/tasks.yaml';
const greeting = (id, checks = { answer_contains: 'hello' }) => ({ id, turns: `Greet ${id}`, checks });
const project = { '.claude/agents/helper.md': agentFile('helper'), [TASKS]: tasksFile(greeting('a'), greeting('b')) };
const hello = { reply: () => 'Hello there' };

function refusing(status, type, message, { times = Infinity, headers = {} } = {}) {
  let count = 0;
  return {
    ...hello,
    intercept: (_request, response) => {
      if (count++ >= times) return false;
      const reply = errorReply(status, type, message);
      response.writeHead(status, { ...reply.headers, ...headers }).end(reply.body);
      return true;
    },
  };
}

describe('a run is paid for once', () => {
  it('reuses stored runs, tops them up, and reuses nothing when fresh', async () => {
    const { evaluate } = await openEngine(project, hello);
    const counts = async (options) =>
      evaluate(options).then(({ newRuns, evaluation }) => [newRuns, evaluation.after.runs]);
    expect(await counts({ repeats: 2 })).toEqual([4, 4]);
    expect(await counts({ repeats: 2 })).toEqual([0, 4]);
    expect(await counts({ repeats: 3 })).toEqual([2, 6]);
    expect(await counts({ repeats: 1, fresh: true })).toEqual([2, 2]);
    expect(await counts({ repeats: 2 })).toEqual([2, 4]);
  });

  it('regrades for free when a check or an id is edited', async () => {
    const { evaluate, dir } = await openEngine(project, hello);
    await evaluate();
    writeFiles(dir, {
      [TASKS]: tasksFile({ ...greeting('a'), id: 'renamed' }, greeting('b', { answer_contains: 'goodbye' })),
    });
    const { newRuns, evaluation } = await evaluate();
    expect([newRuns, evaluation.after.passes]).toEqual([0, 1]);
    expect(evaluation.tasks[0].failure).toMatchObject({ expected: 'goodbye', got: 'Hello there' });
  });

  it.each([
    ['a prompt', { '.claude/agents/helper.md': agentFile('helper', '', 'Changed.') }, {}],
    ['a file that the tools can read', { 'notes.txt': 'new' }, {}],
    ['a server’s source', { 'server/shop.mjs': `${SHOP_FILES['server/shop.mjs']}// changed` }, {}],
    ['a budget', { '.loopfold/settings.json': '{"budgets": {"turns": 5}}' }, {}],
    [
      'the fixtures',
      {
        [TASKS]: tasksFile(
          ...['a', 'b'].map((id) => ({ ...greeting(id), fixtures: [{ tool: 'cancel', result: 'ok' }] })),
        ),
      },
      {},
    ],
    ['the model', {}, { model: 'haiku' }],
  ])('runs again after a change to %s', async (_, files, options) => {
    const { evaluate, dir } = await openEngine({ ...project, ...SHOP_FILES }, hello);
    await evaluate();
    writeFiles(dir, files);
    expect((await evaluate(options)).newRuns).toBe(2);
  });

  it('shows figures as stale once their inputs have changed', async () => {
    const { evaluate, dir, reopen } = await openEngine(project, hello);
    await evaluate();
    writeFiles(dir, { 'CLAUDE.md': 'New rule.' });
    expect((await (await reopen()).getProject()).steps).toMatchObject([
      { stale: true, figures: { runs: 2, passRate: 1 } },
    ]);
  });

  it('carries a variant’s runs over to the baseline when it is applied', async () => {
    const { engine, evaluate } = await openEngine(project, hello);
    await engine.addChange({ kind: 'fold', agent: 'helper' });
    await evaluate();
    await engine.apply((await engine.previewApply()).fingerprint);
    expect(await evaluate()).toMatchObject({ variant: 'baseline', newRuns: 0 });
  });

  it('keeps what finished when cancelled', async () => {
    const { engine, evaluate } = await openEngine(project, { reply: () => (cancel(), 'Hello') });
    let calls = 0;
    const cancel = () => ++calls === 4 && void engine.cancelRun();
    expect(await evaluate({ repeats: 5, concurrency: 1 })).toMatchObject({ stopped: 'cancelled', newRuns: 3 });
    expect((await evaluate({ repeats: 5 })).newRuns).toBe(7);
  });
});

describe('spend', () => {
  it('has as many runs in flight as it may, and no more', async () => {
    const { evaluate, server } = await openEngine(project, { ...hello, delayMs: 150 });
    await evaluate({ repeats: 9, concurrency: 5 });
    expect(server.peakInFlight).toBe(5);
  });

  it.each([0.05, 0.3, 1])('never passes a cap of $%d, counting calls in flight', async (maxCostUsd) => {
    const reply = (request) => ({
      content: [{ type: 'text', text: 'Hello' }],
      usage: { input_tokens: 500, output_tokens: request.max_tokens },
    });
    const { evaluate, server } = await openEngine(project, { reply, delayMs: 20 });
    const { stopped, spentUsd } = await evaluate({ repeats: 50, concurrency: 32, maxCostUsd });
    const billed = server.requests.reduce((total, { max_tokens }) => total + (500 * 2 + max_tokens * 10) / 1e6, 0);
    expect(stopped).toBe('cap');
    expect(spentUsd).toBeCloseTo(billed, 6);
    expect(billed).toBeLessThanOrEqual(maxCostUsd);
    expect(billed).toBeGreaterThan(maxCostUsd * 0.7);
  });

  it('prices cache reads and writes, and sharpens the estimate from stored runs', async () => {
    const usage = {
      input_tokens: 1000,
      output_tokens: 100,
      cache_creation_input_tokens: 2000,
      cache_read_input_tokens: 10_000,
    };
    const { engine, evaluate } = await openEngine(project, {
      reply: () => ({ content: [{ type: 'text', text: 'Hello' }], usage }),
    });
    expect(await engine.estimateRun({ mode: 'eval' })).toMatchObject({ runs: 6, basis: 'prompt-size', maxCostUsd: 5 });
    expect((await evaluate()).evaluation.after.costUsd).toBeCloseTo(0.009, 9);
    expect(await engine.estimateRun({ mode: 'eval' })).toMatchObject({
      runs: 4,
      storedRuns: 2,
      basis: 'stored-runs',
      costUsd: expect.closeTo(0.036, 9),
    });
  });

  it('needs a token cap for a model with no price, and shows its cost as unknown', async () => {
    const { evaluate, server } = await openEngine(project, hello);
    await expect(evaluate({ model: 'local-llm' })).rejects.toMatchObject({ problem: { code: 'no-price' } });
    expect(server.requests).toHaveLength(0);
    expect(await evaluate({ model: 'local-llm', maxTokens: 100_000 })).toMatchObject({
      spentUsd: null,
      evaluation: { after: { runs: 2, costUsd: null } },
    });
  });

  it('sends the first call with a long prefix alone, so that the rest find it cached', async () => {
    const inFlightAtReply = [];
    const opened = await openEngine(
      { ...project, 'CLAUDE.md': 'A long rule. '.repeat(400) },
      { delayMs: 100, reply: () => (inFlightAtReply.push(opened.server.peakInFlight), 'Hello') },
    );
    await opened.evaluate({ repeats: 3 });
    expect([inFlightAtReply[0], opened.server.peakInFlight]).toEqual([1, 5]);
    expect(opened.server.requests[0].system.at(-1).cache_control).toEqual({ type: 'ephemeral' });
  });
});

describe('errors are not failures', () => {
  it('waits out a rate limit, and leaves the wait out of latency', async () => {
    const { firstRun } = await openEngine(
      project,
      refusing(429, 'rate_limit_error', 'Slow down', { times: 1, headers: { 'retry-after': '1' } }),
    );
    const run = await firstRun({ concurrency: 1 });
    const { waitedMs, start, end } = run.trace.events[1];
    expect(waitedMs).toBeGreaterThan(950);
    expect(run.latencyMs).toBeCloseTo(end - waitedMs, 0);
    expect([run.passed, end - start > waitedMs]).toEqual([true, true]);
  });

  it('retries a stream that is cut midway', async () => {
    let isCut = false;
    const intercept = (_request, response) => {
      if (isCut) return false;
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write('event: ping\ndata: {"type":"ping"}\n\n', () => response.destroy());
      return (isCut = true);
    };
    expect((await (await openEngine(project, { ...hello, intercept })).evaluate()).evaluation.after).toMatchObject({
      passes: 2,
      errors: 0,
    });
  });

  it('shows a lasting error apart, and runs that attempt again next time', async () => {
    const { evaluate } = await openEngine(project, refusing(500, 'api_error', 'Broken', { times: 4 }));
    const { evaluation } = await evaluate({ concurrency: 1 });
    expect(evaluation).toMatchObject({
      after: { runs: 1, passRate: 1, errors: 1 },
      errors: [{ message: 'API error 500: Broken', count: 1 }],
    });
    expect(await evaluate()).toMatchObject({ newRuns: 1, evaluation: { errors: [] } });
  });

  it.each([
    ['bad-key', 401, `invalid key ${KEY}`, {}],
    ['billing', 402, 'No credit', {}],
    ['billing', 429, 'You have reached your monthly spend limit', {}],
    ['rate-limit', 429, 'Later', { 'retry-after': '7200' }],
  ])('stops at once with %s on a %d', async (code, status, message, headers) => {
    const { evaluate, server } = await openEngine(project, refusing(status, 'some_error', message, { headers }));
    const { problem } = await evaluate({ repeats: 20, concurrency: 1 }).catch((error) => error);
    expect([problem.code, server.requests.length]).toEqual([code, 1]);
    expect(problem.message).not.toContain(KEY);
  });

  it('stores no trace of the key, even when the model repeats it', async () => {
    const { evaluate, dir, home, engine } = await openEngine(project, { reply: () => `Hello ${KEY}` });
    await evaluate();
    await engine.close();
    const files = [dir, home]
      .flatMap((root) => readdirSync(root, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile());
    expect(files.map(({ name }) => name)).toContain('runs.db');
    expect(files.filter((entry) => readFileSync(join(entry.parentPath, entry.name)).includes(KEY))).toEqual([]);
  });

  it('stops a runaway pattern, and keeps the plan and tasks in reach', async () => {
    const tasks = { [TASKS]: tasksFile(greeting('a', { answer_includes: '^(a+)+$' })) };
    const { evaluate, engine } = await openEngine(tasks, { reply: () => `${'a'.repeat(60)}!` });
    await expect(evaluate()).rejects.toMatchObject({ problem: { code: 'runaway-pattern' } });
    expect((await engine.getTasks()).tasks).toHaveLength(1);
  });

  it('leaves a damaged store alone, with the project still usable', async () => {
    const { engine, dir } = await openEngine({
      ...project,
      '.loopfold/runs.db': 'not a database at all, but long enough to be read',
    });
    await engine.addChange({ kind: 'fold', agent: 'helper' });
    expect(await engine.getProject()).toMatchObject({
      taskCount: 2,
      problems: [{ code: 'store-failed' }],
      steps: [{}, { id: 'fold-helper' }],
    });
    expect(readFileSync(join(dir, '.loopfold/runs.db'), 'utf8')).toMatch(/^not a database/);
  });
});

describe('the judge', () => {
  const judged = (rubric) => ({
    '.claude/agents/helper.md': agentFile('helper'),
    [TASKS]: tasksFile(greeting('a', { judge: rubric })),
  });
  const isJudge = (request) => systemOf(request).startsWith('You judge');
  const reply = (request) =>
    isJudge(request)
      ? JSON.stringify({ pass: request.messages[0].content.includes('Is warm'), reason: 'My reason' })
      : 'Hello';

  it('sees no variant name, gives its reason, and alone is paid again for a new rubric', async () => {
    const { engine, evaluate, server, dir } = await openEngine(judged('Is warm'), { reply });
    await engine.addChange({ kind: 'fold', agent: 'helper' });
    expect((await evaluate()).evaluation.after.passes).toBe(1);
    expect(JSON.stringify(server.requests.find(isJudge))).not.toMatch(/helper|baseline/);
    writeFileSync(join(dir, TASKS), judged('Rhymes')[TASKS]);
    const { newRuns, evaluation } = await evaluate();
    expect([newRuns, server.requests.map(isJudge)]).toEqual([0, [false, true, true]]);
    expect(evaluation.tasks[0].failure).toMatchObject({ expected: 'Rhymes', got: 'My reason' });
  });

  it('leaves a run unscored when it gives no verdict', async () => {
    const { evaluate } = await openEngine(judged('Is warm'), { reply: () => 'Hello' });
    expect((await evaluate()).evaluation).toMatchObject({
      after: null,
      errors: [{ message: expect.stringContaining('judge') }],
    });
  });
});
