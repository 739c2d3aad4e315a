import {
  type CallToolResult,
  Client,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { ToolOutput } from '../../core/loop/host';
import { LoopfoldError, messageOf } from '../../core/problem';
import { mask, findSecrets } from '../../core/project/secrets';
import type { McpServer, ServerEntry } from '../../core/project/types';
import { oneLine, shorten } from '../../core/text';
import { describeServer } from './launch';

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  readOnlyHint: boolean;
}

const START_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 120_000;
const STDERR_KEPT = 4000;

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
    return block.type === 'resource_link' ? block.uri : `[${block.type} content, which the built-in loop leaves out]`;
  });
  return parts.length === 0 && structuredContent !== undefined ? JSON.stringify(structuredContent) : parts.join('\n');
}

/** One trusted server. It is started on first use, and again after a crash. */
export class McpConnection {
  private readonly server: McpServer;
  private readonly entry: ServerEntry;
  private readonly folder: string;
  private readonly signal: AbortSignal;
  private client: Promise<Client> | undefined;
  private stderr = '';

  constructor(server: McpServer, entry: ServerEntry, folder: string, signal: AbortSignal) {
    this.server = server;
    this.entry = entry;
    this.folder = folder;
    this.signal = signal;
  }

  async listTools(): Promise<ListedTool[]> {
    try {
      const { tools } = await (
        await this.connect()
      ).listTools(undefined, { timeout: START_TIMEOUT_MS, signal: this.signal });
      return tools.map(({ name, description = '', inputSchema, annotations }) => ({
        name,
        description,
        inputSchema,
        readOnlyHint: annotations?.readOnlyHint === true,
      }));
    } catch (error) {
      this.signal.throwIfAborted();
      const { command } = describeServer(this.server, undefined);
      throw new LoopfoldError({
        code: 'server-failed',
        message: `The MCP server "${this.server.name}" did not start: ${this.explain(error)}`,
        file: this.server.path,
        nextStep: this.entry.url
          ? `Check that ${command} answers and needs no sign-in.`
          : `Run \`${command}\` in the project folder, and mend what it reports.`,
      });
    }
  }

  async call(name: string, input: Record<string, unknown>): Promise<ToolOutput> {
    const timeout = typeof this.entry.timeout === 'number' ? this.entry.timeout : CALL_TIMEOUT_MS;
    try {
      const result = await (
        await this.connect()
      ).callTool({ name, arguments: input }, { timeout, signal: this.signal });
      return { text: textOf(result), isError: result.isError === true };
    } catch (error) {
      this.signal.throwIfAborted();
      // The server answered, and what it said is for the model.
      if (error instanceof ProtocolError) return { text: error.message, isError: true };
      throw new Error(`The MCP server "${this.server.name}" failed in ${name}: ${this.explain(error)}`, {
        cause: error,
      });
    }
  }

  async close(): Promise<void> {
    const client = await this.client?.catch(() => undefined);
    await client?.close();
  }

  private explain(error: unknown): string {
    const lines = this.stderr.split('\n').map(oneLine).filter(Boolean);
    const said = lines.findLast((line) => /^\w*(error|exception)\b/i.test(line)) ?? lines.at(-1);
    const cause =
      (error as { code?: unknown }).code === 'ENOENT'
        ? `the program "${this.entry.command}" was not found`
        : messageOf(error);
    return mask(
      `${cause}.${said ? ` It printed: ${shorten(said, 300)}` : ''}`,
      findSecrets([{ ...this.server, entry: { ...this.entry, env: this.server.entry.env } }]),
    );
  }

  private transport(): Transport {
    const { type = 'stdio', command = '', args, env, url = '', headers } = this.entry;
    if (type === 'ws') throw new Error('the built-in loop has no WebSocket transport');
    if (type !== 'stdio')
      return new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), {
        requestInit: { headers },
      });
    const transport = new StdioClientTransport({ command, args, env, cwd: this.folder, stderr: 'pipe' });
    transport.stderr?.on(
      'data',
      (chunk: Buffer) => (this.stderr = (this.stderr + chunk.toString()).slice(-STDERR_KEPT)),
    );
    return transport;
  }

  private connect(): Promise<Client> {
    this.client ??= (async () => {
      const client = new Client({ name: 'loopfold', version: '1' });
      client.onclose = () => (this.client = undefined);
      try {
        await client.connect(this.transport(), { timeout: START_TIMEOUT_MS, signal: this.signal });
        return client;
      } catch (error) {
        await client.close();
        throw error;
      }
    })();
    return this.client;
  }
}
