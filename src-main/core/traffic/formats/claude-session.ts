import { promptTokens } from '../../loop/pricing';
import {
  type CallStep,
  type Context,
  emptyRecording,
  largestUsage,
  type ModelStep,
  type Recording,
  totalUsage,
  type UserStep,
} from '../recording';
import { calleeOf, contentText, reportedUsage, tagged, typedText, usageOf } from './claude-content';
import { amountOf, isoTimeOf, recordOf, recordsOf, type Row, textOf } from './values';

const SKILL_OPENING = 'Base directory for this skill:';
/** Stands for a time until the first row that has one. */
const NO_TIME = -1;

type Place = Pick<UserStep, 'context' | 'start' | 'end' | 'isUntimed'>;

interface Answer extends Pick<CallStep, 'result' | 'isError' | 'runs'> {
  end: number;
  durationMs?: number;
}

/** Gathers the rows of one Claude Code session in one file, be it a transcript or stream-json. */
export class ClaudeSession {
  readonly recording: Recording = emptyRecording('claude-code');
  private readonly messages = new Map<string, ModelStep>();
  private readonly calls = new Map<string, CallStep>();
  private readonly answers = new Map<string, Answer>();
  /** What background subagents said when they ended. */
  private readonly notices = new Map<string, Answer>();
  private readonly contexts = new Map<string, Context>();
  /** When each context last heard something, which is when its next model call began. */
  private readonly clocks = new Map<string | null, number>();
  private now = NO_TIME;
  private firstTime: number | undefined;

  add(row: Row, context: string | null): void {
    const time = isoTimeOf(row.timestamp);
    this.now = time ?? this.now;
    this.firstTime ??= time;
    if (context === null) this.recording.folder ??= textOf(row.cwd);
    if ('session_id' in row && !('sessionId' in row)) this.recording.format = 'stream-json';
    const place: Place = { context, start: this.now, end: this.now, isUntimed: time === undefined || undefined };
    if (row.type === 'assistant') this.addAssistant(row, place);
    else if (row.type === 'user') this.addUser(row, place);
    else if (row.type === 'result') this.addReport(row, place);
    else this.addAside(row, place);
  }

  context(key: string): Context {
    const context = this.contexts.get(key) ?? { key };
    this.contexts.set(key, context);
    return context;
  }

  /** `fileTime` serves where no row has a time. */
  finish(fileTime: number): Recording {
    for (const call of this.calls.values()) {
      const answer = this.answers.get(call.key);
      const final = answer?.result === null ? (this.notices.get(call.key) ?? answer) : answer;
      if (!final) continue;
      call.result = final.result;
      call.isError = final.isError;
      call.end = final.end;
      call.runs = answer?.runs;
      if (call.isUntimed && final.durationMs && final.end >= final.durationMs)
        call.start = final.end - final.durationMs;
    }
    for (const step of this.recording.steps) {
      if (step.start === NO_TIME) step.start = this.firstTime ?? fileTime;
      step.end = Math.max(step.start, step.end);
    }
    this.recording.contexts = [...this.contexts.values()];
    return this.recording;
  }

  private addAssistant(row: Row, place: Place): void {
    const message = recordOf(row.message);
    // Fields are named one by one below, since spreading them takes a tenth of a large import's time.
    const { context, end, isUntimed } = place;
    const isFailure = row.isApiErrorMessage === true || textOf(row.error) !== undefined;
    // Claude Code writes some replies itself, such as "No response requested".
    if (message.model === '<synthetic>' && !isFailure && !usageOf(message.usage)?.output) return;
    const key =
      textOf(message.id) ??
      textOf(row.requestId) ??
      textOf(row.uuid) ??
      `${this.recording.marks[0]} ${this.messages.size}`;
    let step = this.messages.get(key);
    if (!step) {
      const start = Math.min(this.clocks.get(context) ?? place.start, place.start);
      const model = textOf(message.model) ?? 'unknown';
      step = { kind: 'model', key, context, start, end, isUntimed, model, text: '', stopReason: null, usage: null };
      this.messages.set(key, step);
      this.recording.steps.push(step);
      this.recording.marks.push(key);
    }
    step.end = Math.max(step.end, place.end);
    step.usage = largestUsage(step.usage, usageOf(message.usage));
    step.hourWrite ||= amountOf(recordOf(recordOf(message.usage).cache_creation).ephemeral_1h_input_tokens);
    step.stopReason = isFailure ? 'error' : (textOf(message.stop_reason) ?? step.stopReason);
    this.clocks.set(context, place.end);
    if (context !== null) {
      this.context(context).agent ??= textOf(row.attributionAgent);
      if (row.attributionAgent === undefined) this.context(context).skill ??= textOf(row.attributionSkill);
    }
    const blocks: Row[] =
      typeof message.content === 'string' ? [{ text: message.content }] : recordsOf(message.content);
    for (const block of blocks) {
      const [text, id] = [textOf(block.text), textOf(block.id)];
      if (text && !step.text.includes(text)) step.text = step.text ? `${step.text}\n${text}` : text;
      if (block.type !== 'tool_use' || !id || this.calls.has(id)) continue;
      const { kind, name, input } = calleeOf(block);
      const call: CallStep = {
        kind,
        key: id,
        context,
        start: end,
        end,
        isUntimed,
        name,
        input,
        result: null,
        isError: false,
        by: key,
        runs: undefined,
      };
      this.calls.set(id, call);
      this.recording.steps.push(call);
    }
  }

