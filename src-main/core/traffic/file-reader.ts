import { isRecord } from '../project/frontmatter';
import { ClaudeCodeReader } from './formats/claude-code';
import type { FileFacts, FormatReader } from './formats/format-reader';
import { KitReader } from './formats/kit';
import { OtlpReader } from './formats/otlp';
import type { Recording } from './recording';

export const NOT_JSON = 'not valid JSON';
export const CUT_OFF = 'a half-written last line';
const MOST_CAUSES = 20;

export interface Skipped {
  cause: string;
  /** Of the first such row. */
  line: number;
  count: number;
}

export interface FileReading {
  /** False where no row is in a known format. */
  isTraffic: boolean;
  recordings: Recording[];
  skipped: Skipped[];
}

/** Reads one file of traffic, line by line. What is in a row decides its format, never the name of the file. */
export class FileReader {
  private readonly readers: FormatReader[];
  private readonly skipped = new Map<string, Skipped>();
  private hasTraffic = false;

  constructor(file: FileFacts) {
    this.readers = [new OtlpReader(), new KitReader(file), new ClaudeCodeReader(file)];
  }

  get isTraffic(): boolean {
    return this.hasTraffic;
  }

  /** The text holds a row, or a list of rows. `isCutOff` says that no line break follows it. */
  read(text: string, line: number, isCutOff = false): void {
    const trimmed = text.trim();
    if (trimmed === '') return;
    let value: unknown;
    try {
      value = JSON.parse(trimmed);
    } catch {
      return this.skip(isCutOff ? CUT_OFF : NOT_JSON, line);
    }
    for (const row of Array.isArray(value) ? value : [value]) {
      const cause = this.add(row);
      if (cause) this.skip(cause, line);
    }
  }

  skip(given: string, line: number): void {
    const cause = this.skipped.has(given) || this.skipped.size < MOST_CAUSES ? given : 'other causes';
    const known = this.skipped.get(cause);
    if (known) known.count++;
    else this.skipped.set(cause, { cause, line, count: 1 });
  }

  finish(): FileReading {
    const recordings = this.readers.flatMap((reader) => reader.finish());
    return { isTraffic: this.hasTraffic, recordings, skipped: [...this.skipped.values()] };
  }

  private add(row: unknown): string | undefined {
    if (!isRecord(row)) return 'not a JSON object';
    const reader = this.readers.find((candidate) => candidate.accepts(row));
    if (!reader) return 'a row in no known format';
    this.hasTraffic = true;
    try {
      return reader.add(row);
    } catch (error) {
      if (error instanceof RangeError) return 'nested too deeply';
      throw error;
    }
  }
}
