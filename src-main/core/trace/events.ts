import type { SentRequest } from './requests';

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
  /** The subagent call, verification or compaction that this happened inside, or null in the main loop. */
  parent: number | null;
  /** Milliseconds from the start of the trace. */
  start: number;
  end: number;
}

export interface UserModel {
  model: string;
  costUsd: number | null;
}

export interface UserEvent extends Span {
  kind: 'user';
  text: string;
  /** Set where a model played the user. Its cost counts towards the cap, and is no part of the run's figures. */
  playedBy?: UserModel;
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
  /** What `contextAt` rebuilds the request from. Absent where the request is unknown, as in traffic. */
  sent?: SentRequest;
  /** Stands for all the calls of its context, where traffic records only their total. */
  isSum?: true;
  /** An answer that never reached the user, because the verifier sent it back. */
  sentBack?: boolean;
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
  /** The subagent talks to the user itself. It has `taken` the conversation, or `kept` it for another turn. */
  handoff?: 'taken' | 'kept';
}

export interface SkillEvent extends Call {
  kind: 'skill';
}

/** The conversation, or a subagent, ended before it could answer. */
export interface StopEvent extends Span {
  kind: 'stop';
  reason: 'turns' | 'tokens' | 'cost' | 'output' | 'context' | 'refusal' | 'hook';
  text: string;
}

export interface PlanStep {
  text: string;
  status: 'pending' | 'in_progress' | 'completed';
}

/** The whole plan, as the model first wrote it or revised it. */
export interface PlanEvent extends Span {
  kind: 'plan';
  /** Counted from 1 in each context. */
  revision: number;
  steps: PlanStep[];
  /** The steps as a checklist. */
  text: string;
  requestedBy: number;
}

export interface Question {
  question: string;
  options: { label: string; description?: string }[];
  multiSelect: boolean;
}

export interface QuestionEvent extends Span {
  kind: 'question';
  questions: Question[];
  /** The questions and their options, as the user reads them. */
  text: string;
  /** Null where nobody answered, which ends the conversation. */
  answer: string | null;
  playedBy?: UserModel;
  requestedBy: number;
}

export interface ApprovalEvent extends Span {
  kind: 'approval';
  tool: string;
  args: Record<string, unknown>;
  /** Why the call needs approval. */
  text: string;
  approved: boolean;
  requestedBy: number;
}

/** The project's own code: a hook around a tool call, or the first step. */
export interface HookEvent extends Span {
  kind: 'hook';
  /** `PreToolUse`, `PostToolUse`, `PostToolUseFailure` or `FirstStep`. */
  hook: string;
  command: string;
  outcome: 'passed' | 'blocked' | 'failed';
  /** What it said. */
  text: string;
}

/** Its model call is its child. */
export interface VerifierEvent extends Span {
  kind: 'verifier';
  passed: boolean;
  /** The verifier's reason. */
  text: string;
}

/** A context's messages were replaced by a summary. The model call that wrote it is its child. */
export interface CompactionEvent extends Span {
  kind: 'compaction';
  tokensBefore: number;
  tokensAfter: number;
  /** The summary. */
  text: string;
}

export interface FileChange {
  path: string;
  change: 'added' | 'changed' | 'deleted';
  /** The new text. Null for a file that is deleted, is not text or is too large to keep. */
  text: string | null;
}

export interface CommandResult {
  command: string;
  /** Null where it was stopped. */
  exitCode: number | null;
  output: string;
}

/** What a run left in its copy, and what the task's commands made of that. It takes no time. */
export interface OutcomeEvent extends Span {
  kind: 'outcome';
  files: FileChange[];
  commands: CommandResult[];
  /** One line for each file and command. */
  text: string;
}

/** What another runtime told the user. In a trace that has these, no model event counts as a reply. */
export interface ReplyEvent extends Span {
  kind: 'reply';
  text: string;
}

export type TraceEvent =
  | UserEvent
  | ModelEvent
  | ToolEvent
  | AgentEvent
  | SkillEvent
  | StopEvent
  | ReplyEvent
  | PlanEvent
  | QuestionEvent
  | ApprovalEvent
  | HookEvent
  | VerifierEvent
  | CompactionEvent
  | OutcomeEvent;

export interface Trace {
  /** ISO time. */
  startedAt: string;
  events: TraceEvent[];
}
