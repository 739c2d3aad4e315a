import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type Anthropic from '@anthropic-ai/sdk';
import { onTestFinished } from 'vitest';
import type { Variant } from '../../../core/changes/plan';
import { ROOT, SAMPLE, tempFolder } from '../../testing/folders';
import { type Reply, startMessagesServer } from '../../testing/messages-server';
import { blocksOf } from '../../testing/request-rules';
import { exportFiles, type ExportRequest } from '../export-files';

export async function exported(
  dir: string,
  variant: Variant,
  format: ExportRequest['format'],
  rest: Partial<ExportRequest> = {},
) {
  const out = rest.out ?? join(tempFolder(), 'out');
  const result = await exportFiles({ dir, variant, format, out, listedTools: {}, ...rest });
  return { ...result, out, read: (path: string) => readFileSync(join(out, path), 'utf8') };
}

/** A copy of the sample with its servers built. */
export function builtSample() {
  const dir = join(tempFolder(), 'support-desk');
  cpSync(SAMPLE, dir, { recursive: true });
  execFileSync(process.execPath, [join(ROOT, 'scripts/build-sample.mjs'), join(dir, 'servers/build')]);
  return dir;
}

export function call(name: string, input: object) {
  return { type: 'tool_use' as const, id: `toolu_${crypto.randomUUID()}`, name, input };
}

export function resultsIn({ messages }: Anthropic.MessageCreateParams) {
  return messages.flatMap(blocksOf).filter((block) => block.type === 'tool_result');
}

/** A model that gives these replies in turn. */
export async function modelSaying(...replies: Reply[]) {
  const server = await startMessagesServer({ reply: () => replies.shift() ?? 'Done.' });
  onTestFinished(() => server.close());
  return server;
}
