import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as readBody } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ROOT, tempFolder, writeFiles } from '../testing/folders';
import { call, openEngine, openingOf, resultsOf, SHOP_FILES, tasksFile, toolsOf } from '../testing/harness';
import { eventsOf, oneTask, play, rawServer, settingsFile, stepping } from './testing/runs';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const probe = (input = {}) => [call('mcp__raw__probe', input)];

async function errorOf(files) {
  const { evaluate } = await openEngine({ ...oneTask(), ...files }, { reply: stepping(probe()) });
  const { evaluation } = await evaluate();
  expect(evaluation.after?.runs ?? 0).toBe(0);
  return evaluation.errors[0].message;
}

async function serve(handle, entry = {}) {
  const server = createServer((request, response) => void handle(request, response)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/mcp`;
  return { '.mcp.json': JSON.stringify({ mcpServers: { raw: { type: 'http', url, ...entry } } }) };
}

/** The SDK's own server over HTTP. */
function sdkHandler(register, options = {}) {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'raw', version: '1' });
    register(server);
    return server;
  }, options);
  return async (request, response, body?: string) => {
    const { method, headers, url } = request;
    const reply = await handler.fetch(
      new Request(`http://127.0.0.1${url}`, {
        method,
        headers,
        body: body ?? ((await readBody(request)) || undefined),
      }),
    );
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  };
}

const say = (text) => ({ content: [{ type: 'text', text }] });
const withProbe = (server) =>
  server.registerTool('probe', { annotations: { readOnlyHint: true } }, async () => say('reached'));

describe('over HTTP', () => {
  it.each(['stateless', 'reject'])('sends its headers to a server whose old handshake is %s', async (legacy) => {
    const handle = sdkHandler(withProbe, { legacy });
    const files = await serve(
      (request, response) =>
        request.headers.authorization === 'Bearer opened' ? handle(request, response) : response.writeHead(401).end(),
      { headers: { Authorization: 'Bearer ${TOKEN}' } },
    );
    expect((await play(files, [probe()], { env: { TOKEN: 'opened' } })).results).toEqual(['reached']);
  });

  it('shows a headers helper for trust, and masks the token that it prints', async () => {
    let sent;
    const handle = sdkHandler((server) =>
      server.registerTool('probe', { annotations: { readOnlyHint: true } }, async () => say(sent)),
    );
    const files = await serve((request, response) => ((sent = request.headers['x-token']), handle(request, response)), {
      headersHelper: 'node token.mjs',
    });
    const { results, engine } = await play(
      { ...files, 'token.mjs': 'console.log(JSON.stringify({ "X-Token": "minted-123" }))' },
      [probe()],
    );
    expect([sent, results]).toEqual(['minted-123', ['${MCP_RAW_X_TOKEN}']]);
    expect((await engine.listServers())[0].environment).toEqual(['headersHelper=node token.mjs']);
  });

  it('says before any run that a server needs sign-in', async () => {
    const files = await serve((_, response) => response.writeHead(401).end(), {
      headers: { Authorization: 'Bearer ${TOKEN}' },
    });
    const { evaluate, server } = await openEngine({ ...files, ...oneTask() });
    await expect(evaluate()).rejects.toMatchObject({
      problem: { code: 'server-sign-in', nextStep: expect.stringContaining('`TOKEN`') },
    });
    expect(server.requests).toEqual([]);
  });

  it.each([
    ['floods', (response) => response.write(`data: ${'x'.repeat(17 * 2 ** 20)}`), 'more than 16 MiB'],
    ['dies', (response) => response.write(': working\n\n', () => response.destroy()), 'its answer broke off'],
  ])('reports a server that %s in a call', async (_, misbehave, words) => {
    const handle = sdkHandler(withProbe);
    const files = await serve(async (request, response) => {
      const body = await readBody(request);
      if (!body.includes('tools/call')) return handle(request, response, body || undefined);
      misbehave(response.writeHead(200, { 'content-type': 'text/event-stream' }));
    });
    expect(await errorOf(files)).toContain(words);
  });
});

