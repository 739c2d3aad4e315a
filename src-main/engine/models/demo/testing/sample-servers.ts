import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export type SampleServers = Awaited<ReturnType<typeof startSampleServers>>;

/** Bundles the sample's servers into a folder with no node_modules above it, and connects to both. */
export async function startSampleServers() {
  const folder = mkdtempSync(join(tmpdir(), 'loopfold-sample-'));
  execFileSync(process.execPath, ['scripts/build-sample.mjs', folder]);
  const clients: Client[] = [];
  const tools = new Map<string, { client: Client; readOnly: boolean }>();
  for (const server of ['shop', 'devices']) {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [join(folder, `${server}.mjs`)] }),
    );
    clients.push(client);
    for (const { name, annotations } of (await client.listTools()).tools) {
      tools.set(name, { client, readOnly: annotations?.readOnlyHint === true });
    }
  }
  return {
    tools,
    async call(name: string, input: Record<string, unknown>) {
      const { content, isError } = await tools.get(name)!.client.callTool({ name, arguments: input });
      return { text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''), failed: !!isError };
    },
    async close() {
      await Promise.all(clients.map((client) => client.close()));
      rmSync(folder, { recursive: true });
    },
  };
}
