import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { ServerEntry } from '../../core/project/types';
import { MEBIBYTE } from '../workspace/read-text';
import { killGroup, spawnGuarded } from './child-processes';

const MOST_UNANSWERED = 16 * MEBIBYTE;
const FLOOD = `it sent more than ${MOST_UNANSWERED / MEBIBYTE} MiB without finishing an answer`;
const GRACE_MS = 500;

export class SignInNeeded extends Error {}

export interface Watcher {
  printed(text: string): void;
  /** The connection is of no more use. */
  broke(error: Error): void;
}

/** The SDK's own transport cannot start a server in a process group, so what the server starts would outlive it. */
class GuardedStdio implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private readonly entry: ServerEntry;
  private readonly folder: string;
  private readonly watcher: Watcher;
  private child: ChildProcessWithoutNullStreams | undefined;
  private exited: Promise<unknown> | undefined;
  private partial = '';
  private unanswered = 0;

  constructor(entry: ServerEntry, folder: string, watcher: Watcher) {
    this.entry = entry;
    this.folder = folder;
    this.watcher = watcher;
  }

  async start(): Promise<void> {
    const { command = '', args = [], env } = this.entry;
    const child = spawnGuarded(command, args, { cwd: this.folder, env });
    await once(child, 'spawn');
    this.child = child;
    this.exited = new Promise((resolve) => child.once('exit', resolve));
    child.on('error', (error) => this.watcher.broke(error));
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.receive(text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.watcher.printed(text));
    child.once('close', (code, signal) => {
      this.watcher.broke(new Error(code === null ? `it was ended by ${signal}` : `it exited with code ${code}`));
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const { child } = this;
    if (!child) return;
    child.stdin.end();
    const timers = (['SIGTERM', 'SIGKILL'] as const).map((signal, index) =>
      setTimeout(killGroup, GRACE_MS * (index + 1), child, signal),
    );
    await this.exited;
    for (const timer of timers) clearTimeout(timer);
    child.stdout.destroy();
    child.stderr.destroy();
  }

  private receive(text: string): void {
    this.unanswered += text.length;
    if (this.unanswered > MOST_UNANSWERED) {
      this.child?.stdout.destroy();
      return this.watcher.broke(new Error(FLOOD));
    }
    const lines = text.split('\n');
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop() ?? '';
    // Servers often log to their output as well.
    for (const line of lines.filter((candidate) => candidate.includes('"jsonrpc"'))) {
      let message: JSONRPCMessage;
      try {
        message = deserializeMessage(line.trim());
      } catch {
        continue;
      }
      if (!('method' in message)) this.unanswered = this.partial.length;
      this.onmessage?.(message);
    }
  }
}

/** The SDK would wait out its timeout for an answer whose stream has broken off or never ends. */
function watchedFetch(watcher: Watcher): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    const isCall = init?.method === 'POST';
    if (response.status === 401 || (response.status === 403 && isCall)) {
      const refusal = new SignInNeeded(`it answered ${response.status}`);
      watcher.broke(refusal);
      throw refusal;
    }
    if (!isCall || !response.ok || !response.body) return response;
    let size = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        size += chunk.length;
        if (size > MOST_UNANSWERED) throw new Error(FLOOD);
        controller.enqueue(chunk);
      },
    });
    response.body.pipeTo(counter.writable).catch((error: unknown) => {
      if (error instanceof Error && error.name !== 'AbortError' && !init.signal?.aborted)
        watcher.broke(new Error(error.message === FLOOD ? FLOOD : 'its answer broke off'));
    });
    return new Response(counter.readable, response);
  };
}

export function transportFor(entry: ServerEntry, folder: string, watcher: Watcher): Transport {
  const { type = 'stdio', url = '', headers } = entry;
  if (type === 'stdio') return new GuardedStdio(entry, folder, watcher);
  if (type === 'ws') throw new Error('the built-in loop has no WebSocket transport');
  const options = { requestInit: { headers }, fetch: watchedFetch(watcher) };
  return new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}
