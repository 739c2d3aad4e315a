import type Anthropic from '@anthropic-ai/sdk';
import { estimateTokens, shorten } from '../text';

/** A message's block as plain text. Thinking is left out, since it holds only in its own conversation. */
export interface Entry {
  label: 'User' | 'Assistant' | 'Call' | 'Result' | 'Error';
  text: string;
}

const SHORTENED_TOKENS = { User: 1000, Assistant: 250, Call: 80, Result: 60, Error: 60 };

export function textOf(content: string | readonly { type: string }[] = ''): string {
  if (typeof content === 'string') return content;
  return content.map((block) => (block.type === 'text' ? (block as Anthropic.TextBlockParam).text : '')).join('');
}

export function entriesOf(messages: readonly Anthropic.MessageParam[]): Entry[] {
  return messages.flatMap(({ role, content }) => {
    const label = role === 'user' ? 'User' : 'Assistant';
    if (typeof content === 'string') return { label, text: content };
    return content.flatMap((block): Entry | [] => {
      if (block.type === 'text') return { label, text: block.text };
      if (block.type === 'tool_use') return { label: 'Call', text: `${block.name} ${JSON.stringify(block.input)}` };
      return block.type === 'tool_result'
        ? { label: block.is_error ? 'Error' : 'Result', text: textOf(block.content) }
        : [];
    });
  });
}

export function withinTokens(text: string, tokens: number): string {
  const size = estimateTokens(text);
  return size <= tokens ? text : shorten(text, Math.max(2, Math.floor((text.length * tokens) / size)));
}

/** About `tokens` long. What the user said is kept first, then the newest entries whole, then older ones shortened. */
export function transcriptOf(entries: readonly Entry[], tokens: number): string {
  const kept = new Map<Entry, string>();
  let room = tokens;
  const keep = (entry: Entry, most: number): void => {
    if (room <= 0) return;
    const line = `${entry.label}: ${withinTokens(entry.text, Math.min(room, most))}`;
    kept.set(entry, line);
    room -= estimateTokens(line);
  };
  const newestFirst = entries.toReversed();
  for (const entry of newestFirst) if (entry.label === 'User') keep(entry, Math.max(SHORTENED_TOKENS.User, room / 2));
  const forOlder = room / 2;
  for (const entry of newestFirst)
    if (entry.label !== 'User') keep(entry, Math.max(SHORTENED_TOKENS[entry.label], room - forOlder));
  const lines = entries.flatMap((entry) => kept.get(entry) ?? []);
  const missing = entries.length - lines.length;
  return [...(missing > 0 ? [`(${missing} older entries are left out.)`] : []), ...lines].join('\n');
}
