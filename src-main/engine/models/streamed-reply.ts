import type Anthropic from '@anthropic-ai/sdk';
import { isRecord } from '../../core/project/frontmatter';
import type { Usage } from '../../core/trace/events';

type Counters = Partial<Record<keyof Anthropic.Usage, unknown>>;

function countOf(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;
}

/** The API takes back only an object, so other input is wrapped in one, which the loop refuses in words. */
function parseInput(json: string): object {
  try {
    const input: unknown = JSON.parse(json);
    return isRecord(input) ? input : { INVALID_JSON: json };
  } catch {
    return { INVALID_JSON: json };
  }
}

/**
 * Puts a message together from its events. The SDK's own helper needs usage on every event, and forgets what it has
 * seen when a stream fails, which is when the cap needs it most.
 */
export class StreamedReply {
  readonly events: Anthropic.RawMessageStreamEvent[] = [];
  private head: Partial<Anthropic.Message> = {};
  private readonly blocks = new Map<number, Anthropic.ContentBlock>();
  private readonly inputs = new Map<number, string>();
  private readonly counters: Counters = {};
  private hasFinalCount = false;

  get isWhole(): boolean {
    return this.events.at(-1)?.type === 'message_stop';
  }

  get content(): Anthropic.ContentBlock[] {
    return [...this.blocks].map(([index, block]) => {
      const json = this.inputs.get(index);
      return json?.trim() ? { ...block, input: parseInput(json) } : block;
    });
  }

  get text(): string {
    return [...this.blocks.values()].map((block) => (block.type === 'text' ? block.text : '')).join('');
  }

  get message(): Anthropic.Message {
    return { stop_reason: null, ...this.head, content: this.content, usage: this.counters } as Anthropic.Message;
  }

  /** Null unless the endpoint counted both the prompt and the whole reply. */
  get usage(): Usage | null {
    return this.hasFinalCount ? this.usageSoFar : null;
  }

  get usageSoFar(): Usage | null {
    const input = countOf(this.counters.input_tokens);
    const counted = {
      input: input ?? 0,
      output: countOf(this.counters.output_tokens) ?? 0,
      cacheWrite: countOf(this.counters.cache_creation_input_tokens) ?? 0,
      cacheRead: countOf(this.counters.cache_read_input_tokens) ?? 0,
    };
    // No request is free: an endpoint that reports zeros does not count.
    return input !== null && Object.values(counted).some(Boolean) ? counted : null;
  }

  /** How many of the tokens written to the cache are kept for an hour, which costs more. */
  get hourCacheWrite(): number {
    const { cache_creation: split } = this.counters;
    return (isRecord(split) && countOf(split.ephemeral_1h_input_tokens)) || 0;
  }

  add(event: Anthropic.RawMessageStreamEvent): void {
    this.events.push(event);
    if (event.type === 'message_start') {
      this.head = event.message;
      this.count(event.message.usage);
    } else if (event.type === 'message_delta') {
      this.head = { ...this.head, ...event.delta };
      this.count(event.usage);
      this.hasFinalCount ||= countOf((event.usage as Counters | undefined)?.output_tokens) !== null;
    } else if (event.type === 'content_block_start') {
      const block = event.content_block;
      this.blocks.set(event.index, block.type === 'tool_use' ? { ...block, input: block.input ?? {} } : { ...block });
    } else if (event.type === 'content_block_delta') this.extend(event);
  }

  /** Counters are totals so far, and one that is left out has not changed. */
  private count(counters: Counters | undefined): void {
    for (const [name, value] of Object.entries(counters ?? {})) {
      if (value !== null) this.counters[name as keyof Counters] = value;
    }
  }

  private extend({ index, delta }: Anthropic.RawContentBlockDeltaEvent): void {
    const block = this.blocks.get(index);
    if (delta.type === 'input_json_delta') this.inputs.set(index, (this.inputs.get(index) ?? '') + delta.partial_json);
    else if (block?.type === 'text' && delta.type === 'text_delta') block.text += delta.text;
    else if (block?.type === 'text' && delta.type === 'citations_delta')
      block.citations = [...(block.citations ?? []), delta.citation];
    else if (block?.type === 'thinking' && delta.type === 'thinking_delta') block.thinking += delta.thinking;
    else if (block?.type === 'thinking' && delta.type === 'signature_delta') block.signature = delta.signature;
  }
}
