import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT, tempFolder } from '../../engine/testing/folders';
import { agentFile } from '../../engine/testing/harness';
import { serve } from './serve';

async function start(options = {}) {
  const dir = tempFolder({ '.claude/agents/billing.md': agentFile('billing'), 'notes/a.txt': '' });
  const build = tempFolder({ 'page/index.html': '<p>Loopfold</p>', 'engine.js': 'not for the page' });
  const served = await serve({
    dir,
    port: 0,
    pageDir: join(build, 'page'),
    resourcesDir: join(ROOT, 'resources'),
    env: { LOOPFOLD_HOME: tempFolder() },
    ...options,
  });
  onTestFinished(() => served.close());
  const url = new URL(served.url);
  const authorization = `Bearer ${url.hash.replace('#token=', '')}`;
  const send = async (path, headers = {}, body?) => {
    const sent = request({ host: url.hostname, port: url.port, path, headers, method: body ? 'POST' : 'GET' });
    const [response] = await once(sent.end(body), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  const callWith = (headers, method = 'getProject', ...args) =>
    send('/call', headers, JSON.stringify({ method, args: args.map((value) => ({ value })) }));
  const call = async (method, ...args) => JSON.parse((await callWith({ authorization }, method, ...args)).body);
  return { dir, url, authorization, send, callWith, call };
}

test('serves the page on loopback under its policy, and nothing outside the page’s folder', async () => {
  const { url, send } = await start();
  expect(url.hostname).toBe('127.0.0.1');
  const page = await send('/');
  expect(page.body).toBe('<p>Loopfold</p>');
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  for (const path of ['/../engine.js', '/%2e%2e/engine.js', '/..%2fengine.js', '/..\\engine.js'])
    expect((await send(path)).status).toBe(404);
});

test('calls and events need this launch’s own token', async () => {
  const [first, second] = [await start(), await start()];
  expect((await first.call('getProject')).value.dir).toBe(first.dir);
  for (const headers of [{}, { authorization: 'Bearer ' }, { authorization: second.authorization }]) {
    expect((await first.callWith(headers)).status).toBe(401);
    expect((await first.send('/events', headers)).status).toBe(401);
  }
});

test('another site’s Host or Origin is refused even with the token, while a tunnel’s port is fine', async () => {
  const { url, authorization, callWith, send } = await start();
  const statusWith = async (headers) => (await callWith({ authorization, ...headers })).status;
  for (const host of ['site.invalid', 'localhost.site.invalid', `127.0.0.1.site.invalid:${url.port}`])
    expect([await statusWith({ host }), (await send('/', { host })).status]).toEqual([403, 403]);
  for (const origin of ['http://site.invalid', 'null', 'http://127.0.0.1:1'])
    expect(await statusWith({ origin })).toBe(403);
  expect(await statusWith({ host: 'localhost:9000', origin: 'http://localhost:9000' })).toBe(200);
});

test('a bad request is answered with its cause, and the server goes on', async () => {
  const { authorization, send, call } = await start();
  expect((await send('/call', { authorization }, '{not json')).status).toBe(400);
  expect((await send('/call', { authorization, 'content-length': 2 ** 30 }, '{}')).status).toBe(413);
  for (const method of ['close', 'constructor']) expect((await call(method)).problem.message).toContain('refused');
  expect((await call('getVariant', 'nowhere')).problem.code).toBe('unknown-variant');
  expect((await call('inspect', undefined)).value.agents).toHaveLength(1);
});

test('every tab is told when one of them closes the project', async () => {
  const { url, authorization, call } = await start();
  const response = await fetch(new URL('/events', url), { headers: { authorization } });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  await reader.read();
  await call('closeProject');
  expect((await reader.read()).value).toContain('"changed"');
  await reader.cancel();
});

test('lists a folder for the pickers, folders first', async () => {
  const { dir, call } = await start();
  const { value } = await call('listFolder', join(dir, 'notes/..'));
  expect(value.entries.map(({ name }) => name)).toEqual(['.claude', 'notes']);
  expect((await call('listFolder', join(dir, 'nowhere'))).problem.nextStep).toContain('Check the path');
});

test('a port in use and a missing folder each stop the launch with the next step', async () => {
  const { url, dir } = await start();
  await expect(start({ port: Number(url.port) })).rejects.toMatchObject({ problem: { code: 'port-unavailable' } });
  await expect(start({ dir: join(dir, 'nowhere') })).rejects.toMatchObject({ problem: { code: 'no-such-folder' } });
});
