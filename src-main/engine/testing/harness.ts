import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { createEngine } from '../engine';
import { ROOT, tempFolder } from './folders';
import { startMessagesServer } from './messages-server';

export const KEY = 'sk-test-0123456789abcdefghij';

export const agentFile = (name, fields = '', body = `You are ${name}.`) =>
  `---\nname: ${name}\ndescription: Handles ${name} work.\n${fields}${fields && '\n'}---\n\n${body}\n`;

export const tasksFile = (...tasks) => stringify({ version: 1, tasks });

let callCount = 0;
export const call = (name, input = {}) => ({ type: 'tool_use', id: `toolu_${++callCount}`, name, input });

export const systemOf = (request) => request.system.map(({ text }) => text).join('\n');
export const toolsOf = (request) => (request.tools ?? []).map(({ name }) => name);

export function openingOf(request) {
  const { content } = request.messages[0];
  return typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');
}

/** The tool results in a request's last message. */
export function resultsOf(request) {
  const { content } = request.messages.at(-1);
  return typeof content === 'string' ? [] : content.filter(({ type }) => type === 'tool_result');
}

const moduleUrl = (path) => pathToFileURL(join(ROOT, 'node_modules', path)).href;

/** A real MCP server whose `cancel` leaves a mark on disk, so that a write which gets through is seen. */
export const SHOP_FILES = {
  '.mcp.json': JSON.stringify({ mcpServers: { shop: { command: 'node', args: ['server/shop.mjs'] } } }),
  'server/shop.mjs': `
import { existsSync, writeFileSync } from 'node:fs';
import { McpServer } from '${moduleUrl('@modelcontextprotocol/server/dist/index.mjs')}';
import { serveStdio } from '${moduleUrl('@modelcontextprotocol/server/dist/stdio.mjs')}';
import { z } from '${moduleUrl('zod/index.js')}';
const say = (text) => ({ content: [{ type: 'text', text }] });
const read = { annotations: { readOnlyHint: true } };
const marks = process.env.MARKS;
if (marks) writeFileSync(marks + '/started', String(process.pid));
serveStdio(() => {
  const server = new McpServer({ name: 'shop', version: '1' });
  server.registerTool('get_order', { ...read, inputSchema: z.object({ id: z.string(), waitMs: z.number().optional() }) }, async ({ id, waitMs }) => {
    await new Promise((resolve) => setTimeout(resolve, waitMs ?? 0));
    return say('order ' + id);
  });
  server.registerTool('environment', read, async () => say(JSON.stringify(process.env)));
  server.registerTool('crash_once', read, async () => {
    if (existsSync(marks + '/crashed')) return say('recovered');
    writeFileSync(marks + '/crashed', '');
    process.exit(1);
  });
  server.registerTool('cancel', { inputSchema: z.object({ id: z.string() }) }, async ({ id }) => {
    writeFileSync(marks + '/cancelled', id);
    return say('really cancelled');
  });
  return server;
});
`,
};

/** A real engine on a real folder, with only the model faked. */
export async function openEngine(files, serverOptions = {}, { trust = true, env: extraEnv = {} } = {}) {
  const dir = typeof files === 'string' ? files : tempFolder(files);
  const server = await startMessagesServer({ key: KEY, ...serverOptions });
  const [home, marks] = [tempFolder(), tempFolder()];
  const env = {
    PATH: process.env.PATH,
    LOOPFOLD_HOME: home,
    MARKS: marks,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: server.url,
    ...extraEnv,
  };
  const [progress, activities] = [[], []];
  const reopen = async () => {
    const events = {
      changed: () => {},
      progress: (update) => progress.push(update),
      activity: (update) => activities.push(update),
    };
    const engine = createEngine({ env, events, resourcesDir: join(ROOT, 'resources') });
    onTestFinished(() => engine.close());
    await engine.loadProject(dir);
    return engine;
  };
  onTestFinished(() => server.close());
  const engine = await reopen();
  const trustAll = async (marksToSet = {}) =>
    engine.trustServers((await engine.listServers()).map((entry) => ({ ...entry, trusted: true, ...marksToSet })));
  if (trust) await trustAll();
  const evaluate = (options = {}) => engine.run({ mode: 'eval', repeats: 1, ...options });
  const check = (options = {}) => engine.run({ mode: 'check', maxCostUsd: 1000, ...options });
  const firstRun = async (options) => engine.getRun((await evaluate(options)).evaluation.tasks[0].after.runs[0].id);
  return { engine, dir, home, marks, env, server, progress, activities, reopen, trustAll, evaluate, check, firstRun };
}
