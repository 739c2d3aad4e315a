import { isRecord } from '../../project/frontmatter';
import { shorten } from '../../text';
import type { Recording } from '../recording';
import { ClaudeSession } from './claude-session';
import type { FileFacts, FormatReader } from './format-reader';
import { type Row, textOf } from './values';

/** Rows that Claude Code is known to write beside its messages. Any other type is counted and reported. */
const OTHER_ROWS = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape
  atis-latch attachment attribution-snapshot auth_status call-started content-replacement control_request
  control_response cost-state custom-title file-history-delta file-history-snapshot last-prompt mode permission-mode
  pr-link progress prompt_suggestion queue-operation rate_limit_event result stream_event summary system tag
  tool_progress tool_use_summary tools-used worktree-state`.split(/\s+/),
);

/** Transcripts in any layout, and stream-json. */
export class ClaudeCodeReader implements FormatReader {
  private readonly file: FileFacts;
  private readonly sessions = new Map<string, ClaudeSession>();
  /** For subagents' rows inside the session file, which only their chain of parents tells apart. */
  private readonly sidechains = new Map<unknown, string>();
  private last: { session: ClaudeSession; uuid: unknown } | undefined;

  constructor(file: FileFacts) {
    this.file = file;
  }

  accepts(row: Row): boolean {
    if (typeof row.type !== 'string') return false;
    const isMessage = (row.type === 'user' || row.type === 'assistant') && isRecord(row.message);
    return (
      isMessage ||
      'sessionId' in row ||
      'session_id' in row ||
      'leafUuid' in row ||
      'snapshot' in row ||
      this.last !== undefined
    );
  }

  add(row: Row): string | undefined {
    const type = String(row.type);
    const context = this.contextOf(row);
    if (type === 'user' || type === 'assistant') {
      if (!isRecord(row.message)) return 'a message row without a message';
    } else if (!OTHER_ROWS.has(type)) return `unknown row type "${shorten(type, 40)}"`;
    const session = this.sessionOf(row);
    session.add(row, context);
    const { subagent } = this.file;
    if (subagent && context !== null) {
      const known = session.context(context);
      known.call ??= textOf(subagent.meta.toolUseId);
      known.agent ??= textOf(subagent.meta.agentType);
    }
    this.last = { session, uuid: row.uuid ?? this.last?.uuid };
    return undefined;
  }

  finish(): Recording[] {
    return [...new Set(this.sessions.values())]
      .map((session) => session.finish(this.file.modifiedAt))
      .filter(({ steps, reports }) => steps.length + reports.length > 0);
  }

  private sessionOf(row: Row): ClaudeSession {
    const named = textOf(row.sessionId) ?? textOf(row.session_id);
    if (named === undefined && this.last) return this.last.session;
    const id = named ?? this.file.path;
    let session = this.sessions.get(id);
    if (!session) {
      // A resumed session can open with the rows of the one that it continues, under their old id.
      const continued = textOf(row.parentUuid) && row.parentUuid === this.last?.uuid ? this.last?.session : undefined;
      session = continued ?? new ClaudeSession();
      session.recording.marks.push(`session ${id}`);
      this.sessions.set(id, session);
    }
    return session;
  }

  private contextOf(row: Row): string | null {
    const call = textOf(row.parent_tool_use_id);
    if (call) return call;
    if (row.isSidechain !== true && !this.file.subagent) return null;
    const agent = textOf(row.agentId) ?? this.file.subagent?.id;
    if (agent) return agent;
    const chain = this.sidechains.get(row.parentUuid ?? row.logicalParentUuid) ?? textOf(row.uuid) ?? 'sidechain';
    if (row.uuid) this.sidechains.set(row.uuid, chain);
    return chain;
  }
}
