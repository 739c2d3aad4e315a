import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { withoutSecretStart } from '../../core/playground/transcript';
import { copyOf, SAMPLE } from '../testing/folders';
import { agentFile, call, KEY, openEngine, resultsOf, SHOP_FILES } from '../testing/harness';

const ASKS = { '.claude/settings.json': '{"permissions":{"ask":["mcp__shop__cancel"]}}' };
const texts = ({ items }, kind) => items.filter((item) => item.kind === kind).map(({ text }) => text);
/** Makes the call, then repeats its result. */
const calling = (name, input) => ({
  reply: (request) =>
    resultsOf(request)[0] ? `Got ${JSON.stringify(resultsOf(request)[0].content)}` : [call(name, input)],
});
const QUESTION = {
  questions: [
    {
      question: 'Which order?',
      header: 'Order',
      multiSelect: false,
      options: [
        { label: '1', description: 'Old' },
        { label: '2', description: 'New' },
      ],
    },
  ],
};

it('keeps the history across turns, and adds no run', async () => {
  const { engine } = await openEngine(
    { 'CLAUDE.md': 'Help.' },
    { reply: ({ messages }) => `${messages.length} messages` },
  );
  await engine.startChat({}, 'One');
  const view = await engine.replyInChat('Two');
  expect(texts(view, 'reply')).toEqual(['1 messages', '3 messages']);
  expect(view.spentUsd).toBeGreaterThan(0);
  expect((await engine.replyInChat(null)).state).toEqual({ kind: 'ended', reason: 'finished' });
  expect((await engine.getLibrary()).runs).toBe(0);
  await expect(engine.replyInChat('Three')).rejects.toThrow('has ended');
});

it('shows a reply while it is still arriving', async () => {
  const opening = [
    {
      type: 'message_start',
      message: { id: 'msg_1', role: 'assistant', content: [], usage: { input_tokens: 1, output_tokens: 0 } },
    },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Half a' } },
  ];
  const intercept = (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of opening) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    return true;
  };
  const { engine, activities } = await openEngine({ 'CLAUDE.md': 'Help.' }, { intercept });
  const started = engine.startChat({}, 'Hello');
  await vi.waitFor(
    () => expect(activities.at(-1).state.items.at(-1)).toMatchObject({ text: 'Half a', isOpen: true }),
    20_000,
  );
  await engine.cancelChat();
  expect(texts(await started, 'reply')).toEqual(['Half a']);
});

it('lights a subagent while it works, and keeps the trace when it is cancelled', async () => {
  const { engine, activities } = await openEngine(
    { '.claude/agents/slow.md': agentFile('slow') },
    {
      reply: () => [call('Agent', { subagent_type: 'slow', prompt: 'Go' })],
      intercept: (request) => JSON.stringify(request.system).includes('You are slow'),
    },
  );
  const started = engine.startChat({}, 'Hello');
  await vi.waitFor(() => expect(activities.at(-1).state.active).toEqual(['main', 'agent:slow']), 20_000);
  await expect(engine.replyInChat('More')).rejects.toThrow('still answering');
  await engine.cancelChat();
  expect(await started).toMatchObject({ state: { reason: 'cancelled' }, active: [] });
  expect((await engine.getChatTrace()).events.map(({ kind }) => kind)).toContain('agent');
});

it.each([true, false])('waits for an approval (%s), and sends no write either way', async (approved) => {
  const { engine, marks } = await openEngine({ ...SHOP_FILES, ...ASKS }, calling('mcp__shop__cancel', { id: '7' }));
  expect((await engine.startChat({}, 'Cancel 7')).state).toMatchObject({ kind: 'approval', args: { id: '7' } });
  await expect(engine.replyInChat('yes')).rejects.toThrow('waiting for approval');
  const { items } = await engine.replyInChat(approved);
  expect(items.find(({ kind }) => kind === 'step').outcome).toBe(approved ? 'recorded' : 'failed');
  expect(existsSync(join(marks, 'cancelled'))).toBe(false);
});

it('passes an answer to the model, and saves it as a turn', async () => {
  const { engine } = await openEngine({ 'CLAUDE.md': 'Help.' }, calling('AskUserQuestion', QUESTION));
  expect((await engine.startChat({}, 'Where is it?')).state.kind).toBe('question');
  expect(texts(await engine.replyInChat('The blue one'), 'reply')[0]).toContain('The blue one');
  expect((await engine.draftChatTask()).task.turns).toEqual(['Where is it?', 'The blue one']);
});

it('saves a task that passes when it is run, out of git', async () => {
  const { engine, dir, evaluate } = await openEngine(SHOP_FILES, calling('mcp__shop__get_order', { id: '4417' }));
  await engine.startChat({}, 'Where is my order?');
  const { task } = await engine.draftChatTask();
  expect(task).toMatchObject({ id: 'where-is-my-order', fixtures: [{ args: { id: '4417' }, result: 'order 4417' }] });
  await engine.saveReplays([task]);
  expect(readFileSync(join(dir, '.loopfold/private-tasks.yaml'), 'utf8')).toContain('order 4417');
  expect((await evaluate()).evaluation.after.passRate).toBe(1);
});

it('starts and pays for nothing before trust, or without a cap that can hold', async () => {
  const { engine, marks, server, trustAll } = await openEngine(SHOP_FILES, { reply: () => 'Hi' }, { trust: false });
  expect((await engine.estimateChat({})).untrusted).toHaveLength(1);
  await expect(engine.startChat({}, 'Hello')).rejects.toThrow('not trusted');
  expect(existsSync(join(marks, 'started'))).toBe(false);
  await trustAll();
  await expect(engine.startChat({ model: 'local' }, 'Hello')).rejects.toThrow('no known price');
  await expect(engine.startChat({ maxCostUsd: NaN }, 'Hello')).rejects.toThrow('not a number');
  expect((await engine.startChat({ maxCostUsd: 0.0001 }, 'Hello')).state.reason).toBe('cap');
  expect(server.requests).toEqual([]);
});

it('keeps the key out of everything, even when the user pastes it', async () => {
  const { engine, activities, server } = await openEngine({ 'CLAUDE.md': 'Help.' }, { reply: () => `It is ${KEY}.` });
  const view = await engine.startChat({}, `Is ${KEY} my key?`);
  const seen = [view, activities, server.requests, await engine.getChatTrace(), await engine.draftChatTask()];
  expect(JSON.stringify(seen)).not.toContain(KEY.slice(0, 10));
  expect(withoutSecretStart('It is sk-te', [KEY])).toBe('It is ');
});

it('ends its servers with the project', async () => {
  const { engine, marks } = await openEngine(SHOP_FILES, { reply: () => 'Hi' });
  await engine.startChat({}, 'Hello');
  const pid = Number(readFileSync(join(marks, 'started'), 'utf8'));
  await engine.closeProject();
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 20_000);
});

it('lets the scripted model answer on the sample, with the fixtures of the task that opens the same way', async () => {
  const { engine } = await openEngine(copyOf(SAMPLE), {}, { env: { ANTHROPIC_API_KEY: undefined } });
  const view = await engine.startChat({}, 'Please cancel order 4431. I bought the wrong thing.');
  expect(view).toMatchObject({ source: { demo: true }, spentUsd: 0, used: ['main', 'agent:orders', 'server:shop'] });
  expect(texts(view, 'reply').at(-1)).toContain('179');
});
