import { unique } from '../collections';
import type { Usage } from '../trace/events';

export type Format = 'claude-code' | 'stream-json' | 'kit' | 'otlp';

interface Placed {
  /** The same in every file that holds the step. */
  key: string;
  /** The nested loop that it happened in, or null for the main loop. */
  context: string | null;
  /** Milliseconds since 1970. */
  start: number;
  end: number;
  /** The file gave no time, so that of a neighbour stands in. */
  isUntimed?: boolean;
}

export interface UserStep extends Placed {
  kind: 'user';
  text: string;
}

export interface ModelStep extends Placed {
  kind: 'model';
  model: string;
  isSum?: true;
  text: string;
  stopReason: string | null;
  usage: Usage | null;
  /** Of the cache writes, those that last an hour. They cost more. */
  hourWrite?: number;
}

export interface CallStep extends Placed {
  kind: 'tool' | 'agent' | 'skill';
  name: string;
  input: Record<string, unknown>;
  /** Null until it is answered. */
  result: string | null;
  isError: boolean;
  /** The key of the model step that asked for it. */
  by: string | null;
  /** The context that it ran, where that is not simply named by the call's key. */
  runs?: string;
}

export type Step = UserStep | ModelStep | CallStep;

/** Whatever a file says about a nested loop, by which the call that began it is found. */
export interface Context {
  key: string;
  call?: string;
  agent?: string;
  skill?: string;
  prompt?: string;
}

/** A process's own totals, which hold calls that its rows leave out. */
export interface Report {
  key: string;
  usage: Usage;
  costUsd: number | null;
  /** The prompt tokens of the rows before it. */
  listedPrompt: number;
}

/** A span that only links others has no step. */
export interface Span {
  key: string;
  trace: string;
  parent: string | null;
  isWorkflow?: boolean;
  /** The id that the model gave a tool call. */
  callId?: string;
  step?: ModelStep | CallStep;
  /** What the user said last, and the tokens that a span gives for all that it holds. */
  said?: string;
  usage?: Usage | null;
  /** The calls that a model asked for, and the results that it was shown. */
  asked?: { id: string; name: string; input: Record<string, unknown> }[];
  shown?: { id: string; result: string }[];
}

/**
 * What files have told of one conversation. Every part has a key, so that merging is a union:
 * the result is the same in any order, however often a file is read, and after a file has gone.
 */
export interface Recording {
  format: Format;
  /** Ids of sessions, messages and traces. Recordings that share one are the same conversation. */
  marks: string[];
  title?: string;
  /** The working folder. */
  folder?: string;
  steps: Step[];
  contexts: Context[];
  reports: Report[];
  spans: Span[];
}

export function emptyRecording(format: Format): Recording {
  return { format, marks: [], steps: [], contexts: [], reports: [], spans: [] };
}

export function isCall(step: Step): step is CallStep {
  return 'name' in step;
}

export function combineUsage(first: Usage, second: Usage, combine: (left: number, right: number) => number): Usage {
  return {
    input: combine(first.input, second.input),
    output: combine(first.output, second.output),
    cacheWrite: combine(first.cacheWrite, second.cacheWrite),
    cacheRead: combine(first.cacheRead, second.cacheRead),
  };
}

/** Each row of a message repeats its usage, and early rows hold only part of it. */
export function largestUsage(first: Usage | null, second: Usage | null): Usage | null {
  return first && second ? combineUsage(first, second, Math.max) : (first ?? second);
}

export function totalUsage(usages: Iterable<Usage>): Usage {
  let total: Usage = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };
  for (const usage of usages) total = combineUsage(total, usage, (left, right) => left + right);
  return total;
}

function mergeSteps(held: Step, read: Step): Step {
  const [base, other] = held.isUntimed && !read.isUntimed ? [read, held] : [held, read];
  // A subagent that inherits the conversation repeats the main loop's rows in its own file.
  const place = other.context === null && base.context !== null ? other : base;
  const placed = {
    context: place.context,
    start: place.start,
    end: other.isUntimed ? base.end : Math.max(base.end, other.end),
  };
  if (base.kind === 'model' && other.kind === 'model') {
    const text = other.text.length > base.text.length ? other.text : base.text;
    const usage = largestUsage(base.usage, other.usage);
    return { ...base, ...placed, text, usage, stopReason: base.stopReason ?? other.stopReason };
  }
  if (!isCall(base) || !isCall(other)) return { ...base, ...placed };
  const answered = (other.result?.length ?? -1) > (base.result?.length ?? -1) ? other : base;
  return { ...base, ...placed, result: answered.result, isError: answered.isError, runs: base.runs ?? other.runs };
}

function union<Part extends { key: string }>(parts: Part[], merge: (held: Part, read: Part) => Part): Part[] {
  const byKey = new Map<string, Part>();
  for (const part of parts) {
    const held = byKey.get(part.key);
    byKey.set(part.key, held ? merge(held, part) : part);
  }
  return [...byKey.values()];
}

export function mergeRecordings(recordings: readonly Recording[]): Recording {
  const formats = recordings.map(({ format }) => format);
  return {
    format: formats.includes('claude-code') ? 'claude-code' : (formats[0] ?? 'claude-code'),
    marks: unique(recordings.flatMap(({ marks }) => marks)),
    title: recordings.findLast(({ title }) => title)?.title,
    folder: recordings.find(({ folder }) => folder)?.folder,
    steps: union(
      recordings.flatMap(({ steps }) => steps),
      mergeSteps,
    ),
    contexts: union(
      recordings.flatMap(({ contexts }) => contexts),
      (held, read) => ({
        key: held.key,
        call: held.call ?? read.call,
        agent: held.agent ?? read.agent,
        skill: held.skill ?? read.skill,
        prompt: held.prompt ?? read.prompt,
      }),
    ),
    reports: union(
      recordings.flatMap(({ reports }) => reports),
      (held, read) => (read.usage.output > held.usage.output ? read : held),
    ),
    spans: union(
      recordings.flatMap(({ spans }) => spans),
      (held) => held,
    ),
  };
}

/** One recording for each conversation. */
export function joinRecordings(recordings: readonly Recording[]): Recording[] {
  const roots = recordings.map((_, index) => index);
  const rootOf = (index: number): number => {
    let at = index;
    while (roots[at] !== at) at = roots[at] ?? at;
    roots[index] = at;
    return at;
  };
  const holders = new Map<string, number>();
  for (const [index, { marks }] of recordings.entries()) {
    for (const mark of marks) {
      const holder = holders.get(mark);
      if (holder === undefined) holders.set(mark, index);
      else roots[rootOf(index)] = rootOf(holder);
    }
  }
  return [...Map.groupBy(recordings.keys(), rootOf).values()].map((group) =>
    mergeRecordings(group.flatMap((index) => recordings[index] ?? [])),
  );
}