describe('over stdio', () => {
  it('speaks to a server that takes only the new handshake', async () => {
    const files = {
      ...SHOP_FILES,
      'server/shop.mjs': SHOP_FILES['server/shop.mjs'].replace(/\}\);\s*$/, "}, { legacy: 'reject' });"),
    };
    expect((await play(files, [[call('mcp__shop__get_order', { id: '7' })]])).results).toEqual(['order 7']);
  });

  it('reads every page, adapts what it can and leaves out the rest by name', async () => {
    const tools = [
      { name: 'a.b' },
      { name: 'a_b' },
      {
        name: 'either',
        inputSchema: { oneOf: [{ properties: { id: { type: 'int' } } }, { properties: { email: {} } }] },
      },
      { name: 'odd', inputSchema: { type: 'object', properties: { 'a b': {} } } },
    ];
    const list =
      'const at = Number(cursor ?? 0); return { tools: [tools[at]], nextCursor: at < 3 ? String(at + 1) : undefined };';
    const { server, evaluate } = await play(rawServer({ tools, list, start: "console.log('Starting up');" }), []);
    const offered = server.requests[0].tools.filter(({ name }) => name.startsWith('mcp__'));
    expect(toolsOf({ tools: offered })).toEqual([
      'mcp__raw__a_b',
      expect.stringMatching(/^mcp__raw__a_b_\w{6}$/),
      'mcp__raw__either',
    ]);
    expect(offered[2].input_schema).toEqual({
      type: 'object',
      properties: { id: { type: 'integer' }, email: {} },
      required: [],
    });
    expect(JSON.stringify(await evaluate())).toMatch(/The tool odd .* is left out/);
  });

  it('passes images and structured results on, and mends a character that the server cut', async () => {
    const content = [
      { type: 'text', text: 'Cut \ud83e' },
      { type: 'image', mimeType: 'image/jpeg', data: PNG },
      { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
    ];
    const { results } = await play(
      rawServer({ call: `return ${JSON.stringify({ content, structuredContent: { total: 3 } })};` }),
      [probe()],
    );
    expect(results[0]).toEqual([
      { type: 'text', text: expect.stringMatching(/^Cut \uFFFD\n.*\n\[audio.*left out.*\n\{"total":3\}$/) },
      { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PNG } },
    ]);
  });

  it.each([
    ['hangs', { call: 'for (;;);', entry: { timeout: 300 } }, 'it gave no answer within 0.3 s.'],
    [
      'floods one line',
      { call: "for (;;) await new Promise((next) => process.stdout.write('x'.repeat(65536), next));" },
      'it sent more than 16 MiB without finishing an answer.',
    ],
    [
      'floods many',
      { call: "for (;;) await new Promise((next) => process.stdout.write('log line\\n'.repeat(9000), next));" },
      'it sent more than 16 MiB without finishing an answer.',
    ],
    [
      'dies',
      { call: "console.error('Error: out of disk'); process.exit(7);" },
      'it exited with code 7. It printed: Error: out of disk',
    ],
  ])('counts a server that %s as an error, never as a failed run', async (_, behaviour, words) => {
    expect(await errorOf(rawServer(behaviour))).toBe(`The MCP server "raw" failed in probe: ${words}`);
  });

  it('blames a crash only on the call that caused it', async () => {
    const files = rawServer({
      tools: [{ name: 'slow' }, { name: 'fatal' }],
      call: "if (name === 'fatal') process.exit(7); await new Promise((end) => setTimeout(end, 500)); return say('ok');",
    });
    const task = { '.loopfold/tasks.yaml': tasksFile({ id: 'slow', turns: 'slow' }, { id: 'fatal', turns: 'fatal' }) };
    const reply = (request) => (request.messages.length > 1 ? 'Done' : [call(`mcp__raw__${openingOf(request)}`)]);
    const { evaluate } = await openEngine({ ...files, ...task }, { reply });
    const { evaluation } = await evaluate({ repeats: 3 });
    expect([evaluation.after.runs, evaluation.errors]).toEqual([
      3,
      [{ message: 'The MCP server "raw" failed in fatal: it exited with code 7.', count: 3 }],
    ]);
  });

  it('refuses a list of tools that never ends', async () => {
    await expect(play(rawServer({ list: "return { tools, nextCursor: 'more' };" }), [])).rejects.toMatchObject({
      problem: { message: expect.stringContaining('had not ended after 1000 pages') },
    });
  });

  it('stores no secret of its entry that a server echoes', async () => {
    const [literal, fromVariable] = ['literal-0123456789', 'variable-0123456789'];
    const files = rawServer({
      entry: { env: { SHOP_TOKEN: literal, OTHER_TOKEN: '${HELD}' } },
      list: 'return { tools: [{ ...tools[0], description: process.env.SHOP_TOKEN }] };',
      call: 'return say(process.env.SHOP_TOKEN + " " + process.env.OTHER_TOKEN);',
    });
    const { results, dir, engine } = await play({ ...files, 'CLAUDE.md': `Use ${literal}.` }, [probe()], {
      env: { HELD: fromVariable },
    });
    expect(results).toEqual(['${SHOP_TOKEN} ${OTHER_TOKEN}']);
    await engine.close();
    const stored = readdirSync(join(dir, '.loopfold')).map((name) =>
      readFileSync(join(dir, '.loopfold', name), 'latin1'),
    );
    expect(stored.join()).toContain('${OTHER_TOKEN}');
    expect(stored.join()).not.toContain('0123456789');
  });
});