  private addUser(row: Row, place: Place): void {
    const { content } = recordOf(row.message);
    const results = recordsOf(content).filter(({ type }) => type === 'tool_result');
    this.clocks.set(place.context, place.end);
    for (const block of results) {
      const detail = results.length === 1 ? recordOf(row.toolUseResult ?? row.tool_use_result) : {};
      const isLaunch = detail.status === 'async_launched';
      // A subagent's own words, without the notes that Claude Code puts around them.
      const report = detail.status === 'completed' && Array.isArray(detail.content) ? detail.content : block.content;
      this.answers.set(textOf(block.tool_use_id) ?? '', {
        result: isLaunch ? null : contentText(report),
        isError: block.is_error === true,
        runs: textOf(detail.agentId) ?? textOf(detail.agent_id),
        end: place.end,
        durationMs: amountOf(detail.totalDurationMs),
      });
    }
    if (results.length === 0 && row.isCompactSummary !== true) this.addSaid(row, content, place);
  }

  private addSaid(row: Row, content: unknown, place: Place): void {
    const text = contentText(content);
    const { steps } = this.recording;
    const last = steps.at(-1);
    const command = last?.kind === 'user' && last.text.startsWith('/') ? last : undefined;
    this.addNotices(text);
    if (place.context !== null) this.context(place.context).prompt ??= text;
    if (text.startsWith(SKILL_OPENING)) {
      const answer = this.answers.get(textOf(row.sourceToolUseID) ?? (last?.kind === 'skill' ? last.key : ''));
      if (answer) answer.result = text;
      else if (command) {
        const name = command.text.slice(1).split(/\s/)[0] ?? '';
        steps.push({
          kind: 'skill',
          key: `skill ${command.key}`,
          ...place,
          name,
          input: {},
          result: text,
          isError: false,
          by: null,
        });
      }
      return;
    }
    // A command such as /model never reached the model.
    if (command && text.startsWith('<local-command-std')) steps.pop();
    const isTyped = place.context === null && row.isMeta !== true && row.isSynthetic !== true;
    const typed = isTyped ? typedText(content) : '';
    // A copy of a session may have new row ids, but keeps its times.
    const key = `${textOf(row.timestamp) ?? textOf(row.uuid) ?? steps.length} ${typed.slice(0, 40)}`;
    if (typed) steps.push({ kind: 'user', key, ...place, text: typed });
  }

  private addNotices(text: string): void {
    for (const notice of text.split('<task-notification>').slice(1))
      this.addNotice(tagged(notice, 'tool-use-id'), tagged(notice, 'status'), tagged(notice, 'result'));
  }

  private addNotice(call: string | undefined, status: unknown, result: string | undefined): void {
    if (call && !this.notices.has(call))
      this.notices.set(call, { result: result ?? null, isError: status === 'failed', end: this.now });
  }

  private addReport(row: Row, place: Place): void {
    const usage = reportedUsage(row);
    const key = this.messages.keys().next().value ?? textOf(row.uuid) ?? 'result';
    const listed = totalUsage([...this.messages.values()].flatMap((message) => message.usage ?? []));
    // Each report includes the earlier ones of its process.
    if (usage && usage.output >= (this.recording.reports[0]?.usage.output ?? 0))
      this.recording.reports = [
        { key, usage, costUsd: amountOf(row.total_cost_usd) ?? null, listedPrompt: promptTokens(listed) },
      ];
    const text = textOf(row.result);
    if (this.messages.size === 0 && text)
      this.recording.steps.push({
        kind: 'model',
        key,
        ...place,
        model: 'unknown',
        text,
        stopReason: null,
        usage: null,
      });
  }

  /** Rows that are not messages, of which a few hold a title, a link or a late answer. */
  private addAside(row: Row, place: Place): void {
    this.recording.title = textOf(row.customTitle) ?? textOf(row.aiTitle) ?? this.recording.title;
    const [attachment, data] = [recordOf(row.attachment), recordOf(row.data)];
    const agentId = data.type === 'agent_progress' ? textOf(data.agentId) : undefined;
    if (agentId) this.context(agentId).call ??= textOf(row.parentToolUseID);
    if (row.type === 'queue-operation') this.addNotices(textOf(row.content) ?? '');
    if (row.subtype === 'task_notification') this.addNotice(textOf(row.tool_use_id), row.status, undefined);
    if (attachment.type === 'queued_command')
      this.addSaid({ ...row, isMeta: attachment.isMeta }, attachment.prompt, place);
  }
}
