import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export interface ServerEntry {
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
}

const FILES = join(import.meta.dirname, 'files');

function expand(text: string): string {
  return text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
    if (/^ANTHROPIC_(API_KEY|AUTH_TOKEN)$/i.test(name)) throw new Error(`A server may not have ${name}.`);
    const value = /^CLAUDE_(PROJECT_DIR|PLUGIN_ROOT)$/.test(name) ? FILES : (process.env[name] ?? fallback);
    if (value === undefined) throw new Error(`Set the environment variable ${name}.`);
    return value;
  });
}

async function connect(written: ServerEntry): Promise<Client> {
  const {
    type,
    command,
    args,
    env,
    url = '',
    headers,
  } = JSON.parse(JSON.stringify(written), (_, value: unknown) =>
    typeof value === 'string' ? expand(value) : value,
  ) as ServerEntry;
  const Remote = type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  const client = new Client({ name: 'agent-loop', version: '1.0.0' });
  await client.connect(
    command
      ? new StdioClientTransport({ command, args, env, cwd: existsSync(FILES) ? FILES : import.meta.dirname })
      : new Remote(new URL(url), { requestInit: { headers } }),
  );
  return client;
}

/** Starts each MCP server when one of its tools is first called. */
export class Servers {
  private readonly entries: Record<string, ServerEntry>;
  private readonly clients = new Map<string, Promise<Client>>();

  constructor(entries: Record<string, ServerEntry>) {
    this.entries = entries;
  }

  async call(server: string, tool: string, input: Record<string, unknown>): Promise<string> {
    const client = this.clients.get(server) ?? connect(this.entries[server] ?? {});
    this.clients.set(server, client);
    const { content, isError } = await (await client).callTool({ name: tool, arguments: input });
    const text = content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');
    if (isError) throw new Error(text);
    return text;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.clients.values()].map(async (client) => (await client).close()));
  }
}
