import { type Client, ProtocolError } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { schemaForApi } from '../../core/loop/api-schema';
import type { ToolOutput } from '../../core/loop/host';
import { LoopfoldError, messageOf } from '../../core/problem';
import { findSecrets, mask, type Secret } from '../../core/project/secrets';
import type { McpServer, ServerEntry } from '../../core/project/types';
import { listNames, oneLine, shorten } from '../../core/text';
import { runCommand } from './child-processes';
import { describeServer } from './launch';
import { outputOf } from './mcp-results';
import { isTimeout, McpSession } from './mcp-session';
import { SignInNeeded } from './mcp-transports';

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  readOnlyHint: boolean;
  /** Why it cannot be offered to the model. */
  leftOut?: string;
}

export interface Launch {
  server: McpServer;
  /** With its variables filled in. */
  entry: ServerEntry;
  folder: string;
  signal: AbortSignal;
  /** Takes the key and the secrets out of whatever the server says. */
  redact: (text: string) => string;
}

const START_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 120_000;
const MOST_PAGES = 1000;

/** Looser than the SDK's, for which one odd tool spoils the whole list. */
const pageSchema = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string().catch(''),
      inputSchema: z.unknown().optional(),
      annotations: z.object({ readOnlyHint: z.boolean() }).catch({ readOnlyHint: false }),
    }),
  ),
  nextCursor: z.string().nullish(),
});

/** One trusted server. It is started on first use, and again after a crash or a hang. */
export class McpConnection {
  private readonly launch: Launch;
  private readonly sessions: McpSession[] = [];
  private current: Promise<McpSession> | undefined;
  private handshake: 'legacy' | 'auto' = 'legacy';
  /** Those that its `headersHelper` has printed. */
  private readonly secrets: Secret[] = [];
  private isClosed = false;
  private readonly reads = new Set<{ hadCompany: boolean }>();

  constructor(launch: Launch) {
    this.launch = launch;
  }

