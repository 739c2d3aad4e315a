import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { copyOf, SAMPLE, tempFolder } from '../../engine/testing/folders';
import { call, resultsOf, SHOP_FILES } from '../../engine/testing/harness';
import { openCli } from './testing/cli';

it('prints the scripted model’s answer on stdout, and its label and steps on stderr', async () => {
  const { run } = await openCli();
  const dir = copyOf(SAMPLE);
  expect((await run('run', dir, 'What was in order 4402?')).code).toBe(2);
  const { stdout, stderr, code } = await run('run', dir, 'What was in order 4402?', '--trust', '--save-task', 'mine');
  expect(code).toBe(0);
  expect(stdout).toContain('microphone');
  expect(stderr).toMatch(/agent orders\n +tool get_order[\s\S]*scripted demo model/);
  expect(readFileSync(join(dir, '.loopfold/private-tasks.yaml'), 'utf8')).toContain('id: mine');
});

it('pays only after a yes, takes further prompts as turns, and prints one object', async () => {
  const { json, run, server } = await openCli({ reply: ({ messages }) => `Reply ${messages.length}\u001b[2J` });
  const dir = tempFolder({ 'CLAUDE.md': 'Help.' });
  expect((await json('run', dir, 'One')).error.code).toBe('not-confirmed');
  expect(server.requests).toEqual([]);
  expect(await json('run', dir, 'One', 'Two', '--yes')).toMatchObject({
    code: 0,
    ended: 'finished',
    replies: [/1/, /3/].map((shape) => expect.stringMatching(shape)),
  });
  expect((await run('run', dir, 'One', '--yes')).stdout).toBe('Reply 1\n');
  expect(await json('run', dir, 'One', '--yes', '--max-cost', '0.0001')).toMatchObject({
    code: 3,
    ended: 'cap',
    answer: null,
  });
});

it('refuses a call that needs approval, unless told to allow it', async () => {
  const { json } = await openCli({
    reply: (request) => (resultsOf(request)[0] ? 'Done.' : [call('mcp__shop__cancel', { id: '7' })]),
  });
  const dir = tempFolder({ ...SHOP_FILES, '.claude/settings.json': '{"permissions":{"ask":["mcp__shop__cancel"]}}' });
  const approved = async (...flags) =>
    (await json('run', dir, 'Cancel 7', '--yes', '--trust', ...flags)).trace.events.find(
      ({ kind }) => kind === 'approval',
    ).approved;
  expect([await approved(), await approved('--approve')]).toEqual([false, true]);
});

it.skipIf(process.platform === 'win32')('ends on Ctrl+C with the trace so far', async () => {
  const { start, server } = await openCli({ intercept: () => true });
  const { child, ended } = start('run', tempFolder({ 'CLAUDE.md': 'Help.' }), 'One', '--yes', '--json');
  await vi.waitFor(() => expect(server.requests).toHaveLength(1), 20_000);
  child.kill('SIGINT');
  const { stdout, code } = await ended;
  expect([code, JSON.parse(stdout).ended]).toEqual([3, 'cancelled']);
});
