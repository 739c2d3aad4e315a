import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { totalUsage } from '../../core/traffic/recording';
import { SHARED_DATA, tempFolder } from '../testing/folders';
import { openProject } from './testing/transcripts';

const DATA = join(SHARED_DATA, 'transcripts');

const counters = (tokens) => ({
  input: tokens.input_tokens,
  output: tokens.output_tokens,
  cacheWrite: tokens.cache_creation_input_tokens,
  cacheRead: tokens.cache_read_input_tokens,
});

test('twelve real conversations in five layouts match their known figures', async ({ skip }) => {
  skip(!existsSync(DATA), 'the public transcripts are absent');
  const unpacked = tempFolder();
  execFileSync('tar', ['-xzf', join(DATA, 'transcripts.tar.gz'), '-C', unpacked]);
  const conversations = Object.entries<object>(
    JSON.parse(readFileSync(join(DATA, 'expected.json'), 'utf8')).conversations,
  );
  const { engine } = await openProject();

  for (const [index, [path, expected]] of conversations.entries()) {
    const outcome = await engine.importTraffic(globSync(`**/${path}`, { cwd: unpacked, absolute: true }));
    expect(outcome, path).toMatchObject({ added: 1, skippedRows: [], skippedFiles: [] });
    const { tokens, trace } = await engine.getConversation(index + 1);
    const usageUnder = (parent) =>
      trace.events.flatMap((event) => (event.kind === 'model' && event.parent === parent ? event.usage : []));
    const calls = trace.events.filter(({ kind }) => kind === 'agent');
    expect(tokens, path).toEqual(counters(expected.tokens));
    expect(
      calls.map(({ name }) => name).sort((a, b) => a.localeCompare(b)),
      path,
    ).toEqual(Object.entries(expected.callsByType).flatMap(([name, count]) => Array(count).fill(name)));
    if (!expected.calls) continue;
    expect(totalUsage(usageUnder(null)), path).toEqual(counters(expected.mainTokens));
    expect(
      calls.map(({ id, isError }) => [isError, usageUnder(id).length > 0 ? totalUsage(usageUnder(id)) : null]),
      path,
    ).toEqual(expected.calls.map((call) => [call.status === 'error', call.tokens && counters(call.tokens)]));
  }

  const whole = await openProject();
  await whole.engine.importTraffic([unpacked]);
  expect(await whole.engine.getTraffic()).toMatchObject({
    conversations: 12,
    tokens: totalUsage(conversations.map(([, { tokens }]) => counters(tokens))),
  });
});