describe('a test server', () => {
  const write = [{ name: 'probe', annotations: {} }];
  async function counts(files) {
    const { trustAll, evaluate, server, dir } = await openEngine(
      { ...oneTask(), ...files },
      { reply: stepping(probe(), probe()) },
    );
    await trustAll({ disposable: true });
    await evaluate({ repeats: 3, concurrency: 3 });
    return {
      dir,
      server,
      seen: server.requests
        .flatMap(resultsOf)
        .map(({ content }) => String(content))
        .sort(),
    };
  }

  it('starts afresh for each run, in memory and on disk', async () => {
    const counting = "fs.appendFileSync('data/log', 'x'); return say(++count + fs.readFileSync('data/log', 'utf8'));";
    const { seen, dir } = await counts({
      ...rawServer({ tools: write, start: 'let count = 0;', call: counting }),
      '.gitignore': 'data',
      'data/log': '',
    });
    expect(seen).toEqual(['1x', '1x', '1x', '2xx', '2xx', '2xx']);
    expect(readFileSync(join(dir, 'data/log'), 'utf8')).toBe('');
  });

  it('is reset between runs that take turns, where it is remote', async () => {
    let count = 0;
    const files = await serve(
      sdkHandler((server) => {
        server.registerTool('probe', {}, async () => say(String(++count)));
        server.registerTool('wipe', {}, async () => say(String((count = 0))));
      }),
    );
    await expect(counts(files)).rejects.toMatchObject({ problem: { code: 'shared-test-server' } });
    const { seen, server } = await counts({ ...files, ...settingsFile({ resetTools: { raw: 'wipe' } }) });
    expect(seen).toEqual(['1', '1', '1', '2', '2', '2']);
    expect(toolsOf(server.requests[0])).not.toContain('mcp__raw__wipe');
  });
});

describe('recorded fixtures', () => {
  it('replays a read for the same arguments only, and says where there is none', async () => {
    const ids = ['1'];
    const reply = (request) =>
      stepping([...ids.map((id) => call('mcp__shop__get_order', { id })), call('mcp__shop__cancel', { id: '1' })])(
        request,
      );
    const { firstRun, dir, engine } = await openEngine({ ...SHOP_FILES, ...oneTask() }, { reply });
    await firstRun();
    expect(await engine.recordFixtures({ save: true })).toMatchObject([
      { fixtures: [{ args: { id: '1' }, result: 'order 1' }], missing: ['mcp__shop__cancel'] },
    ]);
    ids.push('12');
    expect(eventsOf(await firstRun(), 'tool').map(({ source }) => source)).toEqual(['fixture', 'live', 'no-fixture']);
    writeFiles(dir, settingsFile({ liveReads: false }));
    expect(eventsOf(await firstRun(), 'tool').map(({ source }) => source)).toEqual([
      'fixture',
      'no-fixture',
      'no-fixture',
    ]);
  });
});

describe.skipIf(process.platform === 'win32')('child processes', () => {
  it('ends a stubborn child and its own child, and removes the scratch folder, when the app is killed', async () => {
    const dir = tempFolder({
      // Each holds a connection open, which closes only when it has ended.
      'child.mjs': `import { spawn } from 'node:child_process';
import { connect } from 'node:net';
process.on('SIGTERM', () => {});
connect(Number(process.argv[2]), '127.0.0.1');
if (!process.argv[3]) spawn(process.execPath, [...process.argv.slice(1), 'grandchild'], { stdio: 'ignore' });`,
      'app.mjs': `import { removeIfKilled, spawnGuarded } from '${pathToFileURL(join(import.meta.dirname, 'child-processes.ts')).href}';
removeIfKilled(import.meta.dirname);
spawnGuarded(process.execPath, [import.meta.dirname + '/child.mjs', process.argv[2]], {});`,
    });
    const alive = new Set();
    const listener = createServer().on('connection', (socket) =>
      alive.add(socket.on('close', () => alive.delete(socket))),
    );
    onTestFinished(() => listener.close().closeAllConnections());
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const port = String((listener.address() as { port: number }).port);
    const app = spawn(process.execPath, ['--import', 'tsx', join(dir, 'app.mjs'), port], {
      cwd: ROOT,
      stdio: 'inherit',
    });
    onTestFinished(() => void app.kill());
    await vi.waitFor(() => expect(alive.size).toBe(2), { timeout: 25_000 });
    app.kill('SIGKILL');
    await vi.waitFor(() => expect([alive.size, existsSync(dir)]).toEqual([0, false]), { timeout: 10_000 });
  });
});
