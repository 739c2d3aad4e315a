import Anthropic from '@anthropic-ai/sdk';
import { expect, test } from 'vitest';
import { demoFetch } from './demo-fetch';
import { scriptedReply } from './scripted-model';

const client = new Anthropic({ apiKey: 'unused', baseURL: 'http://127.0.0.1', fetch: demoFetch(3), maxRetries: 0 });
const request: Anthropic.MessageCreateParamsNonStreaming = {
  model: 'claude-sonnet-5-6',
  max_tokens: 1000,
  messages: [{ role: 'user', content: 'Cancel order 4431.' }],
  tools: [{ name: 'Agent', description: 'Delegate.\n- desk-7: Cancels orders.', input_schema: { type: 'object' } }],
};

test('gives the SDK the scripted reply, streamed or whole', async () => {
  const expected = scriptedReply(request, 3);
  expect(expected.content).toMatchObject([{ name: 'Agent', input: { subagent_type: 'desk-7' } }]);
  expect(await client.messages.create(request)).toEqual(expected);
  expect(await client.messages.stream(request).finalMessage()).toMatchObject(expected);
});

test('stops waiting when the request is aborted', async () => {
  const controller = new AbortController();
  const init = { method: 'POST', body: JSON.stringify(request), signal: controller.signal };
  const pending = demoFetch(3)('http://127.0.0.1/v1/messages', init);
  controller.abort();
  await expect(pending).rejects.toMatchObject({ name: 'AbortError' });
});

test('has no model list', async () => {
  await expect(client.models.list()).rejects.toBeInstanceOf(Anthropic.NotFoundError);
});

test('counts more input tokens for a longer request', () => {
  const tokens = (system: string) => scriptedReply({ ...request, system }, 0).usage.input_tokens;
  expect(tokens('word'.repeat(101)) - tokens('word')).toBe(100);
});
