import type Anthropic from '@anthropic-ai/sdk';
import type { RunState } from '../../../core/loop/run-state';
import type { ToolOutcome } from '../../../core/loop/world-tools';
import { callableAgents } from '../../../core/project/access';
import { isRecord, textField } from '../../../core/project/frontmatter';
import type { AgentEvent, ModelEvent, SkillEvent, ToolEvent } from '../../../core/trace/events';
import { blocksIn, textIn } from './wire-requests';

export type CallEvent = ToolEvent | AgentEvent | SkillEvent;

/** Makes events of the tool calls that another runtime answers, from the model's requests and the results sent back. */
export class CallTracer {
  private readonly run: RunState;
  private readonly isAction: (tool: string) => boolean;
  /** By the id of their `tool_use` block. */
  private readonly calls = new Map<string, CallEvent>();
  private readonly open = new Set<CallEvent>();

  constructor(run: RunState, isAction: (tool: string) => boolean) {
    this.run = run;
    this.isAction = isAction;
  }

  get openAgents(): AgentEvent[] {
    return [...this.open].filter((event) => event.kind === 'agent');
  }

  eventOf(toolUseId: string): CallEvent | undefined {
    return this.calls.get(toolUseId);
  }

  requested({ id: requestedBy, parent }: ModelEvent, { id, name, input: given }: Anthropic.ToolUseBlock): void {
    const { project } = this.run.setup;
    const input = isRecord(given) ? given : {};
    const call = { parent, input, requestedBy, result: '', isError: false };
    const isDelegation = name === 'Agent' || name === 'Task';
    const agent = isDelegation
      ? (textField(input.subagent_type) ?? 'general-purpose')
      : callableAgents(project).get(name)?.callName;
    const named = (/skill/i.test(name) ? Object.values(input) : []).map((value) =>
      textField(value)?.replace(/^\//, ''),
    );
    const skill = project.skills.find(({ callName }) => named.includes(callName))?.callName;
    const event = agent
      ? this.run.begin({ kind: 'agent', ...call, name: agent })
      : skill
        ? this.run.begin({ kind: 'skill', ...call, name: skill })
        : this.run.begin({ kind: 'tool', ...call, name, isAction: this.isAction(name), source: 'live' });
    this.calls.set(id, event);
    this.open.add(event);
  }

  /** For a subagent that code, and not a tool call, has started. */
  beginAgent(name: string, prompt: string, parent: number | null): AgentEvent {
    const event = this.run.begin({
      kind: 'agent',
      ...this.byCode(parent),
      name,
      input: { subagent_type: name, prompt },
    });
    this.open.add(event);
    return event;
  }

  noteSkill(name: string, result: string, parent: number | null): void {
    this.run.note({ kind: 'skill', ...this.byCode(parent), name, input: {}, result });
  }

  /** The fields of a call that no model asked for. It follows from whatever its context did last. */
  byCode(parent: number | null): Pick<CallEvent, 'parent' | 'requestedBy' | 'result' | 'isError'> {
    const cause = this.run.events.findLast(
      (event) => event.parent === parent && (event.kind === 'model' || event.kind === 'user'),
    );
    return { parent, requestedBy: cause?.id ?? parent ?? 0, result: '', isError: false };
  }

  /** Only the first word on a call counts. */
  settle(
    event: CallEvent | undefined,
    { text: result, isError, source }: Pick<ToolOutcome, 'text' | 'isError'> & Partial<ToolOutcome>,
  ): void {
    if (!event || !this.open.delete(event)) return;
    const wasReached =
      event.kind === 'tool'
        ? source !== 'refused'
        : !isError || this.run.events.some(({ parent }) => parent === event.id);
    if (!wasReached) {
      const name = { agent: 'Agent', skill: 'Skill', tool: event.name }[event.kind];
      Object.assign(event, { kind: 'tool', name, source: 'refused', isAction: false });
    } else if (event.kind === 'tool' && source) event.source = source;
    this.run.end(event, { result, isError });
  }

  /** `wasRun` tells a tool's own error from a refusal, where the runtime lets that be known. */
  readResults(messages: readonly Anthropic.MessageParam[], wasRun: (toolUseId: string) => boolean = () => true): void {
    for (const block of messages.flatMap(blocksIn)) {
      if (block.type !== 'tool_result') continue;
      const isError = block.is_error === true;
      const source = isError && !wasRun(block.tool_use_id) ? 'refused' : undefined;
      this.settle(this.calls.get(block.tool_use_id), { text: textIn(block.content), isError, source });
    }
  }

  /** A call whose result the model never got may still have been made, unless the run was cut short. */
  closeAll(wasCut: boolean): void {
    for (const event of [...this.open].reverse())
      this.settle(event, {
        text: wasCut ? 'The run ended first.' : 'No result was sent to the model.',
        isError: wasCut,
      });
  }
}
