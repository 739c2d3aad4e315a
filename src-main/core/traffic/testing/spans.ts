function typed(value) {
  if (typeof value === 'number') return { intValue: String(value) };
  return { stringValue: typeof value === 'string' ? value : JSON.stringify(value) };
}

/** Times are seconds into the trace. Attribute names go without `gen_ai.`. */
export function span(id, parent, [start, end], attributes = {}, fields = {}) {
  const nanoseconds = (seconds) => `${1_780_000_000 + seconds}000000000`;
  return {
    traceId: 'aa',
    spanId: id,
    parentSpanId: parent,
    name: id,
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(end),
    attributes: Object.entries(attributes).map(([key, value]) => ({ key: `gen_ai.${key}`, value: typed(value) })),
    ...fields,
  };
}

export const exportOf = (...spans) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
export const says = (role, content) => [{ role, parts: [{ type: 'text', content }] }];
export const agent = (name, more = {}) => ({ 'operation.name': 'invoke_agent', 'agent.name': name, ...more });
export const tool = (name, more = {}) => ({ 'operation.name': 'execute_tool', 'tool.name': name, ...more });
export const chat = (more = {}) => ({
  'operation.name': 'chat',
  'request.model': 'claude-sonnet-5',
  'usage.input_tokens': 100,
  'usage.output_tokens': 10,
  ...more,
});

export const DESK_SPANS = [
  span('http', '', [0, 9]),
  span(
    'desk',
    'http',
    [0, 9],
    agent('desk', { 'usage.input_tokens': 300, 'input.messages': says('user', 'Refund 7') }),
  ),
  span('c1', 'desk', [0, 1], chat({ 'usage.cache_read.input_tokens': 60 })),
  span('wrap', 'desk', [1, 7], tool('ask_returns')),
  span('returns', 'wrap', [1, 7], agent('returns', { 'output.messages': says('assistant', 'Refunded') })),
  span('step', 'returns', [1, 7]),
  span('outer', 'step', [2, 3], chat()),
  span('inner', 'outer', [2, 3], chat()),
  span('t1', 'step', [3, 4], tool('refund', { 'tool.call.arguments': { id: '7' } }), {
    status: { code: 2, message: 'Too late' },
  }),
  span('c2', 'desk', [8, 9], chat({ 'output.messages': says('assistant', 'Sorry') })),
];
