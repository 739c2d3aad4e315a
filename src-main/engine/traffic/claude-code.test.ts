import { join } from 'node:path';
import { type Options, query } from '@anthropic-ai/claude-agent-sdk';
import { expect, onTestFinished, test } from 'vitest';
import { outline } from '../../core/traffic/testing/read';
import { tempFolder } from '../testing/folders';
import { agentFile, call } from '../testing/harness';
import { startMessagesServer } from '../testing/messages-server';
import { jsonl, openProject } from './testing/transcripts';

const delegate = (agent, inBackground = false) =>
  call('Agent', { subagent_type: agent, prompt: 'Go', description: 'Go', run_in_background: inBackground });

test('what Claude Code writes for nested, background and forked work adds up to what the API billed', async () => {
  const scripts = {
    main: [delegate('outer'), call('Skill', { skill: 'forked' }), delegate('scout', true)],
    outer: [delegate('inner')],
  };
  let billed = 0;
  const model = await startMessagesServer({
    reply(request) {
      if (!request.tools?.length)
        return { content: [{ type: 'text', text: 'A title' }], usage: { input_tokens: 0, output_tokens: 0 } };
      const next =
        scripts[/You are (outer|inner|scout)\./.exec(JSON.stringify(request.system))?.[1] ?? 'main']?.shift();
      billed++;
      return {
        id: `msg_${billed}`,
        content: [next ?? { type: 'text', text: 'Done.' }],
        usage: { input_tokens: 100, output_tokens: 7 },
      };
    },
  });
  onTestFinished(() => model.close());
  const home = tempFolder();
  const cwd = tempFolder({
    ...Object.fromEntries(['outer', 'inner', 'scout'].map((name) => [`.claude/agents/${name}.md`, agentFile(name)])),
    '.claude/skills/forked/SKILL.md': agentFile('forked', 'context: fork\nagent: inner', 'Look around.'),
  });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ANTHROPIC_API_KEY: 'test-key',
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1',
  };
  async function talk(prompt: string, options: Options = {}) {
    const rows = [];
    for await (const row of query({
      prompt,
      options: { cwd, env, settingSources: ['project'], allowedTools: ['Skill', 'Agent'], ...options },
    }))
      rows.push(row);
    return rows;
  }
  const stream = await talk('Help me.');
  const billedFirst = billed;
  await talk('Once more.', { resume: stream[0].session_id, forkSession: true });

  const streamed = await openProject();
  const logs = tempFolder({ 'out.jsonl': jsonl(stream) });
  await streamed.engine.importTraffic([logs]);
  expect((await streamed.engine.getTraffic()).tokens).toMatchObject({
    input: 100 * billedFirst,
    output: 7 * billedFirst,
  });

  const { engine } = await openProject(cwd, { CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR });
  const outcome = await engine.importTraffic([...(await engine.getTrafficOffer()).folders, logs]);
  expect(outcome).toMatchObject({ added: 1, skippedRows: [], skippedFiles: [] });
  const { trace, tokens, modelCalls } = await engine.getConversation(1);
  expect({ modelCalls, ...tokens }).toMatchObject({ modelCalls: billed, input: 100 * billed, output: 7 * billed });
  expect(outline(trace)).toEqual([
    'user:Help me.',
    'agent:outer',
    'outer/agent:inner',
    'skill:forked',
    'agent:scout',
    'user:Once more.',
  ]);
});
