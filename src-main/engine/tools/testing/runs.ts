import { openEngine, resultsOf, tasksFile } from '../../testing/harness';

export const oneTask = (task = {}) => ({ '.loopfold/tasks.yaml': tasksFile({ id: 'only', turns: 'Go', ...task }) });
export const settingsFile = (settings) => ({ '.loopfold/settings.json': JSON.stringify(settings) });
export const claudeSettings = (settings) => ({ '.claude/settings.json': JSON.stringify(settings) });
export const eventsOf = (run, kind) => run.trace.events.filter((event) => event.kind === kind);

/** A model that gives these replies in order, one for each step of a context, and then says "Done". */
export const stepping =
  (...steps) =>
  (request) =>
    steps[request.messages.filter(({ role }) => role === 'assistant').length] ?? 'Done';

/** Runs one task on such a model. `results` is all that tools told it, with `!` before an error. */
export async function play(files, steps, options = {}) {
  const opened = await openEngine({ ...oneTask(), ...files }, { reply: stepping(...steps) }, options);
  const run = await opened.firstRun();
  const results = opened.server.requests
    .flatMap(resultsOf)
    .map(({ content, is_error }) => (typeof content === 'string' ? `${is_error ? '!' : ''}${content}` : content));
  return { ...opened, run, results };
}

/** A stdio server written by hand, so that it can misbehave. `call` and `list` are function bodies. */
export function rawServer({
  tools = [{ name: 'probe' }] as object[],
  call = "return say('ok');",
  list = 'return { tools };',
  start = '',
  entry = {},
}) {
  const listed = tools.map((tool) => ({
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: true },
    ...tool,
  }));
  return {
    '.mcp.json': JSON.stringify({ mcpServers: { raw: { command: 'node', args: ['server/raw.mjs'], ...entry } } }),
    'server/raw.mjs': `
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
const tools = ${JSON.stringify(listed)};
const say = (text) => ({ content: [{ type: 'text', text }] });
${start}
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'raw', version: '1' } }),
  'tools/list': ({ cursor }) => { ${list} },
  'tools/call': async ({ name, arguments: input }) => { ${call} },
};
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params = {} } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: await methods[method](params) }));
});
`,
  };
}
