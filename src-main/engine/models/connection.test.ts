import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createSocketServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openEngine, tasksFile } from '../testing/harness';

const project = { '.loopfold/tasks.yaml': tasksFile({ id: 'a', turns: 'Greet' }) };
const reply = () => 'Hello';
/** Still this machine, but not under a name that is exempt from proxies. */
const ELSEWHERE = '127.0.0.2';

const probe = createSocketServer().listen(0, ELSEWHERE);
const hasSecondAddress = await once(probe, 'listening').then(
  () => Boolean(probe.close()),
  () => false,
);
if (!hasSecondAddress) console.warn(`Skipping the proxy tests: nothing can listen on ${ELSEWHERE} here.`);

async function startProxy({ refuses = false } = {}) {
  const tunnels = [];
  const server = createServer().on('connect', (request, socket) => {
    tunnels.push({ target: request.url, credentials: request.headers['proxy-authorization'] });
    if (refuses) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const onward = connect(Number(request.url.split(':')[1]), ELSEWHERE, () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    for (const end of [socket, onward]) end.on('error', () => {});
    onTestFinished(() => void socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { tunnels, address: `127.0.0.1:${server.address().port}` };
}

describe.skipIf(!hasSecondAddress)('a corporate proxy', () => {
  it.each([
    ['HTTP_PROXY', 'http://', undefined],
    ['http_proxy', '', undefined],
    ['HTTP_PROXY', 'http://ann:p%40ss@', `Basic ${btoa('ann:p@ss')}`],
  ])('carries the calls when %s is %s…', async (name, prefix, credentials) => {
    const { tunnels, address } = await startProxy();
    const { evaluate, server } = await openEngine(
      project,
      { reply, host: ELSEWHERE },
      { env: { [name]: prefix + address } },
    );
    expect((await evaluate()).newRuns).toBe(1);
    expect(tunnels).toEqual([{ target: new URL(server.url).host, credentials }]);
  });

  it.each([
    [ELSEWHERE, `example.com, ${ELSEWHERE}`],
    [ELSEWHERE, '*'],
    ['127.0.0.1', ''],
  ])('is passed by for %s when NO_PROXY is "%s"', async (host, NO_PROXY) => {
    const { tunnels, address } = await startProxy();
    const { evaluate } = await openEngine(project, { reply, host }, { env: { HTTP_PROXY: address, NO_PROXY } });
    expect([(await evaluate()).newRuns, tunnels]).toEqual([1, []]);
  });

  it('is asked for a tunnel to an https endpoint, and its refusal is told without its password', async () => {
    const { tunnels, address } = await startProxy({ refuses: true });
    const { evaluate, env, server } = await openEngine(
      project,
      { host: ELSEWHERE },
      { env: { HTTPS_PROXY: `http://ann:secret@${address}` } },
    );
    env.ANTHROPIC_BASE_URL = server.url.replace('http:', 'https:');
    const { problem } = await evaluate().catch((error) => error);
    expect(tunnels[0].target).toBe(new URL(server.url).host);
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
