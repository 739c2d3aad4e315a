import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as readBody } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { ROOT, writeFiles } from '../../../engine/testing/folders';
import { readProject } from '../../project/read-project';
import { completeMakeTools, makeTools } from './make-tools';
import { projectWith } from './testing/projects';

const AWKWARD = '`${process.exit(1)}` */ "\' \\ $& {{env.SHOP_TOKEN}} </script> 订单\n\u2028&x=1#';
const TOKEN = 'test-token-1042';
const PROMPT = `curl https://shop.test/orders/$ID -H "Authorization: Bearer $SHOP_TOKEN"
curl -G https://shop.test/orders -d limit=5 --data-urlencode "q=<text>"
curl https://shop.test/orders/<order>/refund -H "Authorization: Bearer $SHOP_TOKEN" \\
  --json '{"amount": 10, "note": "<note>"}'`;
const REFUND = { order: 'C-1042', amount: 12.5, note: AWKWARD };

const root = mkdtempSync(join(tmpdir(), 'loopfold-tools-'));
const folder = join(root, 'mcp-servers/orders-api');
const project = projectWith(PROMPT);
const change = completeMakeTools(project, { kind: 'make-tools', agent: 'orders' });
const made = makeTools(project, { ...change, groups: change.groups?.map((one) => ({ ...one, description: AWKWARD })) });
const { entry } = readProject(made.tree).servers[0]!;

let received: { method?: string; url?: string; token?: string; body: string }[] = [];
const writes = () => received.filter(({ method }) => method === 'POST');
const service = createServer((request, response) => {
  void readBody(request).then((body) => {
    const { method, url = '', headers } = request;
    received.push({ method, url, token: headers.authorization, body });
    if (url.endsWith('/slow')) return;
    if (url.endsWith('/missing')) response.writeHead(404).end(`No such order for ${headers.authorization}`);
    else if (url.endsWith('/moved')) response.writeHead(302, { location: '/v1/orders/C-1042' }).end();
    else if (url.endsWith('/huge')) response.end('x'.repeat(500_000));
    else response.end(JSON.stringify({ status: url.endsWith('/closed') ? 'closed' : 'open' }));
  });
});

const clients: Client[] = [];
type Answer = { action: 'accept' | 'decline'; content?: { approve: boolean } };

async function connect(env: Record<string, string>, ask?: (message: string) => Answer, modern = false) {
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: ask ? { elicitation: {} } : {}, ...(modern && { versionNegotiation: { mode: 'auto' } }) },
  );
  clients.push(client);
  if (ask) client.setRequestHandler('elicitation/create', ({ params }) => ask(params.message));
  const base = `http://127.0.0.1:${(service.address() as AddressInfo).port}/v1`;
  const settings = { ...entry.env, ORDERS_API_BASE_URL: base, SHOP_TOKEN: TOKEN, ...env };
  await client.connect(
    new StdioClientTransport({ command: entry.command!, args: entry.args, cwd: root, env: settings }),
  );
  const call = async (name: string, inputs: Record<string, unknown>) => {
    const { content, isError = false } = await client.callTool({ name, arguments: inputs });
    return { isError, text: (content[0] as { text: string }).text };
  };
  return { client, call, getOrder: (id: unknown) => call('look_up_orders', { operation: 'get_orders_by_id', id }) };
}

const refusal = (text: string) => ({ isError: true, text: expect.stringContaining(text) });
let plain: Awaited<ReturnType<typeof connect>>;

beforeAll(async () => {
  writeFiles(root, Object.fromEntries(made.edits.map(({ path, after }) => [path, after!])));
  // Stands in for the install: a test below holds the two sets of versions equal.
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  // The edits that an owner would make.
  const policy = readFileSync(join(folder, 'src/policy.ts'), 'utf8')
    .replace('20_000', '2000')
    .replace("['*', 'write']", "['*', 'write'], ['audit', 'read']")
    .replace(
      /return null;\n\}\n$/,
      "return (_current as { status: string }).status === 'closed' ? 'It is closed.' : null; }",
    );
  writeFileSync(join(folder, 'src/policy.ts'), policy);
  await new Promise<void>((resolve) => service.listen(0, '127.0.0.1', resolve));
  plain = await connect({});
});

beforeEach(() => {
  received = [];
});

afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  service.closeAllConnections();
  service.close();
  rmSync(root, { recursive: true });
});

