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
  /** Who answered, where the endpoint says. A local one may serve one model whatever is asked for. */
  model?: string;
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
  /** It is never deferred behind tool search. */
  alwaysLoad?: boolean;
}

export interface ToolOutput {
  text: string;
  isError: boolean;
  /** Sent to the model after the text. */
  blocks?: (Anthropic.ImageBlockParam | Anthropic.ToolReferenceBlockParam)[];
}

/** What the loop needs of the model and the clock. */
export interface LoopHost {
  /** Rejects on an API error, on cancel and at the spend cap. None of those is the task's failure. */
  callModel: (request: ModelRequest) => Promise<ModelReply>;
  /** In tokens. */
  contextWindowOf(model: string): Promise<number>;
  /** Milliseconds on a steady clock. */
  now(): number;
}

/** Raised whenever the loop comes to behave differently, so that its older runs are not reused. */
export const LOOP_REVISION = 3;
