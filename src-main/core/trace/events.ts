export interface Usage {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
}

/** Estimated tokens in each part of a request. */
export interface ContextSize {
  system: number;
  tools: number;
  skills: number;
  messages: number;
}

interface Span {
  /** The event's place in its trace. Events are listed in the order in which they began. */
  id: number;
  /** The subagent call that this happened inside, or null in the main loop. */
  parent: number | null;
  /** Milliseconds from the start of the trace. */
  start: number;
  end: number;
}

export interface UserEvent extends Span {
  kind: 'user';
  text: string;
}

export interface ModelEvent extends Span {
  kind: 'model';
  model: string;
  text: string;
  /** The tools that it asked for. */
  calls: { name: string; input: unknown }[];
  stopReason: string | null;
  /** Null where unknown. */
  usage: Usage | null;
  costUsd: number | null;
  /** Time spent on rate limits and retries, which latency leaves out. */
  waitedMs: number;
  context: ContextSize | null;
}

interface Call extends Span {
  name: string;
  input: Record<string, unknown>;
  result: string;
  isError: boolean;
  /** The model event that asked for it. Calls that share one ran in parallel. */
  requestedBy: number;
}

export interface ToolEvent extends Call {
  kind: 'tool';
  /** A call that may change the world. */
  isAction: boolean;
  /**
   * `no-fixture` and `unavailable` starve a run: the model got less than it would in production.
   * `refused` is a call that never reached a tool, such as one with an unknown name.
   */
  source: 'live' | 'fixture' | 'no-fixture' | 'unavailable' | 'refused';
}

export interface AgentEvent extends Call {
  kind: 'agent';
}

export interface SkillEvent extends Call {
  kind: 'skill';
}

/** The conversation, or a subagent, ended before it could answer. */
export interface StopEvent extends Span {
  kind: 'stop';
  reason: 'turns' | 'tokens' | 'cost' | 'output' | 'context' | 'refusal';
  text: string;
}

export type TraceEvent = UserEvent | ModelEvent | ToolEvent | AgentEvent | SkillEvent | StopEvent;

export interface Trace {
  /** ISO time. */
  startedAt: string;
  events: TraceEvent[];
}
