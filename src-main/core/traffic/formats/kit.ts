import { emptyRecording, type Recording, type Step } from '../recording';
import type { FileFacts, FormatReader } from './format-reader';
import { amountOf, isoTimeOf, type Row, textOf, validTime } from './values';

/** As seconds this is 1973, so a smaller number counts from the start of its trace. */
const SMALLEST_EPOCH = 1e8;

interface KitCall {
  trace: string;
  agent: string;
  caller: string | undefined;
  time: number;
  isRelative: boolean;
  durationMs: number;
  inputTokens: number | undefined;
}

/** Seconds, milliseconds, microseconds or nanoseconds, told apart by size. */
function numericTime(amount: number): number | undefined {
  return validTime(amount < 1e11 ? amount * 1000 : amount < 1e14 ? amount : amount / (amount < 1e17 ? 1e3 : 1e6));
}

function stepsOf(calls: KitCall[], fileTime: number): Step[] {
  const latest = new Map<string | undefined, string>();
  const seen = new Map<string, number>();
  return calls
    .toSorted((first, second) => first.time - second.time)
    .flatMap(({ agent, caller, time, isRelative, durationMs, inputTokens }): Step[] => {
      const likeness = `${agent} ${time}`;
      seen.set(likeness, (seen.get(likeness) ?? 0) + 1);
      const key = `${likeness} ${seen.get(likeness)}`;
      const start = isRelative ? fileTime + time : time;
      const place = { start, end: validTime(start + durationMs) ?? start, isUntimed: isRelative || undefined };
      const context = latest.get(caller) ?? null;
      latest.set(agent, key);
      const call: Step = {
        kind: 'agent',
        key,
        context,
        ...place,
        name: agent,
        input: {},
        result: '',
        isError: false,
        by: null,
      };
      if (inputTokens === undefined) return [call];
      const usage = { input: inputTokens, output: 0, cacheWrite: 0, cacheRead: 0 };
      return [
        call,
        {
          kind: 'model',
          key: `${key} model`,
          context: key,
          ...place,
          model: 'unknown',
          isSum: true,
          text: '',
          stopReason: null,
          usage,
        },
      ];
    });
}

/** The migration kit's `traces.jsonl`: one row for each call to a subagent. */
export class KitReader implements FormatReader {
  private readonly file: FileFacts;
  private readonly calls: KitCall[] = [];

  constructor(file: FileFacts) {
    this.file = file;
  }

  accepts(row: Row): boolean {
    return 'trace_id' in row ? 'agent' in row || 'ts' in row : 'agent' in row && 'ts' in row;
  }

  add(row: Row): string | undefined {
    const trace = typeof row.trace_id === 'number' ? String(row.trace_id) : textOf(row.trace_id)?.trim();
    const agent = textOf(row.agent)?.trim();
    if (!trace || !agent) return `no ${trace ? 'agent' : 'trace_id'}`;
    const amount = amountOf(row.ts);
    const time = amount === undefined ? isoTimeOf(row.ts) : numericTime(amount);
    if (time === undefined) return 'ts is neither an ISO time nor a number';
    const unread = ['duration_ms', 'input_tokens'].find((field) => row[field] && amountOf(row[field]) === undefined);
    this.calls.push({
      trace,
      agent,
      caller: textOf(row.caller)?.trim(),
      time,
      isRelative: amount !== undefined && amount < SMALLEST_EPOCH,
      durationMs: amountOf(row.duration_ms) ?? 0,
      inputTokens: amountOf(row.input_tokens),
    });
    return unread && `only its ${unread}, which is not a plain number`;
  }

  finish(): Recording[] {
    return [...Map.groupBy(this.calls, ({ trace }) => trace)].map(([trace, calls]) => ({
      ...emptyRecording('kit'),
      marks: [`kit ${trace}`],
      steps: stepsOf(calls, this.file.modifiedAt),
    }));
  }
}
