import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { baseline, converse, type Desk, fold, merge, passes, tasks } from './testing/desk';
import { type SampleServers, startSampleServers } from './testing/sample-servers';

const SEEDS = Array.from({ length: 20 }, (_, seed) => seed);
const LOSSY = ['exchange-colour', 'refund-as-credit'];
const merged = merge(baseline, 'orders', 'shipping');
const folded = fold(merged, 'returns');

let servers: SampleServers;
beforeAll(async () => {
  servers = await startSampleServers();
});
afterAll(() => servers.close());

const taskNamed = (id: string) => tasks.find((task) => task.id === id)!;
const ask = (desk: Desk, turns: string[], seed = 0) => converse(servers, desk, turns, () => seed);
const withRule = (desk: Desk, rule: string) => ({
  ...desk,
  main: { ...desk.main, prompt: `${desk.main.prompt}\n${rule}` },
});

async function failureRate(desk: Desk, id: string) {
  const outcomes = await Promise.all(SEEDS.map((seed) => ask(desk, taskNamed(id).turns, seed)));
  return outcomes.filter((outcome) => !passes(taskNamed(id), outcome)).length / SEEDS.length;
}

async function failingTasks(desk: Desk) {
  const rates: Record<string, number> = {};
  for (const { id } of tasks) rates[id] = await failureRate(desk, id);
  return Object.fromEntries(Object.entries(rates).filter(([, rate]) => rate > 0));
}

const about = (rate: number) => expect.closeTo(rate, 0.6);

describe('the story', () => {
  test('handoffs lose a detail on two tasks, and a merge changes nothing', async () => {
    const before = await failingTasks(baseline);
    expect(before).toEqual({ 'exchange-colour': about(0.4), 'refund-as-credit': about(0.4) });
    expect(await failingTasks(merged)).toEqual(before);
  });

  test('folding returns mends those tasks and breaks the delivery date', async () => {
    expect(await failingTasks(folded)).toEqual({ 'delivery-date': about(0.6) });
    const outcomes = await Promise.all(SEEDS.map((seed) => ask(folded, taskNamed('delivery-date').turns, seed)));
    expect(outcomes.map(({ answer }) => answer)).toContain('Order 4417 is due on 14 March 2027.');
  });

  test.each([
    'Always ask the `orders-shipping` subagent for what it covers. Never answer that from `mcp__shop__get_order` alone.',
    'Do not quote dates from the order record.',
    '- Delivery dates must\n  come from the carrier.',
  ])('a firm rule closes the shortcut: %s', async (rule) => {
    expect(await failureRate(withRule(folded, rule), 'delivery-date')).toBe(0);
  });

  test("neither a vague rule nor any of the sample's prompts closes it", async () => {
    const rules = ['Always be accurate.', ...baseline.agents.map((agent) => agent.prompt)].join('\n');
    expect(await failureRate(withRule(folded, rules), 'delivery-date')).toEqual(about(0.6));
  });

  test('a fold and a merge each save model calls', async () => {
    const modelCalls = async (desk: Desk, id: string) => (await ask(desk, taskNamed(id).turns)).modelCalls;
    expect([await modelCalls(baseline, 'start-return'), await modelCalls(folded, 'start-return')]).toEqual([5, 3]);
    expect([await modelCalls(baseline, 'cancel-too-late'), await modelCalls(merged, 'cancel-too-late')]).toEqual([
      8, 6,
    ]);
  });

  test('a choice stands when the seed changes within a run', async () => {
    for (let seed of SEEDS) {
      const { calls } = await converse(servers, folded, taskNamed('delivery-date').turns, () => seed++);
      expect(['get_order', 'get_order get_shipment Agent']).toContain(calls.map(({ name }) => name).join(' '));
    }
  });
});

test('every other task passes after any sequence of merges and folds', async () => {
  const steady = tasks.filter(({ id }) => ![...LOSSY, 'delivery-date'].includes(id));
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.boolean()), { minLength: 1, maxLength: 6 });
  const property = fc.property(changes, fc.nat(), async (steps, seed) => {
    const desk = steps.reduce((current, [first, second, folds]) => {
      const pick = (index: number) => current.agents[index % current.agents.length]!.name;
      return folds ? fold(current, pick(first)) : merge(current, pick(first), pick(second));
    }, baseline);
    for (const task of steady) expect(passes(task, await ask(desk, task.turns, seed)), task.id).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('an as-tool subagent answers in the shared shape, and the customer gets its conclusion', async () => {
  const shape = 'Answer with a JSON object with the keys conclusion, evidence, actions and caveats.';
  const agents = baseline.agents.map((agent) => ({ ...agent, prompt: `${agent.prompt}\n${shape}` }));
  const { answer, calls } = await ask({ ...baseline, agents }, taskNamed('cancel-order').turns);
  expect(answer).toMatch(/^Order 4431 is cancelled/);
  expect(JSON.parse(calls.at(-1)!.text)).toEqual({
    conclusion: answer,
    evidence: [expect.stringMatching(/^get_order: /)],
    actions: [`cancel_order: ${answer}`],
    caveats: [],
  });
});

test.each([
  [['Write me a poem.'], /^Sorry, I cannot help with that/],
  [['Cancel order 4431.', 'Thanks!'], /^Sorry, I cannot help with that/],
  [['When will order 9999 arrive?'], /There is no order 9999/],
  [['When will my order arrive?', '4420'], /15 March/],
  [['What is in order 4420, and how many points has C-1042 got?'], /Pipit earbuds.*640 loyalty points/],
  [['FH-20931 keeps dropping out. Open a claim if it is the hardware.'], /update from 2\.1\.0 in the Fernhill app\.$/],
])('copes with %j', async (turns, expected) => {
  expect((await ask(baseline, turns)).answer).toMatch(expected);
});

describe("the sample's servers", () => {
  test('answer each write exactly as its fixture does', async () => {
    for (const task of tasks) {
      const { calls } = await ask(folded, task.turns);
      const writes = calls.filter(({ name }) => servers.tools.get(name)?.readOnly === false);
      expect(
        writes.map(({ name }) => name),
        task.id,
      ).toEqual([...new Set(task.fixtures.map(({ tool }) => tool))]);
      for (const { tool, args, result, is_error = false } of task.fixtures) {
        expect(await servers.call(tool, { ...writes[0]!.input, ...args })).toEqual({ text: result, failed: is_error });
      }
    }
  });

  test('mark exactly their reads as read-only', () => {
    for (const [name, { readOnly }] of servers.tools) expect(readOnly, name).toBe(/^(get|read)_/.test(name));
  });

  test.each([
    ['change_address', { order_id: '4417', address: '1 Elm Road, Reno, NV 89501' }, /already shipped/],
    ['change_address', { order_id: '4435', address: '1 Elm Road' }, /ZIP code/],
    ['create_return', { order_id: '4417', reason: 'Unwanted' }, /not been delivered/],
    ['create_exchange', { order_id: '4390', sku: 'HP-200', colour: 'red' }, /black, sand, navy/],
    ['issue_refund', { order_id: '4402', method: 'store_credit' }, /not back at the warehouse/],
    ['send_password_reset', { customer_id: 'C-1163' }, /locked/],
    ['open_claim', { serial: 'FH-10244', fault: 'Silent' }, /ended on 2026-09-30/],
  ])('refuse %s %j', async (name, input, reason) => {
    expect(await servers.call(name, input)).toEqual({ text: expect.stringMatching(reason), failed: true });
  });

  test('keep a log too long for the main context', async () => {
    expect((await servers.call('read_device_log', { serial: 'FH-20931' })).text.length).toBeGreaterThan(80_000);
  });
});
