import type Anthropic from '@anthropic-ai/sdk';
import { digest } from './draw';

const CHARACTERS_PER_TOKEN = 4;

function countTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);
}

export function textBlock(text: string): Anthropic.TextBlock {
  return { type: 'text', text, citations: null };
}

/** A whole API message around `content`, with usage in proportion to what went in and came out. */
export function toMessage(
  request: Anthropic.MessageCreateParams,
  content: Anthropic.ContentBlock[],
): Anthropic.Message {
  return {
    id: `msg_${digest([request.messages, content])}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    content,
    container: null,
    diagnostics: null,
    stop_details: null,
    stop_reason: content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: {
      input_tokens: countTokens([request.tools, request.system, request.messages]),
      output_tokens: countTokens(content),
      cache_creation: null,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      inference_geo: null,
      output_tokens_details: null,
      server_tool_use: null,
      service_tier: 'standard',
      speed: null,
    },
  };
}
