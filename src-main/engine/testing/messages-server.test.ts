import Anthropic from '@anthropic-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { errorReply } from '../models/demo/wire';
import { type MessagesServerOptions, startMessagesServer } from './messages-server';

const user = (content: unknown) => ({ role: 'user', content }) as Anthropic.MessageParam;
const assistant = (content: unknown) => ({ role: 'assistant', content }) as Anthropic.MessageParam;
const hello = { model: 'claude-sonnet-5-6', max_tokens: 100, messages: [user('Hello')] };
const use = { type: 'tool_use', id: 'toolu_1', name: 'look', input: { at: '🎧'.repeat(60) } } as const;
const result = { type: 'tool_result', tool_use_id: 'toolu_1', content: 'Seen' };
const text = { type: 'text', text: 'More' };
const tool = { name: 'look', input_schema: { type: 'object' } };
const afterUse = (...content: unknown[]) => ({ messages: [user('Hello'), assistant([use]), user(content)] });

async function start(options: MessagesServerOptions = {}, apiKey = 'right') {
  const server = await startMessagesServer({ key: 'right', ...options });
  onTestFinished(server.close);
  return { server, client: new Anthropic({ baseURL: server.url, apiKey, maxRetries: 0 }) };
}

test.each([
  ['temperature', { temperature: 0 }, /temperature/],
  ['an unknown field', { seed: 1 }, /seed/],
  ['no max_tokens', { max_tokens: undefined }, /max_tokens/],
  ['prefill', { messages: [user('Hello'), assistant('Well')] }, /prefill/],
  ['an empty text block', { messages: [user([{ type: 'text', text: '' }])] }, /messages.0.content.0.text/],
  ['an empty system block', { system: [{ type: 'text', text: ' ' }] }, /system.0.text/],
  ['empty content', { messages: [user([])] }, /must not be empty/],
  ['a bad tool name', { tools: [{ ...tool, name: 'look up' }] }, /tools.0.name/],
  ['a repeated tool name', { tools: [tool, tool] }, /unique/],
  ['a schema that is no object', { tools: [{ ...tool, input_schema: { type: 'string' } }] }, /input_schema.type/],
  ['a tool with no schema', { tools: [{ name: 'look' }] }, /input_schema/],
  ['an unanswered tool call', afterUse(text), /no tool_result/],
  ['a result for no call', afterUse(result, { ...result, tool_use_id: 'toolu_2' }), /unexpected tool_use_id toolu_2/],
  ['text before a result', afterUse(text, result), /come first/],
  ['five breakpoints', { system: Array(5).fill({ ...text, cache_control: { type: 'ephemeral' } }) }, /At most 4/],
])('rejects %s', async (_name, change, message) => {
  const { client } = await start();
  await expect(client.post('/v1/messages', { body: { ...hello, ...change } })).rejects.toMatchObject({
    status: 400,
    error: { type: 'error', error: { type: 'invalid_request_error', message: expect.stringMatching(message) } },
  });
});

test('checks the key in either header, and the version', async () => {
  const { server, client } = await start({}, 'wrong');
  await expect(client.messages.create(hello)).rejects.toBeInstanceOf(Anthropic.AuthenticationError);
  const status = async (headers: Record<string, string>) =>
    (await fetch(`${server.url}/v1/messages`, { method: 'POST', headers, body: JSON.stringify(hello) })).status;
  expect(await status({ 'x-api-key': 'right', 'anthropic-version': '2026-10-21' })).toBe(200);
  expect(await status({ 'x-api-key': 'wrong', 'anthropic-version': '2026-10-21' })).toBe(401);
  expect(await status({ 'x-api-key': 'right' })).toBe(400);
});

test('streams thinking and calls, and takes thinking back only unchanged', async () => {
  const thought = { type: 'thinking', thinking: 'Hmm', signature: 'signed' } as const;
  const { client } = await start({ reply: () => ({ content: [thought, use], usage: { output_tokens: 7 } }) });
  const message = await client.messages.stream(hello).finalMessage();
  expect(message).toMatchObject({ content: [thought, use], stop_reason: 'tool_use', usage: { output_tokens: 7 } });

  const resume = (opening: string, content: unknown) =>
    client.messages.create({ ...hello, messages: [user(opening), assistant(content), user([result, text])] });
  await expect(resume('Hello', message.content)).resolves.toBeDefined();
  await expect(resume('Hello', [{ ...thought, thinking: 'Aha' }, use])).rejects.toThrow(/cannot be modified/);
  await expect(resume('Edited', message.content)).rejects.toThrow(/cannot be modified/);
});

test('counts identical requests, leaving out intercepted ones', async () => {
  const { server, client } = await start({
    reply: (_request, timesSeen) => `Seen ${timesSeen}`,
    intercept: (_request, response): boolean => {
      if (server.requests.length > 1) return false;
      const { status, headers, body } = errorReply(529, 'overloaded_error', 'Overloaded');
      response.writeHead(status, headers).end(body);
      return true;
    },
  });
  await expect(client.messages.create(hello)).rejects.toMatchObject({ status: 529 });
  const replies = [];
  for (const max_tokens of [100, 100, 50]) replies.push(await client.messages.create({ ...hello, max_tokens }));
  expect(replies.map(({ content }) => content)).toMatchObject([0, 1, 0].map((count) => [{ text: `Seen ${count}` }]));
});

test('reports the most requests in flight at once', async () => {
  const waiting: (() => void)[] = [];
  const { server, client } = await start({
    reply: () =>
      new Promise((resolve) => {
        if (waiting.push(() => resolve('Done')) >= 3) for (const release of waiting) release();
      }),
  });
  await Promise.all([1, 2, 3].map(() => client.messages.create(hello)));
  await client.messages.create(hello);
  expect(server.peakInFlight).toBe(3);
});
