import { z } from 'zod';
import { isRecord } from './frontmatter';
import { readJsonObject } from './json-file';
import { addressOf } from './origin';
import { safeToolNamePart } from './tool-names';
import type { FileTree } from './tree';
import type { Agent, Diagnostic, McpServer, Plugin, ServerEntry } from './types';

export const MCP_CONFIG = '.mcp.json';

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const entrySchema = z.looseObject({
  type: z.enum(['stdio', 'http', 'streamable-http', 'sse', 'ws']).optional(),
  command: z.string().optional(),
  args: z.array(scalar).optional(),
  env: z.record(z.string(), scalar).optional(),
  url: z.string().optional(),
  headers: z.record(z.string(), scalar).optional(),
});

function entryFault({ type, url, command }: ServerEntry): [code: string, cause: string, nextStep: string] | null {
  if (url && !type && !command) return ['mcp-url-without-type', 'has a `url` but no `type`', 'Add `"type": "http"`.'];
  const needed = (type ?? 'stdio') === 'stdio' ? 'command' : 'url';
  return { command, url }[needed] ? null : ['mcp-incomplete', `has no \`${needed}\``, `Give it a \`${needed}\`.`];
}

function readEntries(
  entries: unknown,
  place: Pick<McpServer, 'path' | 'plugin' | 'inlineIn'>,
  diagnostics: Diagnostic[],
): McpServer[] {
  return Object.entries(isRecord(entries) ? entries : {}).map(([name, written]) => {
    const parsed = entrySchema.safeParse(written);
    // The schema puts its own keys first, and the author's order has to survive a move.
    const entry: ServerEntry = { ...(isRecord(written) ? written : {}), ...parsed.data };
    const issue = parsed.error?.issues[0];
    const fault = issue
      ? ['mcp-invalid', `has a bad \`${issue.path.join('.') || 'entry'}\` (${issue.message})`, 'Correct the entry.']
      : entryFault(entry);
    if (fault) {
      const [code = '', cause, nextStep = ''] = fault;
      const message = `The MCP server \`${name}\` ${cause}, so it is skipped.`;
      diagnostics.push({ path: place.path, code, severity: 'error', message, nextStep });
    }
    const id = safeToolNamePart(place.plugin ? `plugin_${place.plugin.name}_${name}` : name);
    return { name, id, entry: issue ? {} : entry, loads: !fault, ...place };
  });
}

export function readServers(
  tree: FileTree,
  plugins: Plugin[],
  agents: Agent[],
  inCode: { path: string; entries: unknown } | null,
  diagnostics: Diagnostic[],
): McpServer[] {
  const fromFile = (path: string, plugin: Plugin | null): McpServer[] => {
    const config = readJsonObject(tree, path, diagnostics);
    // A plugin's file may be the map itself.
    const entries = config.mcpServers ?? (plugin ? config : {});
    return readEntries(entries, { path, plugin, inlineIn: null }, diagnostics);
  };
  const inline = agents
    .filter((agent) => !agent.plugin)
    .flatMap((agent) =>
      [agent.fields.mcpServers]
        .flat()
        .flatMap((item) =>
          readEntries(item, { path: agent.path, plugin: null, inlineIn: addressOf(agent) }, diagnostics),
        ),
    );
  const fromProgram = inCode
    ? readEntries(inCode.entries, { path: inCode.path, plugin: null, inlineIn: null }, diagnostics)
    : [];
  const fromPlugins = plugins.flatMap((plugin) =>
    plugin.serverPaths.filter((path) => path !== MCP_CONFIG).flatMap((path) => fromFile(path, plugin)),
  );
  return [...fromProgram, ...fromFile(MCP_CONFIG, null), ...fromPlugins, ...inline];
}
