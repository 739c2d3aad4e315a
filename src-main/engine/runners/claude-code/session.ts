import type {
  HookCallbackMatcher,
  Options,
  Query,
  query,
  SDKMessage,
  SDKUserMessage,
  SpawnOptions,
} from '@anthropic-ai/claude-agent-sdk';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { Stop } from '../../../core/loop/recorder';
import { LoopfoldError, messageOf } from '../../../core/problem';
import { canUse, findSkill } from '../../../core/project/access';
import { parseMcpName } from '../../../core/project/tool-names';
import { oneLine, shorten } from '../../../core/text';
import type { AgentEvent, ModelEvent } from '../../../core/trace/events';
import { CallFailed } from '../../models/api-errors';
import { killGroup, spawnGuarded } from '../../tools/child-processes';
import type { ProxiedCall } from '../proxy/model-proxy';
import type { ProxiedRun, Runtime } from '../proxy/proxied-run';
import { HOOK_EVENTS, sessionStartContext } from './project-hooks';
import { type Folders, ToolGuard } from './tool-guard';
import { toolServers } from './tool-servers';

const AGENT_HEADER = 'x-claude-code-agent-id';
/** Longer than any hook or command may take. */
const CALLBACK_TIMEOUT_S = 3600;

type Started = Extract<SDKMessage, { subtype: 'task_started' }>;

/** One conversation with the real Claude Code runtime. */
export class ClaudeCodeSession implements Runtime {
  private readonly query: Query;
  private readonly run: ProxiedRun;
  private readonly guard: ToolGuard;
  private readonly turns = new PassThrough({ objectMode: true });
  /** By Claude Code's own id. */
  private readonly agents = new Map<string, AgentEvent>();
  /** Subagents that a skill started, which have no result of their own. */
  private readonly forks = new Set<AgentEvent>();
  private child: ChildProcessWithoutNullStreams | undefined;
  private stderr = '';
  private lastAnswer: ModelEvent | undefined;

  constructor(run: ProxiedRun, start: typeof query, options: Options, folders: Folders) {
    this.run = run;
    const guard = (this.guard = new ToolGuard(run, folders));
    const fail = (error: unknown): never => {
      run.end(error);
      throw error;
    };
    const matcher: HookCallbackMatcher = {
      timeout: CALLBACK_TIMEOUT_S,
      hooks: [(input) => run.busyWith(guard.onHook(input, this.parentOf(input.agent_id))).catch(fail)],
    };
    const hooks = HOOK_EVENTS.map((event) => [
      event,
      [event === 'PreToolUse' ? { ...matcher, onFailure: 'block' } : matcher],
    ]);
    this.query = start({
      prompt: this.turns as AsyncIterable<SDKUserMessage>,
      options: {
        ...options,
        cwd: folders.copy.folder(),
        spawnClaudeCodeProcess: (launch) => this.spawn(launch),
        hooks: Object.fromEntries(hooks) as Options['hooks'],
        canUseTool: guard.canUseTool,
        mcpServers: toolServers(run.state.setup.world.mcpTools.values(), (...call) =>
          guard.callWorld(...call).catch(fail),
        ),
      },
    });
  }

  async ready(): Promise<void> {
    await this.query.initializationResult().catch((error: unknown) => {
      throw new LoopfoldError({
        code: 'claude-code-failed',
        message: `Claude Code did not start: ${oneLine(`${messageOf(error)} ${this.stderr}`)}`,
        nextStep: 'Mend what it reports, or update the Claude Agent SDK.',
      });
    });
  }

  place({ params, headers }: ProxiedCall): number | null {
    const { project } = this.run.state.setup;
    const id = headers[AGENT_HEADER]?.toString();
    params.messages = this.guard.withAnswers(params.messages);
    this.run.tracer.readResults(params.messages, this.guard.wasRun);
    // Every stand-in server is the session's, whereas one that an agent defines inline is that agent's alone.
    const agent = id
      ? (project.agents.find(({ callName }) => callName === this.agents.get(id)?.name) ?? null)
      : project.mainAgent;
    const isInline = (tool: string): boolean =>
      project.servers.some((server) => server.inlineIn && server.id === parseMcpName(tool)?.server);
    params.tools &&= params.tools.filter(
      (tool) => !('name' in tool) || !isInline(tool.name) || canUse(project, agent, tool.name),
    );
    return this.parentOf(id);
  }

  onReply(event: ModelEvent): void {
    const { state, tracer } = this.run;
    if (event.parent === null) this.lastAnswer = event;
    for (const call of state.events.slice(event.id))
      if (call.kind === 'tool') call.input = this.guard.relative(call.input);
    const fork = [...this.forks].find(({ id }) => id === event.parent);
    if (fork && event.calls.length === 0) tracer.settle(fork, { text: event.text, isError: false });
  }

  async takeTurn(text: string): Promise<string> {
    const { state, tracer } = this.run;
    const skill = findSkill(state.setup.project, /^\/(\S+)/.exec(text)?.[1] ?? '');
    if (skill) tracer.noteSkill(skill.callName, skill.body, null);
    const opening = state.dialogue.length === 1 && (await this.run.busyWith(sessionStartContext(state)));
    const content = opening ? [opening, text].map((part) => ({ type: 'text', text: part })) : text;
    this.turns.write({ type: 'user', message: { role: 'user', content }, parent_tool_use_id: null });
    for (;;) {
      const { done, value: message } = await this.query.next();
      if (done) throw new Error('Claude Code ended without a reply.');
      if (message.type === 'system' && message.subtype === 'task_started') this.onStarted(message);
      if (message.type !== 'result') continue;
      if (message.subtype === 'success' && !message.is_error) return message.result;
      if (this.lastAnswer?.stopReason === 'refusal') throw new Stop('refusal', 'The model refused to go on.');
      if (this.lastAnswer?.stopReason === 'max_tokens')
        throw new Stop('output', 'The reply was cut off at the limit on output tokens.');
      const said = shorten(oneLine(message.subtype === 'success' ? message.result : message.errors.join(' ')), 300);
      if (message.subtype === 'error_max_turns') throw new Stop('turns', said);
      if (/^prompt is too long/i.test(said))
        throw new Stop('context', 'The conversation no longer fits the context window.');
      throw new CallFailed(`Claude Code failed: ${said}`);
    }
  }

  async close(): Promise<void> {
    this.turns.end();
    this.query.close();
    const { child } = this;
    if (child?.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    killGroup(child);
    await once(child, 'exit');
  }

  private spawn({ command, args, cwd, env }: SpawnOptions): ChildProcessWithoutNullStreams {
    this.child = spawnGuarded(command, args, { cwd, env });
    this.child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.stderr = (this.stderr + text).slice(-300)));
    return this.child;
  }

  private parentOf(agentId: string | undefined): number | null {
    return this.agents.get(agentId ?? '')?.id ?? null;
  }

  private onStarted({ task_id: id, tool_use_id: toolUseId = '', subagent_type: name, prompt = '' }: Started): void {
    const { state, tracer } = this.run;
    if (!name) return;
    const call = tracer.eventOf(toolUseId);
    const event =
      call?.kind === 'agent' ? Object.assign(call, { name }) : tracer.beginAgent(name, prompt, call?.parent ?? null);
    if (event !== call) this.forks.add(event);
    this.agents.set(id, event);
    const { project } = state.setup;
    const agent = project.agents.find(({ callName }) => callName === name);
    for (const skill of agent?.skills.flatMap((wanted) => findSkill(project, wanted, agent) ?? []) ?? [])
      tracer.noteSkill(skill.callName, skill.body, event.id);
  }
}
