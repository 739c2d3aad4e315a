import type Anthropic from '@anthropic-ai/sdk';
import type { Usage } from '../trace/events';

export interface ModelRequest {
  model: string;
  system: Anthropic.TextBlockParam[];
  tools: Anthropic.Tool[];
  messages: Anthropic.MessageParam[];
  maxTokens: number;
  effort?: string;
  /** Told the whole text so far whenever it grows. A retry starts it again. */
  onText?: (text: string) => void;
}

export interface ModelReply {
  content: Anthropic.ContentBlock[];
  stopReason: Anthropic.StopReason | null;
  usage: Usage | null;
  costUsd: number | null;
  waitedMs: number;
}

export interface McpTool {
  /** As the model calls it: `mcp__server__tool`. */
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  isReadOnly: boolean;
  /** Its server is a disposable test server, which writes may reach. */
  isDisposable: boolean;
}

export interface ToolOutput {
  text: string;
  isError: boolean;
}

/** What the loop needs from the world. */
export interface LoopHost {
  /** Rejects on an API error, on cancel and at the spend cap. None of those is the task's failure. */
  callModel(request: ModelRequest): Promise<ModelReply>;
  /** Rejects only when the server itself has failed. A tool's refusal is an ordinary output. */
  callMcpTool(name: string, input: Record<string, unknown>): Promise<ToolOutput>;
  /** The lines that match, by index. Throws for a pattern that is invalid or runs away. */
  matchLines(pattern: string, flags: string, lines: readonly string[]): number[];
  /** Milliseconds on a steady clock. */
  now(): number;
}

/** Limits on one run, shared with its subagents. Reaching one fails the run. */
export interface Budgets {
  /** Model calls. */
  turns: number;
  tokens: number;
  costUsd: number;
  /** For one reply. */
  outputTokens: number;
}

/** Raised whenever the loop comes to behave differently, so that its older runs are not reused. */
export const LOOP_REVISION = 1;
