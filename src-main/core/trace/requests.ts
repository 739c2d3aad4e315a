import type Anthropic from '@anthropic-ai/sdk';

/** What the model saw at one step. */
export interface ModelContext {
  system: Anthropic.TextBlockParam[];
  tools: Anthropic.Tool[];
  messages: Anthropic.MessageParam[];
}

/** A tool result whose text is the `result` of another event. */
type BorrowedResult = Omit<Anthropic.ToolResultBlockParam, 'content'> & { resultOf: number };

interface StoredMessage {
  role: Anthropic.MessageParam['role'];
  content: string | (Anthropic.ContentBlockParam | BorrowedResult)[];
}

/** A request, less all that earlier events of its trace hold. A number is the id of the model event that has the part. */
export interface SentRequest {
  system: ModelContext['system'] | number;
  tools: ModelContext['tools'] | number;
  /** The model event whose messages come before `added`. */
  follows: number | null;
  added: StoredMessage[];
}

type Recorded = { kind: string; sent?: SentRequest; result?: string };

/** Below this, a reference saves nothing. */
const SHORTEST_BORROWED = 40;

/** Records the requests of one trace. Parts are told apart by identity, so none is compared or copied. */
export class RequestLog {
  private readonly holders = new Map<object, number>();
  private readonly endings = new Map<Anthropic.MessageParam, number>();
  private readonly results = new Map<string, number>();

  noteResult(id: number, result: string): void {
    if (result.length >= SHORTEST_BORROWED) this.results.set(result, id);
  }

  record(id: number, { system, tools, messages }: ModelContext): SentRequest {
    const known = messages.findLastIndex((message) => this.endings.has(message));
    const follows = this.endings.get(messages[known] as Anthropic.MessageParam) ?? null;
    const last = messages.at(-1);
    if (last) this.endings.set(last, id);
    return {
      system: this.once(id, system),
      tools: this.once(id, tools),
      follows,
      added: messages.slice(known + 1).map((message) => this.borrowing(message)),
    };
  }

  private once<Part extends object>(id: number, part: Part): Part | number {
    const holder = this.holders.get(part);
    if (holder === undefined) this.holders.set(part, id);
    return holder ?? part;
  }

  private borrowing({ role, content: blocks }: Anthropic.MessageParam): StoredMessage {
    if (typeof blocks === 'string') return { role, content: blocks };
    const stored = blocks.map((block) => {
      if (block.type !== 'tool_result') return block;
      const { content, ...rest } = block;
      const resultOf = typeof content === 'string' ? this.results.get(content) : undefined;
      return resultOf === undefined ? block : { ...rest, resultOf };
    });
    return { role, content: stored };
  }
}

/** The exact system prompt, tools and messages of a model event. Null where the trace does not hold them. */
export function contextAt(events: readonly Recorded[], id: number): ModelContext | null {
  const sent = events[id]?.sent;
  if (!sent) return null;
  const chain = [sent];
  for (let link = sent; link.follows !== null; chain.push(link)) link = events[link.follows]?.sent as SentRequest;
  const partOf = <Key extends 'system' | 'tools'>(key: Key): ModelContext[Key] => {
    const part: SentRequest[Key] = sent[key];
    return (typeof part === 'number' ? events[part]?.sent?.[key] : part) as ModelContext[Key];
  };
  const restore = (block: Anthropic.ContentBlockParam | BorrowedResult): Anthropic.ContentBlockParam => {
    if (!('resultOf' in block)) return block;
    const { resultOf, ...rest } = block;
    return { ...rest, content: events[resultOf]?.result };
  };
  const messages = chain
    .reverse()
    .flatMap(({ added }) => added)
    .map(
      ({ role, content }) =>
        ({ role, content: typeof content === 'string' ? content : content.map(restore) }) as Anthropic.MessageParam,
    );
  return { system: partOf('system'), tools: partOf('tools'), messages };
}