  /** Starts the server. A failure here is the set-up's, and ends the whole piece of work. */
  async listTools(): Promise<ListedTool[]> {
    const { server, entry, signal } = this.launch;
    try {
      return await (await this.session()).use((client) => this.readPages(client));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SignInNeeded) throw this.signInProblem(error);
      const { command } = describeServer(server, undefined);
      throw new LoopfoldError({
        code: 'server-failed',
        message: `The MCP server "${server.name}" did not start: ${this.explain(error, START_TIMEOUT_MS, this.sessions.at(-1))}`,
        file: server.path,
        nextStep: entry.url
          ? `Check that ${command} answers.`
          : `Run \`${command}\` in the project folder, and mend what it reports.`,
      });
    }
  }

  async call(name: string, input: Record<string, unknown>): Promise<ToolOutput> {
    const { server, entry, signal } = this.launch;
    const timeout = typeof entry.timeout === 'number' && entry.timeout > 0 ? entry.timeout : CALL_TIMEOUT_MS;
    let session: McpSession | undefined;
    try {
      session = await this.session();
      const output = outputOf(
        await session.use((client) => client.callTool({ name, arguments: input }, { timeout, signal })),
      );
      return { ...output, text: this.redact(output.text) };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SignInNeeded) throw this.signInProblem(error);
      // The server answered, and what it said is for the model.
      if (session && error instanceof ProtocolError) return { text: this.redact(error.message), isError: true };
      session?.retire();
      throw new Error(
        `The MCP server "${server.name}" failed in ${name}: ${this.explain(error, timeout, session ?? this.sessions.at(-1))}`,
        { cause: error },
      );
    }
  }

  /** A call that is safe to repeat. Where another may have brought the server down, it is made again on one of its own. */
  async read(name: string, input: Record<string, unknown>): Promise<ToolOutput> {
    const read = { hadCompany: false };
    this.reads.add(read);
    if (this.reads.size > 1) for (const each of this.reads) each.hadCompany = true;
    try {
      return await this.call(name, input).finally(() => this.reads.delete(read));
    } catch (error) {
      const isFinal = this.isClosed || this.launch.signal.aborted || error instanceof LoopfoldError;
      if (!read.hadCompany || isFinal || isTimeout((error as Error).cause)) throw error;
      const alone = new McpConnection(this.launch);
      return alone.call(name, input).finally(() => alone.close());
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.sessions.map((session) => session.close()));
  }

  private redact(text: string): string {
    return mask(this.launch.redact(text), this.secrets);
  }

  private async readPages(client: Client): Promise<ListedTool[]> {
    const { signal } = this.launch;
    const tools = new Map<string, ListedTool>();
    if (!client.getServerCapabilities()?.tools) return [];
    let cursor: string | null | undefined;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const page = await client.request({ method: 'tools/list', params: cursor ? { cursor } : {} }, pageSchema, {
        timeout: START_TIMEOUT_MS,
        signal,
      });
      for (const { name, description, inputSchema, annotations } of page.tools) {
        const text = JSON.stringify(inputSchema ?? {}, (_, value: unknown) =>
          typeof value === 'string' ? this.redact(value) : value,
        );
        const { schema, leftOut } = schemaForApi(JSON.parse(text));
        tools.set(name, {
          name,
          description: this.redact(description),
          inputSchema: schema,
          readOnlyHint: annotations.readOnlyHint,
          leftOut,
        });
      }
      cursor = page.nextCursor;
      if (!cursor) return [...tools.values()];
    }
    throw new Error(`its list of tools had not ended after ${MOST_PAGES} pages`);
  }

  private signInProblem({ message }: SignInNeeded): LoopfoldError {
    const { server, entry } = this.launch;
    const unset = [...JSON.stringify([entry.url, entry.headers]).matchAll(/\$\{(\w+)\}/g)].map(([, name = '']) => name);
    return new LoopfoldError({
      code: 'server-sign-in',
      message: `The MCP server "${server.name}" needs sign-in: ${message}.`,
      file: server.path,
      nextStep:
        unset.length > 0
          ? `Set ${listNames(unset)}, which its entry names.`
          : 'Give it a valid token in its entry, as "headers": {"Authorization": "Bearer ${TOKEN}"}. Loopfold does not sign in through a browser.',
    });
  }

  private explain(error: unknown, timeoutMs: number, session: McpSession | undefined): string {
    const { entry } = this.launch;
    const lines = this.redact(session?.stderr ?? '')
      .split('\n')
      .map(oneLine)
      .filter(Boolean);
    const said = lines.findLast((line) => /^\w*(error|exception)\b/i.test(line)) ?? lines.at(-1);
    const { code, cause } = error as { code?: unknown; cause?: unknown };
    let reason = `${messageOf(error)}${cause instanceof Error ? ` (${cause.message})` : ''}`;
    if (code === 'ENOENT') reason = `the program "${entry.command}" was not found`;
    if (isTimeout(error)) reason = `it gave no answer within ${timeoutMs / 1000} s`;
    return `${shorten(oneLine(this.redact(reason)), 500)}.${said ? ` It printed: ${shorten(said, 300)}` : ''}`;
  }

  private async session(): Promise<McpSession> {
    const known = this.current;
    const session = await known?.catch(() => undefined);
    if (session?.isUsable) return session;
    if (this.current === known) this.current = this.open();
    return this.current as Promise<McpSession>;
  }

  private async headers(): Promise<ServerEntry['headers']> {
    const { server, entry, folder, signal } = this.launch;
    if (typeof entry.headersHelper !== 'string' || !entry.url) return entry.headers;
    const { stdout, exitCode } = await runCommand({
      command: entry.headersHelper,
      cwd: folder,
      env: entry.env ?? {},
      timeoutMs: 10_000,
      signal,
    });
    try {
      const headers = z.record(z.string(), z.string()).parse(JSON.parse(stdout));
      this.secrets.push(...findSecrets([{ ...server, entry: { headers } }]));
      return { ...entry.headers, ...headers };
    } catch {
      // Its output is left unquoted, since it may hold a token.
      throw new Error(`its headersHelper printed no JSON object of headers (exit code ${exitCode})`);
    }
  }

  /** The old handshake comes first, as in Claude Code. A server that answers it with a refusal gets the new one. */
  private async open(): Promise<McpSession> {
    const { entry, folder, signal } = this.launch;
    const headers = await this.headers();
    if (this.isClosed) throw new Error('it has been closed');
    const session = new McpSession({ ...entry, headers }, folder, this.handshake);
    this.sessions.push(session);
    try {
      await session.connect(START_TIMEOUT_MS, signal);
      return session;
    } catch (error) {
      await session.close();
      const isRefusal =
        error instanceof ProtocolError || (error as { data?: { status?: number } }).data?.status === 400;
      if (!isRefusal || this.handshake === 'auto') throw error;
      this.handshake = 'auto';
      return this.open();
    }
  }
}
