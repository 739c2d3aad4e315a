import { execFile } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Options, query, type SDKSystemMessage } from '@anthropic-ai/claude-agent-sdk';
import type Anthropic from '@anthropic-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { agentFile, variantOf } from '../apply/testing/projects';
import { copyOf, ROOT, tempFolder } from '../testing/folders';
import { startMessagesServer } from '../testing/messages-server';
import { blocksOf } from '../testing/request-rules';
import { builtSample, call, exported, resultsIn } from './testing/exports';

/** A model that makes these calls, one a turn, and the environment that points Claude Code at it. */
async function serveCalls(calls: ReturnType<typeof call>[]) {
  const model = await startMessagesServer({
    reply: (request) => {
      const next = request.tools?.length ? calls[resultsIn(request).length] : undefined;
      return next ? [next] : 'Done.';
    },
  });
  onTestFinished(() => model.close());
  const home = tempFolder();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ANTHROPIC_API_KEY: 'test-key',
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1',
  };
  return { model, env };
}

async function runClaudeCode(options: Options, ...calls: ReturnType<typeof call>[]) {
  const { model, env } = await serveCalls(calls);
  let init: SDKSystemMessage | undefined;
  for await (const message of query({
    prompt: 'Help me.',
    options: {
      settingSources: ['project'],
      maxTurns: 6,
      systemPrompt: { type: 'preset', preset: 'claude_code' },
      env,
      ...options,
    },
  })) {
    if (message.type === 'system' && message.subtype === 'init') init = message;
  }
  const last = model.requests.findLast(({ tools }) => tools?.length)!;
  const texts = last.messages.flatMap(blocksOf).flatMap((block) => (block.type === 'text' ? block.text : []));
  return { init: init!, last, text: texts.join('\n'), results: resultsIn(last) };
}

test.each([
  ['project', '', 'mcp__shop'],
  ['plugin', 'support-desk:', 'mcp__plugin_support-desk_shop'],
] as const)('Claude Code loads the exported %s, and calls the skill and its tool', async (format, prefix, server) => {
  const dir = builtSample();
  const { out } = await exported(dir, variantOf(dir, 'returns'), format);
  const place: Options =
    format === 'project' ? { cwd: out } : { cwd: tempFolder(), plugins: [{ type: 'local', path: out }] };
  const { init, last, text, results } = await runClaudeCode(
    { ...place, allowedTools: ['Skill', server] },
    call('Skill', { skill: `${prefix}returns` }),
    call(`${server}__get_return_policy`, {}),
  );
  expect(init.skills).toContain(`${prefix}returns`);
  expect(init.agents).toContain(`${prefix}shipping`);
  expect(init.agents).not.toContain(`${prefix}returns`);
  expect(JSON.stringify(last.system)).toContain('You are the front desk');
  expect((last.tools as Anthropic.Tool[]).map(({ name }) => name)).not.toContain(`${server}__cancel_order`);
  expect(text).toContain(`- ${prefix}shipping:`);
  expect(text).toContain('Never split one to get under the limit.');
  expect(results.map(({ is_error }) => is_error ?? false)).toEqual([false, false]);
  expect(JSON.stringify(results[1])).toContain('30');
});

test('an Agent SDK program still runs once an agent is folded, and loads the skill', async () => {
  const dir = copyOf(join(ROOT, 'resources/samples/release-desk'));
  const { out } = await exported(dir, variantOf(dir, 'changelog'), 'project');
  symlinkSync(join(ROOT, 'node_modules'), join(out, 'node_modules'));
  const { model, env } = await serveCalls([call('Skill', { skill: 'changelog' })]);
  const args = ['agent.ts', 'Draft the notes.'];
  expect((await promisify(execFile)(process.execPath, args, { cwd: out, env })).stdout).toContain('Done.');
  const last = JSON.stringify(model.requests.findLast(({ tools }) => tools?.length));
  expect(last).toContain('Never name a change that is not in the file.');
  expect(last).toContain('Chooses the next version number.');
});

const RISKY = [
  'It costs $1, or $0 with $ARGUMENTS and $ARGUMENTS[1].',
  'Inline: !`touch inline.txt`',
  '!`touch start.txt`',
  '```!\ntouch block.txt\n```',
].join('\n\n');
const MARKS = ['inline.txt', 'start.txt', 'block.txt'];

async function loadSkill(cwd: string) {
  const { text } = await runClaudeCode(
    { cwd, allowedTools: ['Skill', 'Bash(touch:*)'] },
    call('Skill', { skill: 'price', args: 'alpha beta' }),
  );
  return { text, ran: MARKS.filter((name) => existsSync(join(cwd, name))) };
}

test('what Claude Code fills in or runs in a plain skill stays literal in a folded one', async () => {
  const plain = await loadSkill(tempFolder({ '.claude/skills/price/SKILL.md': agentFile('price', '', RISKY) }));
  expect(plain).toEqual({ text: expect.stringContaining('It costs beta, or alpha'), ran: MARKS });

  const dir = tempFolder({ '.claude/agents/price.md': agentFile('price', '', RISKY) });
  const folded = await loadSkill((await exported(dir, variantOf(dir, 'price'), 'project')).out);
  expect(folded.ran).toEqual([]);
  expect(folded.text).toContain('It costs $1, or $0 with $ARGUMENTS and $ARGUMENTS[1].');
  expect(folded.text.replaceAll('\\', '')).toContain(RISKY);
});
