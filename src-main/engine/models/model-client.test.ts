import { describe, expect, it } from 'vitest';
import { openEngine, resultsOf, tasksFile } from '../testing/harness';
import { textBlock, toMessage } from './demo/message';
import { errorReply, sseEvents } from './demo/wire';

const project = {
  '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Greet', checks: { answer_contains: 'hello' } }),
};
const SSE = { 'content-type': 'text/event-stream' };
const hello = () => 'Hello';
const costing = (usage) => ({ content: [textBlock('Hello')], usage });

function eventsOf(request, usage = {}, content = [textBlock('Hello')]) {
  const message = toMessage(request, content);
  return sseEvents({ ...message, usage: { ...message.usage, ...usage } });
}

/** Answers every request with the events that `edit` makes of a proper stream. */
const streaming = (edit) => ({
  intercept: (request, response) => Boolean(response.writeHead(200, SSE).end(edit(request).join(''))),
});

describe('a stream that is cut midway', () => {
  const usage = { input_tokens: 1000, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };
  const cutAfter = (count) => (request, response) => {
    response
      .writeHead(200, SSE)
      .write(eventsOf(request, usage).slice(0, count).join('') || ':\n\n', () => response.destroy());
    return true;
  };

  it('is paid for, and held to the cap at its worst case', async () => {
    const { evaluate, server } = await openEngine(project, { intercept: cutAfter(3) });
    const { stopped, spentUsd, notices } = await evaluate({ repeats: 30, maxCostUsd: 0.3 });
    const worst = server.requests.reduce((total, { max_tokens }) => total + (1000 * 2 + max_tokens * 10) / 1e6, 0);
    expect([stopped, worst <= 0.3]).toEqual(['cap', true]);
    expect(spentUsd).toBeGreaterThan(server.requests.length * 0.002);
    expect(notices).toEqual([expect.stringContaining(`${server.requests.length} calls ended without a full count`)]);
  });

  it('is held to a cap in tokens, and is unknown where no usage came first', async () => {
    const { evaluate, server } = await openEngine(project, { intercept: cutAfter(0) });
    expect(await evaluate({ repeats: 30, maxTokens: 30_000 })).toMatchObject({ stopped: 'cap', spentUsd: null });
    expect(server.requests.length).toBeLessThan(4);
  });

  it('is no answer when it is closed politely', async () => {
    const { evaluate } = await openEngine(
      project,
      streaming((request) => eventsOf(request).slice(0, 3)),
    );
    expect((await evaluate()).evaluation).toMatchObject({
      after: null,
      errors: [{ message: 'The reply failed: the stream ended before the message did' }],
    });
  });
});

describe('an endpoint that reports more than it was sent', () => {
  it.each([{ input_tokens: 90_000 }, { output_tokens: 30_000 }])('stays under the cap with %o', async (usage) => {
    const { evaluate } = await openEngine(project, { reply: () => costing(usage), delayMs: 20 });
    const { stopped, spentUsd, notices } = await evaluate({ repeats: 60, concurrency: 32, maxCostUsd: 1 });
    expect([stopped, notices]).toEqual(['cap', []]);
    expect(spentUsd).toBeLessThanOrEqual(1);
    expect(spentUsd).toBeGreaterThan(0.6);
  });

  it('is stopped after the one call that passes the cap, and the user is told', async () => {
    const { evaluate, server } = await openEngine(project, { reply: () => costing({ input_tokens: 900_000 }) });
    const { notices } = await evaluate({ repeats: 60, concurrency: 32, maxCostUsd: 1 });
    expect(server.requests).toHaveLength(1);
    expect(notices).toEqual([expect.stringMatching(/^The cap was exceeded: \$1\.8\d against \$1\.00/)]);
  });
});

it.each([
  ['no usage at all', () => undefined],
  ['null for usage', () => null],
  ['zeros', () => ({ input_tokens: 0, output_tokens: 0 })],
  ['negative counts', () => ({ input_tokens: -5, output_tokens: -5 })],
  ['no final count', (usage, event) => (event.startsWith('event: message_delta') ? undefined : usage)],
])('runs on a stream with %s, and shows its cost as unknown', async (_, replace) => {
  const edit = (event) =>
    event.replace(/\{.*\}/, (json) =>
      JSON.stringify(JSON.parse(json), (key, value) => (key === 'usage' ? replace(value, event) : value)),
    );
  const { evaluate } = await openEngine(
    project,
    streaming((request) => eventsOf(request).map(edit)),
  );
  expect(await evaluate({ repeats: 2 })).toMatchObject({
    spentUsd: null,
    evaluation: { errors: [], after: { passes: 2, costUsd: null, inputTokens: null } },
  });
});

