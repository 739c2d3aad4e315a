import { unique } from '../../collections';
import type { Checks, Fixture, Task } from '../../evals/task';
import { CLAUDE_CODE_TOOLS } from '../../project/tool-names';
import { shorten } from '../../text';
import type { ToolEvent, Trace, TraceEvent } from '../../trace/events';
import { SIDE_LOOP } from '../to-trace';
import { type Mask, maskerFor } from './masking';

export const TRAFFIC_TAG = 'traffic';
const LONGEST_FIXTURE = 50_000;
/** Of all the results in one task, which is read whenever its project is opened. */
const MOST_FIXTURE_TEXT = 500_000;
const MOST_PROPOSED = 5;
const LONGEST_REFERENCE = 1500;
/** Claude Code's own bookkeeping, which tells nothing of the world. */
const BOOKKEEPING = /^(Todo|Task[A-Z]|Team|ToolSearch$|SendMessage$|(Enter|Exit)PlanMode$)/;
/** An order number, an amount or a date: what an answer must get right, however it is worded. */
const DETAIL = /(?<![\w.-])(?=[\w.-]{0,30}\d)[A-Za-z\d][\w.-]{2,30}[A-Za-z\d](?![\w-])/g;

export interface ReplayDraft {
  task: Task;
  masks: Mask[];
  /** Results that were cut short or left out for their size. */
  cutResults: number;
}

export interface ReplaySetting {
  id: string;
  /** The conversation's working folder. */
  folder?: string;
  /** What the project defines. A check on anything else could never pass. */
  agents: readonly string[];
  skills: readonly string[];
  secrets: readonly string[];
}

/** The arguments that another run would give in the same words: ids and amounts, but not free text. */
function keyArguments({ input }: ToolEvent): Fixture['args'] {
  return Object.fromEntries(
    Object.entries(input).filter(([, value]) =>
      typeof value === 'string' ? /^\S{1,200}$/.test(value) : typeof value !== 'object',
    ),
  );
}

function fixtureArguments(call: ToolEvent): Fixture['args'] {
  if (call.name === 'Bash') return { command: call.input.command };
  return call.isAction ? keyArguments(call) : call.input;
}

function fixturesOf(calls: ToolEvent[]): { fixtures: Fixture[]; cutResults: number } {
  // A fixture cannot tell a second call from the first. Of a call that was tried again, it keeps the try that worked.
  const distinct = [
    ...Map.groupBy(calls, (call) => JSON.stringify([call.name, fixtureArguments(call)])).values(),
  ].flatMap((alike) => alike.find(({ isError }) => !isError) ?? alike.slice(0, 1));
  let room = MOST_FIXTURE_TEXT;
  const kept = distinct.filter(({ result }) => (room -= Math.min(result.length, LONGEST_FIXTURE)) >= 0);
  return {
    fixtures: kept.map((call) => ({
      tool: call.name,
      args: fixtureArguments(call),
      result: shorten(call.result, LONGEST_FIXTURE),
      ...(call.isError && { is_error: true }),
    })),
    cutResults: distinct.length - kept.filter(({ result }) => result.length <= LONGEST_FIXTURE).length,
  };
}

function lastAnswer(events: TraceEvent[]): string {
  return (
    events.filter((event) => event.kind === 'model').findLast(({ parent, text }) => parent === null && text)?.text ?? ''
  );
}

function proposeChecks(events: TraceEvent[], calls: ToolEvent[], turns: string[], setting: ReplaySetting): Checks {
  const used = (kind: 'agent' | 'skill', known: readonly string[]): string[] =>
    unique(
      events.flatMap((event) =>
        event.kind === kind && !event.isError && known.includes(event.name) ? event.name : [],
      ),
    );
  const own = calls.filter(({ name, isError }) => !isError && !CLAUDE_CODE_TOOLS.has(name));
  const writes = own.filter(({ isAction }) => isAction);
  const expected = (writes.length > 0 ? writes : own.slice(-1)).map((call) => ({
    name: call.name,
    args: keyArguments(call),
  }));
  const answer = lastAnswer(events);
  const learnt = unique(answer.match(DETAIL) ?? []).filter(
    (detail) => calls.some(({ result }) => result.includes(detail)) && !turns.some((turn) => turn.includes(detail)),
  );
  const checks = {
    answer_contains: learnt.slice(0, 2),
    tools: [...new Map(expected.map((call) => [JSON.stringify(call), call])).values()].slice(0, MOST_PROPOSED),
    agents: used('agent', setting.agents),
    skills: used('skill', setting.skills),
  };
  return Object.fromEntries(Object.entries(checks).filter(([, wanted]) => wanted.length > 0));
}

/** A run happens in a copy of the project, where a path matches only by its end. */
function withRelativePaths(call: ToolEvent, folder: string | undefined): ToolEvent {
  const entries = Object.entries(call.input).flatMap(([name, value]): [string, unknown][] => {
    if (!folder || typeof value !== 'string') return [[name, value]];
    if (value === folder) return [];
    const isInside = value.startsWith(`${folder}/`) || value.startsWith(`${folder}\\`);
    return [[name, isInside ? value.slice(folder.length + 1) : value]];
  });
  return { ...call, input: Object.fromEntries(entries) };
}

/** The task that puts a conversation to a variant again, in the world as it was then. */
export function replayOf({ startedAt, events }: Trace, setting: ReplaySetting): ReplayDraft {
  const turns = events.flatMap((event) => (event.kind === 'user' ? event.text : []));
  const calls = events
    .filter((event) => event.kind === 'tool')
    .filter(({ name, source }) => source === 'live' && name !== SIDE_LOOP && !BOOKKEEPING.test(name))
    .map((call) => withRelativePaths(call, setting.folder));
  const { fixtures, cutResults } = fixturesOf(calls);
  const proposed = proposeChecks(events, calls, turns, setting);
  const { apply, masks } = maskerFor([turns, fixtures, proposed.tools, lastAnswer(events)], setting.secrets);
  // Part of a masked value must not live on in a check.
  const shown = apply({ turns, calls: fixtures.map(({ args, result }) => ({ args, result })) });
  const checks = { ...proposed };
  if (checks.tools) checks.tools = checks.tools.map(({ name, args }) => ({ name, args: apply(args) }));
  checks.answer_contains = checks.answer_contains?.filter((detail) =>
    shown.calls.some(({ result }) => String(result).includes(detail)),
  );
  if (!checks.answer_contains?.length) delete checks.answer_contains;
  // A task without a check would always pass. The judge is the last resort, since its calls are paid for.
  if (Object.keys(checks).length === 0 && lastAnswer(events))
    checks.judge = [
      `The last answer comes to the same outcome as this one, in any words: ${shorten(apply(lastAnswer(events)), LONGEST_REFERENCE)}`,
    ];
  const task: Task = {
    id: setting.id,
    turns: shown.turns,
    tags: [TRAFFIC_TAG],
    time: startedAt.replace(/\.\d+Z$/, 'Z'),
    fixtures: fixtures.map((fixture, index) => ({ ...fixture, ...shown.calls[index] })),
    checks,
  };
  return { task, masks: masks(), cutResults };
}
