export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const use = (id, name, input = {}) => ({ type: 'tool_use', id, name, input });
export const delegate = (id, agent, prompt = `Do ${id}`) => use(id, 'Agent', { subagent_type: agent, prompt });

/** Writes the rows of one transcript file, a second apart. Each reply costs 10 input and 5 output tokens. */
export class Transcript {
  rows = [];

  constructor(sessionId, start = '2026-12-01T10:00:00Z', shared = {}) {
    this.shared = { sessionId, cwd: '/home/ana/shop', ...shared };
    this.time = Date.parse(start);
  }

  get text() {
    return jsonl(this.rows);
  }

  row(fields) {
    const uuid = `${this.shared.agentId ?? this.shared.sessionId}-${this.rows.length}`;
    const timestamp = new Date((this.time += 1000)).toISOString();
    this.rows.push({ ...this.shared, uuid, parentUuid: this.rows.at(-1)?.uuid ?? null, timestamp, ...fields });
    return this;
  }

  user(content, fields = {}) {
    return this.row({ type: 'user', message: { role: 'user', content }, ...fields });
  }

  /** One row for each block, of which only the last has the whole output count. */
  reply(id, ...blocks) {
    for (const [index, block] of blocks.entries()) {
      const usage = {
        input_tokens: 10,
        output_tokens: index === blocks.length - 1 ? 5 : 1,
        cache_read_input_tokens: 100,
      };
      const content = [typeof block === 'string' ? { type: 'text', text: block } : block];
      this.row({ type: 'assistant', message: { id, model: 'claude-sonnet-5', content, usage } });
    }
    return this;
  }

  result(id, content, toolUseResult?, isError = false) {
    return this.user([{ type: 'tool_result', tool_use_id: id, content, is_error: isError }], { toolUseResult });
  }

  /** The file of a subagent that starts now. */
  subagent(agentId) {
    return new Transcript(this.shared.sessionId, new Date(this.time).toISOString(), { isSidechain: true, agentId });
  }
}

/** A session in which each subagent looks up an order, in the files of the current layout. */
export function sessionFiles(
  id,
  agents,
  { start = '2026-12-01T10:00:00Z', question = `Where is order ${id}?`, padding = '' } = {},
) {
  const main = new Transcript(id, start).user(question);
  const files = {};
  for (const agent of agents) {
    const key = `${id}-${agent}`;
    main.reply(`msg-${key}`, 'One moment.', delegate(`call-${key}`, agent));
    const sub = main.subagent(key).user(`Do call-${key}`);
    sub.reply(`msg-${key}-1`, use(`get-${key}`, 'mcp__shop__get_order', { id }));
    sub.result(`get-${key}`, `order ${id} ships as ZX900${padding}`).reply(`msg-${key}-2`, 'It ships as ZX900.');
    main.time = sub.time;
    main.result(`call-${key}`, 'It ships as ZX900.', { status: 'completed', agentId: key });
    files[`${id}/subagents/agent-${key}.jsonl`] = sub.text;
  }
  return { ...files, [`${id}.jsonl`]: main.reply(`msg-${id}`, 'Your parcel is ZX900.').text };
}