it('tells the model when its tool input is not JSON', async () => {
  const broken = { type: 'tool_use', id: 'toolu_1', name: 'Read', input: { file_path: 'a' } };
  const intercept = (request, response) => {
    if (request.messages.length > 1) return false;
    return Boolean(response.writeHead(200, SSE).end(eventsOf(request, {}, [broken]).join('').replace('\\"a\\"}', 'a')));
  };
  const { evaluate, server } = await openEngine(project, { intercept, reply: hello });
  expect((await evaluate()).evaluation.after.passes).toBe(1);
  expect(resultsOf(server.requests[1])).toMatchObject([{ is_error: true }]);
});

describe('storms', () => {
  const refuse = (response, status, headers = {}) => {
    const reply = errorReply(status, status === 429 ? 'rate_limit_error' : 'overloaded_error', 'Busy');
    return Boolean(response.writeHead(status, { ...reply.headers, ...headers }).end(reply.body));
  };

  it.each([429, 529])('loses no run and pays for no refusal when two calls in three get a %d', async (status) => {
    let count = 0;
    const { evaluate } = await openEngine(project, {
      reply: () =>
        costing({ input_tokens: 100, output_tokens: 10, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 }),
      intercept: (_, response) =>
        ++count < 90 && count % 3 !== 0 && count > 1 && refuse(response, status, { 'retry-after-ms': '5' }),
    });
    const { spentUsd, notices, evaluation } = await evaluate({ repeats: 40, concurrency: 4 });
    expect(evaluation.after.runs + evaluation.after.errors).toBe(40);
    expect([evaluation.after.passes, notices]).toEqual([40, []]);
    expect(spentUsd).toBeCloseTo(40 * 0.0003, 9);
  });

  it('narrows to what the endpoint will take', async () => {
    let [open, refused] = [0, 0];
    const intercept = (_, response) => {
      if (open >= 3) return ++refused > 0 && refuse(response, 429, { 'retry-after-ms': '30' });
      open++;
    };
    const reply = () => new Promise((resolve) => setTimeout(() => (open--, resolve('Hello')), 15));
    const { evaluate } = await openEngine(project, { intercept, reply });
    expect((await evaluate({ repeats: 80, concurrency: 32 })).evaluation.after).toMatchObject({
      passes: 80,
      errors: 0,
    });
    expect(refused).toBeLessThan(120);
  });

  it('retries an overload that arrives inside the stream', async () => {
    let count = 0;
    const overload = `event: error\ndata: ${errorReply(529, 'overloaded_error', 'Overloaded').body}\n\n`;
    const intercept = (_, response) => ++count <= 2 && Boolean(response.writeHead(200, SSE).end(overload));
    const { evaluate } = await openEngine(project, { intercept, reply: hello });
    expect(await evaluate()).toMatchObject({ notices: [], evaluation: { after: { passes: 1 } } });
  });

  it('gives up on a storm that never ends, with errors and no failures', async () => {
    const intercept = (_, response) => refuse(response, 529, { 'retry-after-ms': '1' });
    const { evaluate } = await openEngine(project, { intercept });
    expect(await evaluate({ repeats: 500 })).toMatchObject({
      stopped: 'errors',
      spentUsd: 0,
      evaluation: { after: null, errors: [{ message: 'API error 529: Busy' }] },
    });
  });
});

describe('a stalled endpoint', () => {
  const quick = { env: { LOOPFOLD_STALL_SECONDS: '1' } };

  it.each([
    ['before it answers', () => true],
    ['midway', (request, response) => (response.writeHead(200, SSE).write(eventsOf(request)[0]), true)],
  ])('stops the eval when it hangs %s, and keeps what finished', async (_, hang) => {
    let count = 0;
    const intercept = (request, response) => ++count > 2 && hang(request, response);
    const { evaluate, engine } = await openEngine(project, { intercept, reply: hello }, quick);
    await expect(evaluate({ repeats: 20 })).rejects.toMatchObject({ problem: { code: 'stalled' } });
    expect((await engine.getEvaluation('baseline')).after.runs).toBe(2);
  });

  it('goes on after a stall that passes', async () => {
    let count = 0;
    const { evaluate } = await openEngine(project, { intercept: () => ++count > 1 && count < 6, reply: hello }, quick);
    expect((await evaluate({ repeats: 8 })).evaluation.after).toMatchObject({ passes: 8, errors: 0 });
  });
});
