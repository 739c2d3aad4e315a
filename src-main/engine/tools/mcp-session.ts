import {
  Client,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import type { ServerEntry } from '../../core/project/types';
import { transportFor } from './mcp-transports';

const STDERR_KEPT = 4000;
const GOODBYE_MS = 2000;

export function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}

/** One process of a server, or one session with a remote one. */
export class McpSession {
  stderr = '';
  /** Why it is of no more use. */
  fault: Error | undefined;
  private readonly client: Client;
  private readonly transport: Transport;
  private readonly waiting = new Set<(error: Error) => void>();
  private isRetired = false;
  private closing: Promise<void> | undefined;

  constructor(entry: ServerEntry, folder: string, handshake: 'legacy' | 'auto') {
    this.client = new Client({ name: 'loopfold', version: '1' }, { versionNegotiation: { mode: handshake } });
    this.transport = transportFor(entry, folder, {
      printed: (text) => (this.stderr = (this.stderr + text).slice(-STDERR_KEPT)),
      broke: (error) => {
        this.fault ??= error;
        for (const reject of this.waiting) reject(this.fault);
        void this.close();
      },
    });
  }

  get isUsable(): boolean {
    return !this.fault && !this.isRetired;
  }

  connect(timeout: number, signal: AbortSignal): Promise<void> {
    return this.use((client) => client.connect(this.transport, { timeout, signal }));
  }

  async use<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    if (this.fault) throw this.fault;
    let fail: (error: Error) => void = () => {};
    const failed = new Promise<never>((_, reject) => this.waiting.add((fail = reject)));
    try {
      return await Promise.race([failed, work(this.client)]);
    } finally {
      this.waiting.delete(fail);
      if (this.isRetired && this.waiting.size === 0) void this.close();
    }
  }

  /** Ends it once the calls that it is still serving have ended. */
  retire(): void {
    this.isRetired = true;
    if (this.waiting.size === 0) void this.close();
  }

  close(): Promise<void> {
    this.closing ??= (async () => {
      const { transport } = this;
      if (transport instanceof StreamableHTTPClientTransport && !this.fault) {
        const timer = setTimeout(() => void transport.close(), GOODBYE_MS);
        await transport.terminateSession().catch(() => {});
        clearTimeout(timer);
      }
      await Promise.allSettled([this.client.close(), transport.close()]);
    })();
    return this.closing;
  }
}
