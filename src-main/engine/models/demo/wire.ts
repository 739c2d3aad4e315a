import type Anthropic from '@anthropic-ai/sdk';

export interface WireReply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Whole code points, so that no delta ends in half a surrogate pair. */
function pieces(text: string): string[] {
  return text.match(/.{1,48}/gsu) ?? [];
}

function splitBlock(block: Anthropic.ContentBlock): [Anthropic.ContentBlock, Anthropic.RawContentBlockDelta[]] {
  switch (block.type) {
    case 'text':
      return [{ ...block, text: '' }, pieces(block.text).map((text) => ({ type: 'text_delta', text }))];
    case 'tool_use':
      return [
        { ...block, input: {} },
        pieces(JSON.stringify(block.input)).map((json) => ({ type: 'input_json_delta', partial_json: json })),
      ];
    case 'thinking':
      return [
        { ...block, thinking: '', signature: '' },
        [
          { type: 'thinking_delta', thinking: block.thinking },
          { type: 'signature_delta', signature: block.signature },
        ],
      ];
    default:
      return [block, []];
  }
}

function blockEvents(block: Anthropic.ContentBlock, index: number): Anthropic.RawMessageStreamEvent[] {
  const [opening, deltas] = splitBlock(block);
  return [
    { type: 'content_block_start', index, content_block: opening },
    ...deltas.map((delta) => ({ type: 'content_block_delta' as const, index, delta })),
    { type: 'content_block_stop', index },
  ];
}

export function sseText(event: { type: string }): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

/** The server-sent events that stream `message`, each ready to write. */
export function sseEvents(message: Anthropic.Message): string[] {
  const { container, stop_details, stop_reason, stop_sequence, usage } = message;
  const events: Anthropic.RawMessageStreamEvent[] = [
    {
      type: 'message_start',
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    ...message.content.flatMap(blockEvents),
    { type: 'message_delta', delta: { container, stop_details, stop_reason, stop_sequence }, usage },
    { type: 'message_stop' },
  ];
  return events.map(sseText);
}

export function jsonReply(status: number, value: unknown): WireReply {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

export function messageReply(message: Anthropic.Message, stream = false): WireReply {
  if (!stream) return jsonReply(200, message);
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body: sseEvents(message).join('') };
}

export function errorReply(status: number, type: Anthropic.ErrorObject['type'], message: string): WireReply {
  return jsonReply(status, { type: 'error', error: { type, message }, request_id: null });
}
