import { callableAgents } from '../../../core/project/access';
import type { Agent, Skill } from '../../../core/project/types';
import { oneLine } from '../../../core/text';
import type { AgentEvent, ModelEvent } from '../../../core/trace/events';
import type { ProxiedCall } from '../proxy/model-proxy';
import type { ProxiedRun } from '../proxy/proxied-run';
import { blocksIn, textIn } from '../proxy/wire-requests';

const AGENT_HEADER = 'x-loopfold-agent';
/** What a program fills in: `{name}`, `{{name}}` or `${name}`. */
const PLACEHOLDER = /\$?\{+[^{}]*\}+/;

/** The definitions whose text is in a system prompt, the longest first. */
function definitionsIn<Found extends Agent | Skill>(system: string, candidates: readonly Found[]): Found[] {
  const isThere = ({ body }: Found): boolean => {
    const pieces = body.split(PLACEHOLDER).map(oneLine).filter(Boolean);
    return pieces.length > 0 && pieces.every((piece) => system.includes(piece));
  };
  return candidates.filter(isThere).sort((first, second) => second.body.length - first.body.length);
}

/** Works out which subagent a program's request speaks for, from its system prompt, so that the program need not say. */
export class AgentFinder {
  private readonly run: ProxiedRun;
  /** Subagents that the program's own code started. Each ends with its first answer. */
  private readonly routed = new Set<AgentEvent>();
  private readonly skillsSeen = new Set<string>();

  constructor(run: ProxiedRun) {
    this.run = run;
  }

  place({ params, headers }: ProxiedCall): number | null {
    const { state, tracer } = this.run;
    const { project } = state.setup;
    tracer.readResults(params.messages);
    const system = oneLine(textIn(params.system));
    const [found] = definitionsIn(system, [...callableAgents(project).values(), project.mainAgent ?? []].flat());
    const named = headers[AGENT_HEADER];
    const name = typeof named === 'string' ? decodeURIComponent(named) : found !== project.mainAgent && found?.callName;
    const parent = name ? this.callTo(name, params.messages).id : null;
    for (const skill of definitionsIn(system, project.skills)) {
      const key = `${parent} ${skill.callName}`;
      if (!this.skillsSeen.has(key)) tracer.noteSkill(skill.callName, skill.body, parent);
      this.skillsSeen.add(key);
    }
    return parent;
  }

  onReply({ parent, calls, text }: ModelEvent): void {
    const agent = [...this.routed].find(({ id }) => id === parent);
    if (agent && calls.length === 0) this.run.tracer.settle(agent, { text, isError: false });
  }

  private callTo(name: string, messages: ProxiedCall['params']['messages']): AgentEvent {
    const { state, tracer } = this.run;
    const open = tracer.openAgents.filter((event) => event.name === name);
    const answers = messages
      .slice(-1)
      .flatMap(blocksIn)
      .flatMap((block) => (block.type === 'tool_result' ? (tracer.eventOf(block.tool_use_id)?.parent ?? []) : []));
    const isUnbegun = ({ id }: AgentEvent): boolean => !state.events.some(({ parent }) => parent === id);
    const prompt = textIn(messages.findLast(({ role }) => role === 'user')?.content);
    const waiting = open.filter(isUnbegun);
    const known =
      open.find(({ id }) => answers.includes(id)) ??
      waiting.find(({ input }) => Object.values(input).includes(prompt)) ??
      waiting[0] ??
      open.findLast((event) => !this.routed.has(event));
    if (known) return known;
    const event = tracer.beginAgent(name, prompt, null);
    this.routed.add(event);
    return event;
  }
}
