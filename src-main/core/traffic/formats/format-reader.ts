import type { Recording } from '../recording';
import type { Row } from './values';

export interface FileFacts {
  path: string;
  /** Milliseconds since 1970. */
  modifiedAt: number;
  /** For an `agent-ID.jsonl`, with what the `.meta.json` beside it holds. */
  subagent?: { id: string; meta: Row };
}

/** Takes the rows of one file that are in its format. */
export interface FormatReader {
  accepts(row: Row): boolean;
  /** Gives the cause where the row, or part of it, is of no use. */
  add(row: Row): string | undefined;
  finish(): Recording[];
}
