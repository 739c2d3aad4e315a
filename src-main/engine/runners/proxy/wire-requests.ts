import type Anthropic from '@anthropic-ai/sdk';
import { sum } from '../../../core/collections';
import { estimateTokens } from '../../../core/text';
import type { ContextSize } from '../../../core/trace/events';
import type { ModelContext } from '../../../core/trace/requests';

type Content = string | readonly { type: string }[] | null | undefined;

export function textIn(content: Content): string {
  if (typeof content === 'string') return content;
  return (content ?? []).flatMap((block) => ('text' in block ? [String(block.text)] : [])).join('\n');
}

export function blocksIn({ content }: Anthropic.MessageParam): Anthropic.ContentBlockParam[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

/** Gives the parts that requests repeat one identity, by which a trace stores each of them once. */
export class RequestParts {
  private readonly known = new Map<string, { id: number; part: unknown; tokens: number }>();

  of(params: Anthropic.MessageCreateParams): { context: ModelContext; size: ContextSize } {
    const written = params.system ?? [];
    const system = this.intern(
      'system',
      typeof written === 'string' ? [{ type: 'text' as const, text: written }] : written,
    );
    const tools = this.intern('tools', (params.tools ?? []) as Anthropic.Tool[]);
    let previous = -1;
    const messages = params.messages.map((message) => {
      const entry = this.intern(String(previous), { ...message, content: blocksIn(message) } as Anthropic.MessageParam);
      previous = entry.id;
      return entry;
    });
    return {
      context: { system: system.part, tools: tools.part, messages: messages.map(({ part }) => part) },
      size: {
        system: system.tokens,
        tools: tools.tokens,
        skills: 0,
        messages: sum(messages.map(({ tokens }) => tokens)),
      },
    };
  }

  private intern<Part>(place: string, part: Part): { id: number; part: Part; tokens: number } {
    // A breakpoint moves from one request to the next, and changes nothing that the model reads.
    const json = JSON.stringify(part, (key, value: unknown) => (key === 'cache_control' ? undefined : value));
    const entry = this.known.get(`${place} ${json}`) ?? { id: this.known.size, part, tokens: estimateTokens(json) };
    this.known.set(`${place} ${json}`, entry);
    return entry as { id: number; part: Part; tokens: number };
  }
}