describe('a generated server', () => {
  it('type-checks, at the versions that it pins', () => {
    const tsc = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', folder]);
    expect([tsc.status, String(tsc.stdout)]).toEqual([0, '']);
    const packagesIn = (place: string) => {
      const { dependencies, devDependencies } = JSON.parse(readFileSync(join(place, 'package.json'), 'utf8'));
      return { ...dependencies, ...devDependencies };
    };
    expect(packagesIn(ROOT)).toMatchObject(packagesIn(folder));
  });

  it('marks only reads as read-only, and keeps awkward text as text', async () => {
    expect((await plain.client.listTools()).tools).toMatchObject([
      { name: 'look_up_orders', annotations: { readOnlyHint: true }, description: expect.stringContaining(AWKWARD) },
      { name: 'change_orders', annotations: { readOnlyHint: false } },
    ]);
  });

  it('reads with the token from its environment', async () => {
    expect(await plain.getOrder('C-1042')).toEqual({ isError: false, text: '{"status":"open"}' });
    expect(received).toMatchObject([{ url: '/v1/orders/C-1042', token: `Bearer ${TOKEN}` }]);
  });

  it('keeps path and query values in their place', async () => {
    await plain.getOrder('a/b?c#d');
    await plain.call('look_up_orders', { operation: 'get_orders', text: AWKWARD });
    for (const id of ['..', '', '../stock']) expect(await plain.getOrder(id)).toEqual(refusal('Give the id itself'));
    expect(received.map(({ url }) => url)).toEqual([
      '/v1/orders/a%2Fb%3Fc%23d',
      `/v1/orders?${new URLSearchParams({ limit: '5', q: AWKWARD }).toString()}`,
    ]);
  });

  it('refuses invalid input before any request', async () => {
    expect(await plain.getOrder(undefined)).toEqual(refusal('Call again as get_orders_by_id(id)'));
    expect(await plain.call('change_orders', { ...REFUND, amount: 'ten' })).toEqual(refusal('amount'));
    expect(await plain.call('change_orders', { ...REFUND, approve: true })).toEqual(refusal('additional'));
    expect(received).toEqual([]);
  });

  it('explains HTTP errors, redirects, timeouts and long results', async () => {
    expect(await plain.getOrder('missing')).toEqual(refusal('or ask the user.\nNo such order for Bearer [hidden]'));
    expect(await plain.getOrder('moved')).toEqual(refusal('Redirects are not followed'));
    expect(await plain.getOrder('slow')).toEqual(refusal('did not answer within 2000 ms'));
    expect((await plain.getOrder('huge')).text).toMatch(/^x{40000}\n\[Cut at/);
  });

  it('refuses a write whose resource cannot be read or fails the hook, or that nobody can approve', async () => {
    expect(await plain.call('change_orders', { ...REFUND, order: 'missing' })).toEqual(refusal('must succeed first'));
    expect(await plain.call('change_orders', { ...REFUND, order: 'closed' })).toEqual(refusal('It is closed.'));
    expect(await plain.call('change_orders', REFUND)).toEqual(refusal('ORDERS_API_WRITES=allow'));
    expect(writes()).toEqual([]);
  });

  it.each([
    [{ ORDERS_API_USER: 'audit', ORDERS_API_WRITES: 'allow' }, 'audit may not use change_orders'],
    [{ ORDERS_API_WRITES: 'deny' }, 'switched off'],
    [{ SHOP_TOKEN: '${SHOP_TOKEN}' }, 'SHOP_TOKEN is not set'],
  ])('refuses a write under %o', async (env, message) => {
    expect(await (await connect(env)).call('change_orders', REFUND)).toEqual(refusal(message));
    expect(writes()).toEqual([]);
  });

  it.each([false, true])('writes once, and only after the user approves (newer protocol: %s)', async (modern) => {
    const answers: Answer[] = [
      { action: 'decline' },
      { action: 'accept', content: { approve: false } },
      { action: 'accept', content: { approve: true } },
    ];
    const questions: string[] = [];
    const { call, client } = await connect({}, (message) => answers[questions.push(message) - 1]!, modern);
    expect(client.getNegotiatedProtocolVersion()?.startsWith('2026')).toBe(modern);
    expect(await call('change_orders', REFUND)).toEqual(refusal('did not approve'));
    expect(await call('change_orders', REFUND)).toEqual(refusal('did not approve'));
    expect(writes()).toEqual([]);
    expect((await call('change_orders', REFUND)).isError).toBe(false);
    expect(questions[2]).toContain('"amount":12.5');
    expect(writes()).toMatchObject([
      { url: '/v1/orders/C-1042/refund', body: JSON.stringify({ amount: 12.5, note: AWKWARD }) },
    ]);
  });

  it('writes without asking where the operator allows it', async () => {
    await (await connect({ ORDERS_API_WRITES: 'allow' })).call('change_orders', REFUND);
    expect(writes()).toHaveLength(1);
  });
});
