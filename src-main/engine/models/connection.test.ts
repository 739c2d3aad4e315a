import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { canListenElsewhere, ELSEWHERE, startForwardProxy } from '../testing/forward-proxy';
import { openEngine, tasksFile } from '../testing/harness';
import { connectTo } from './connection';

const project = { '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Greet' }) };
const TLS_HANDSHAKE = 0x16;
const reply = () => 'Hello';

const hasSecondAddress = await canListenElsewhere();
if (!hasSecondAddress) console.warn(`Skipping the proxy tests: nothing can listen on ${ELSEWHERE} here.`);

async function startProxy(options) {
  const proxy = await startForwardProxy(options);
  onTestFinished(proxy.close);
  return proxy;
}

describe.skipIf(!hasSecondAddress)('a corporate proxy', () => {
  it.each([
    ['HTTP_PROXY', 'http://', undefined],
    ['http_proxy', '', undefined],
    ['HTTP_PROXY', 'http://ann:p%40ss@', `Basic ${btoa('ann:p@ss')}`],
  ])('carries the calls when %s is %s…', async (name, prefix, credentials) => {
    const { carried, address } = await startProxy();
    const { evaluate, server } = await openEngine(
      project,
      { reply, host: ELSEWHERE },
      { env: { [name]: prefix + address } },
    );
    expect((await evaluate()).newRuns).toBe(1);
    expect(carried.at(-1)).toEqual({ target: new URL(server.url).host, credentials });
  });

  it.each([
    [ELSEWHERE, `example.com, ${ELSEWHERE}`],
    [ELSEWHERE, '*'],
    ['127.0.0.1', ''],
  ])('is passed by for %s when NO_PROXY is "%s"', async (host, NO_PROXY) => {
    const { carried, address } = await startProxy();
    const { evaluate } = await openEngine(project, { reply, host }, { env: { HTTP_PROXY: address, NO_PROXY } });
    expect([(await evaluate()).newRuns, carried]).toEqual([1, []]);
  });

  it('carries a TLS handshake through a tunnel, opened with its password', async () => {
    const { carried, address } = await startProxy();
    const firstBytes = [];
    const endpoint = createServer((socket) =>
      socket.once('data', ([first]) => {
        firstBytes.push(first);
        socket.end('not TLS');
      }),
    );
    await once(endpoint.listen(0, ELSEWHERE), 'listening');
    onTestFinished(() => void endpoint.close());
    const target = `${ELSEWHERE}:${endpoint.address().port}`;
    const env = { HTTPS_PROXY: `http://ann:secret@${address}` };
    await expect(connectTo({ url: `https://${target}`, env, stallMs: 20_000 }).models.list()).rejects.toThrow(
      'ERR_SSL_WRONG_VERSION_NUMBER',
    );
    expect(carried).toEqual([{ target, credentials: `Basic ${btoa('ann:secret')}` }]);
    expect(firstBytes).toEqual([TLS_HANDSHAKE]);
  });

  it('is asked for a tunnel to an https endpoint, and its refusal is told without its password', async () => {
    const { carried, address } = await startProxy({ refuses: true });
    const { evaluate, env, server } = await openEngine(
      project,
      { host: ELSEWHERE },
      { env: { HTTPS_PROXY: `http://ann:secret@${address}` } },
    );
    env.ANTHROPIC_BASE_URL = server.url.replace('http:', 'https:');
    const { problem } = await evaluate().catch((error) => error);
    expect(carried[0].target).toBe(new URL(server.url).host);
    expect(problem).toMatchObject({ code: 'no-connection', message: expect.stringMatching(/Proxy.*407/) });
    expect(JSON.stringify(problem)).not.toContain('secret');
  });
});

it('refuses a proxy that is no address', async () => {
  const { evaluate } = await openEngine(project, { reply }, { env: { HTTPS_PROXY: 'not a proxy' } });
  await expect(evaluate()).rejects.toMatchObject({ problem: { code: 'bad-proxy' } });
});

it('sends the key nowhere that the endpoint redirects to', async () => {
  const other = await openEngine(project, { reply });
  const intercept = (_, response) =>
    Boolean(response.writeHead(307, { location: `${other.server.url}/v1/messages` }).end());
  await expect((await openEngine(project, { intercept })).evaluate()).rejects.toMatchObject({
    problem: { code: 'redirected' },
  });
  expect(other.server.requests).toEqual([]);
});

it('doubts no call when the endpoint drops a socket that it has used once', async () => {
  const used = new WeakSet();
  const intercept = (_, { socket }) => (used.has(socket) ? Boolean(socket.destroy()) : void used.add(socket));
  const { evaluate } = await openEngine(project, { intercept, reply });
  expect(await evaluate({ repeats: 4, concurrency: 1 })).toMatchObject({ newRuns: 4, notices: [] });
});
