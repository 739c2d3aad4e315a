import type { Task } from '../core/evals/task';
import type { Trace } from '../core/trace/events';
import type { Chain } from '../core/traffic/chains';
import type { ConversationFigures, TokenTotals } from '../core/traffic/figures';
import type { ReplayDraft } from '../core/traffic/replay/replay';

export type { Chain, ReplayDraft, TokenTotals };

export interface NameCount {
  name: string;
  calls: number;
}

/** The totals of all traffic held. Lists come busiest first. */
export interface TrafficView {
  conversations: number;
  /** ISO times. Null without traffic. */
  from: string | null;
  to: string | null;
  tokens: TokenTotals;
  /** Conversations whose files leave some token counts out. The totals hold what is known. */
  partlyCounted: number;
  /** Of the conversations whose cost is known. Null where none is. */
  costUsd: number | null;
  unpriced: number;
  modelCalls: number;
  agents: NameCount[];
  /** A skill counts once for each conversation that loads it. */
  skills: NameCount[];
  tools: NameCount[];
  chains: Chain[];
}

/** Claude Code's transcripts of the project and its git worktrees, going by file names and sizes alone. */
export interface TrafficOffer {
  /** The folders that hold something new. Importing them, with `isOffer`, is the user's yes. */
  folders: string[];
  files: number;
  bytes: number;
}

export interface ImportProgress {
  bytesDone: number;
  bytes: number;
  /** The exact tokens in the files being read. A large import knows them well before all is stored. */
  tokens: TokenTotals | null;
}

/** Rows that were passed over, by file. */
export interface SkippedRows {
  file: string;
  /** The first of them. */
  line: number;
  count: number;
  cause: string;
}

export interface ImportOutcome {
  /** Conversations that are new, and ones held already that grew. */
  added: number;
  updated: number;
  /** Offered conversations that turned out to be of another folder, whose transcripts Claude Code keeps in the same place. */
  leftOut: number;
  files: { read: number; unchanged: number };
  skippedRows: SkippedRows[];
  skippedFiles: { file: string; cause: string }[];
  isCancelled: boolean;
}

export interface ConversationQuery {
  /** Every word must occur, in any letter case. */
  text?: string;
  agent?: string;
  skill?: string;
  /** The full name, such as `mcp__shop__get_order`. */
  tool?: string;
  /** Exactly these subagents. */
  chain?: string[];
  /** Only conversations in which a call failed. With `tool`, a call to that tool. */
  hasError?: boolean;
  offset?: number;
  /** 100 unless given. */
  limit?: number;
}

export interface ConversationRow extends ConversationFigures {
  id: number;
}

export interface ConversationPage {
  total: number;
  offset: number;
  conversations: ConversationRow[];
}

export interface ConversationView extends ConversationRow {
  trace: Trace;
}

export interface ConversationReplay extends ReplayDraft {
  conversation: number;
}

export interface TrafficCover {
  drafts: ConversationReplay[];
  /** The busiest chains, and whether a task from traffic covered each already. */
  chains: (Chain & { wasCovered: boolean })[];
}

export interface PruneRequest {
  /** 0 deletes everything. */
  olderThanDays: number;
  only?: 'runs' | 'traffic';
}

export interface PruneCounts {
  runs: number;
  conversations: number;
}

export interface TrafficApi {
  getTraffic(): Promise<TrafficView>;
  getTrafficOffer(): Promise<TrafficOffer>;
  /** Files or folders. Resolves when all is stored, or on cancel. What was stored by then stays. */
  importTraffic(paths: string[], options?: { isOffer?: boolean }): Promise<ImportOutcome>;
  cancelImport(): Promise<void>;
  /** Newest first. */
  listConversations(query?: ConversationQuery): Promise<ConversationPage>;
  getConversation(id: number): Promise<ConversationView>;

  /** Tasks for review. Saves nothing. A draft has no turns where its trace holds none. */
  draftReplays(conversations: number[]): Promise<ConversationReplay[]>;
  /** Drafts from the fewest conversations that cover the chains behind this share of traffic, 0.9 unless given. */
  coverTraffic(share?: number): Promise<TrafficCover>;
  /** Adds them to the private tasks, which stay out of git until they are shared. */
  saveReplays(tasks: Task[]): Promise<void>;

  /** What `prune` would delete, out of what is held. */
  previewPrune(request: PruneRequest): Promise<PruneCounts & { held: PruneCounts; bytes: number }>;
  prune(request: PruneRequest): Promise<PruneCounts & { bytesFreed: number }>;
}

export interface TrafficActivities {
  import: ImportProgress;
}
