import type Anthropic from '@anthropic-ai/sdk';
import { digest } from '../models/demo/draw';
import { blocksOf } from './request-rules';

type Block = Anthropic.ContentBlock | Anthropic.ContentBlockParam;

/** One seal for each thinking block, binding it to the messages before it. Cache marks may move freely. */
function seals(content: Block[], before: Anthropic.MessageParam[]): string[] {
  const thoughts = content.flatMap((block) => {
    if (block.type === 'thinking') return [[block.thinking, block.signature]];
    return block.type === 'redacted_thinking' ? [[block.data]] : [];
  });
  return thoughts.map((thought) =>
    digest([
      thought,
      before.map((message) => blocksOf(message).map((block) => ({ ...block, cache_control: undefined }))),
    ]),
  );
}

/** Remembers the thinking that a server has sent, to refuse any that comes back altered or in an edited history. */
export class ThinkingLedger {
  private readonly issued = new Set<string>();

  record({ messages }: Anthropic.MessageCreateParams, reply: Anthropic.Message): void {
    for (const seal of seals(reply.content, messages)) this.issued.add(seal);
  }

  findFault({ messages }: Anthropic.MessageCreateParams): string | undefined {
    const altered = messages.findIndex((message, index) =>
      seals(blocksOf(message), messages.slice(0, index)).some((seal) => !this.issued.has(seal)),
    );
    if (altered >= 0) return `messages.${altered}: thinking blocks and the messages before them cannot be modified`;
  }
}
