import type { ModelReply } from '../../core/loop/host';
import type { ModelClient } from './model-client';

export interface Question {
  model: string;
  system: string;
  prompt: string;
  maxTokens: number;
}

/** One call with no tools, for judging and drafting. */
export async function askOnce(
  client: ModelClient,
  { model, system, prompt, maxTokens }: Question,
): Promise<ModelReply & { text: string }> {
  const reply = await client.call({
    model,
    maxTokens,
    tools: [],
    system: [{ type: 'text', text: system }],
    messages: [{ role: 'user', content: prompt }],
  });
  return { ...reply, text: reply.content.map((block) => (block.type === 'text' ? block.text : '')).join('') };
}
