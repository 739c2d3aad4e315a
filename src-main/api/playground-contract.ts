import type { Problem } from '../core/problem';
import type { ChatItem } from '../core/playground/transcript';
import type { Question, Trace } from '../core/trace/events';
import type { ReplayDraft } from '../core/traffic/replay/replay';
import type { FigureSource, RunOptions, ServerTrust } from './eval-views';

export type { ChatItem };

export type ChatOptions = Pick<RunOptions, 'variant' | 'model' | 'maxCostUsd' | 'maxTokens'>;

export interface ChatEstimate {
  source: FigureSource;
  /** Of one message, from the size of the prompts. Null where a model has no price. */
  costUsd: number | null;
  /** The caps hold for the whole conversation. */
  maxCostUsd: number;
  maxTokens: number | null;
  untrusted: ServerTrust[];
}

export type ChatState =
  | { kind: 'working' | 'ready' }
  | { kind: 'question'; questions: Question[]; text: string }
  | { kind: 'approval'; tool: string; args: Record<string, unknown>; text: string }
  /** `stopped` is by a budget or a refusal, which the last item names. */
  | { kind: 'ended'; reason: 'finished' | 'cancelled' | 'cap' | 'stopped' | 'failed'; problem?: Problem };

export interface ChatView {
  /** Rises with each conversation. */
  id: number;
  variant: string;
  source: FigureSource;
  state: ChatState;
  items: ChatItem[];
  /** Graph nodes at work now, and all that have been. */
  active: string[];
  used: string[];
  /** Rises whenever the trace changes. */
  revision: number;
  spentUsd: number | null;
  maxCostUsd: number;
  /** What the user must know about the bill. */
  notices: string[];
}

/** A message or an answer is text, and an approval is yes or no. Null ends the conversation. */
export type ChatReply = string | boolean | null;

/** One conversation is held at a time, on the built-in loop. It is no run: it counts towards no verdict. */
export interface PlaygroundApi {
  /** Starts nothing and pays for nothing. */
  estimateChat(options: ChatOptions): Promise<ChatEstimate>;
  /** Calling it is the yes to the estimate. Like `replyInChat`, it resolves when the user is needed again. */
  startChat(options: ChatOptions, message: string): Promise<ChatView>;
  replyInChat(reply: ChatReply): Promise<ChatView>;
  /** Ends the conversation at once, and keeps its trace. */
  cancelChat(): Promise<void>;
  getChat(): Promise<ChatView | null>;
  getChatTrace(): Promise<Trace>;
  /** The conversation as a task for review, which `saveReplays` saves. */
  draftChatTask(): Promise<ReplayDraft>;
}

export interface PlaygroundActivities {
  playground: ChatView;
}
