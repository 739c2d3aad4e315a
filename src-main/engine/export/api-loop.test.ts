import { execFile, execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type Anthropic from '@anthropic-ai/sdk';
import { expect, test } from 'vitest';
import { variantOf } from '../apply/testing/projects';
import { ROOT, tempFolder } from '../testing/folders';
import { builtSample, call, exported, modelSaying, resultsIn } from './testing/exports';

const listing = (...names: string[]) =>
  names.map((name) => ({ name, description: name, inputSchema: { type: 'object' } }));
const toolNames = ({ tools }: Anthropic.MessageCreateParams) => (tools as Anthropic.Tool[]).map(({ name }) => name);

async function runLoop(out: string, url: string) {
  symlinkSync(join(ROOT, 'node_modules'), join(out, 'node_modules'));
  const env = { PATH: process.env.PATH, HOME: tempFolder(), ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'test-key' };
  const args = ['main.ts', 'Can I return it?'];
  return (await promisify(execFile)(process.execPath, args, { cwd: out, env })).stdout;
}

test('the loop loads a skill, calls a real server and delegates, within each agent’s tools', async () => {
  const dir = builtSample();
  const listedTools = { shop: listing('get_order', 'get_return_policy', 'cancel_order') };
  const { out, notes } = await exported(dir, variantOf(dir, 'returns'), 'api', { listedTools });
  const model = await modelSaying(
    [call('Skill', { skill: 'returns' }), call('Skill', { skill: 'returns', file: '../../agent.json' })],
    [call('mcp__shop__get_return_policy', {}), call('mcp__shop__cancel_order', {})],
    [call('Agent', { subagent_type: 'orders', prompt: 'What is in the order?' })],
    'Two speakers.',
    'Yes, you can.',
  );
  expect(await runLoop(out, model.url)).toBe('Yes, you can.\n');

  const [first, , , subagent, last] = model.requests;
  expect(first).toMatchObject({ model: 'claude-sonnet-5-6', system: expect.stringMatching(/front desk.*Today is/s) });
  expect(JSON.stringify(first)).not.toContain('Never split one');
  expect(toolNames(first!)).toEqual(['Skill', 'Agent', 'mcp__shop__get_order', 'mcp__shop__get_return_policy']);
  expect(toolNames(subagent!)).toContain('mcp__shop__cancel_order');
  expect(resultsIn(last!).map(({ content, is_error }) => [content, is_error ?? false])).toEqual([
    [expect.stringContaining('Never split one'), false],
    [expect.stringContaining('only these files'), true],
    [expect.stringContaining('30'), false],
    [expect.stringContaining('no tool named'), true],
    ['Two speakers.', false],
  ]);
  expect(notes.join()).toContain('The tools of `devices` are missing');
});

test('past 30 tools the rest are deferred, and one that tool search finds can be called', async () => {
  const dir = builtSample();
  const fillers = Array.from({ length: 40 }, (_, index) => `${'very_'.repeat(12)}long_${index}`);
  const variant = variantOf(dir, { write: { '.claude/settings.json': null } });
  const { out } = await exported(dir, variant, 'api', {
    listedTools: { shop: listing(...fillers, 'get_return_policy') },
  });
  const name = 'mcp__shop__get_return_policy';
  const found = {
    type: 'tool_search_tool_search_result' as const,
    tool_references: [{ type: 'tool_reference' as const, tool_name: name }],
  };
  const model = await modelSaying([
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'tool_search_tool_bm25', input: { query: 'policy' } },
    { type: 'tool_search_tool_result', tool_use_id: 'srvtoolu_1', content: found },
    call(name, {}),
  ]);
  expect(await runLoop(out, model.url)).toBe('Done.\n');

  const tools = model.requests[0]!.tools as Anthropic.Tool[];
  expect(tools[0]).toEqual({ type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' });
  expect([tools.length, tools.filter((tool) => !tool.defer_loading).length]).toEqual([43, 30]);
  expect(tools.at(-1)).toMatchObject({ name, defer_loading: true });
  expect(resultsIn(model.requests[1]!).map(({ content }) => content)).toEqual([expect.stringContaining('30')]);
});

test('the loop passes a strict type check', () => {
  const options =
    '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --allowImportingTsExtensions --erasableSyntaxOnly --verbatimModuleSyntax --target es2025 --types node'.split(
      ' ',
    );
  const check = () =>
    execFileSync(join(ROOT, 'node_modules/.bin/tsc'), [...options, 'resources/templates/api/main.ts'], { cwd: ROOT });
  expect(String(check())).toBe('');
});
