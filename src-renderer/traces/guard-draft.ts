import { shortToolName } from '../../src-main/api/trace-context';
import type { Checks, Task } from '../../src-main/core/evals/task';
import type { Trace } from '../../src-main/core/trace/events';
import { isCall, ownerOf, type CallEvent, type Step } from './steps';

/** Whether what a step did must happen, or must never. */
export type Demand = 'always' | 'never';

const LONGEST_QUOTE = 80;

/** The calls that a step stands for: itself, those that it asked for, or else the subagent that it lies in. */
export function callsOf(step: Step, steps: Step[]): CallEvent[] {
  if (isCall(step.event)) return [step.event];
  const asked = steps
    .filter(({ event }) => isCall(event) && event.requestedBy === step.event.id)
    .map(({ event }) => event as CallEvent);
  const owner = ownerOf(step);
  return asked.length === 0 && owner ? callsOf(owner, steps) : asked;
}

function withCall(checks: Checks, call: CallEvent, demand: Demand): Checks {
  const name = call.kind === 'tool' ? shortToolName(call.name) : call.name;
  const others = (names: string[] = []): string[] => names.filter((other) => other !== name);
  if (call.kind === 'tool') {
    const tools = (checks.tools ?? []).filter((other) => other.name !== name);
    const forbidden = others(checks.forbidden_tools);
    if (demand === 'never') return { ...checks, tools, forbidden_tools: [...forbidden, name] };
    const isExpected = tools.length < (checks.tools?.length ?? 0);
    return { ...checks, tools: isExpected ? checks.tools : [...tools, { name }], forbidden_tools: forbidden };
  }
  const [wanted, barred] = [`${call.kind}s`, `forbidden_${call.kind}s`] as [
    'agents' | 'skills',
    'forbidden_agents' | 'forbidden_skills',
  ];
  const [gains, loses] = demand === 'always' ? [wanted, barred] : [barred, wanted];
  return { ...checks, [gains]: [...others(checks[gains]), name], [loses]: others(checks[loses]) };
}

function checksFor(step: Step, steps: Step[], demand: Demand, known: Checks): Checks {
  const calls = callsOf(step, steps);
  const { event } = step;
  let checks = calls.reduce((sofar, call) => withCall(sofar, call, demand), known);
  if (step.isReply && !isCall(event)) {
    const kind = demand === 'always' ? 'answer_contains' : 'answer_lacks';
    checks = {
      ...checks,
      [kind]: [...(checks[kind] ?? []), event.text.trim().split('\n')[0]!.slice(0, LONGEST_QUOTE)],
    };
  }
  return Object.fromEntries(
    Object.entries(checks).filter(([kind, value]) => !Array.isArray(value) || value.length > 0 || kind === 'actions'),
  );
}

/** The conversation up to the end of the step's turn, with its writes answered as they were then. */
function replayOf(step: Step, steps: Step[], { startedAt }: Trace): Omit<Task, 'id'> {
  const isTurn = ({ event, depth }: Step): boolean => event.kind === 'user' && depth === 0;
  const nextTurn = steps.findIndex((other) => other.number > step.number && isTurn(other));
  const played = nextTurn < 0 ? steps : steps.slice(0, nextTurn);
  return {
    turns: played.flatMap((other) => (isTurn(other) && other.event.kind === 'user' ? other.event.text : [])),
    time: startedAt,
    tags: [],
    checks: {},
    fixtures: played.flatMap(({ event }) =>
      event.kind === 'tool' && event.isAction
        ? { tool: event.name, args: event.input, result: event.result, is_error: event.isError || undefined }
        : [],
    ),
  };
}

interface GuardRequest {
  step: Step;
  steps: Step[];
  trace: Trace;
  demand: Demand;
  /** The task that the trace is a run of. */
  from?: Task;
  takenIds: ReadonlySet<string>;
}

/** A task for review that holds a run to what happened at one step, or bars it. */
export function draftGuard({ step, steps, trace, demand, from, takenIds }: GuardRequest): Task {
  const base = from ?? replayOf(step, steps, trace);
  const [call] = callsOf(step, steps);
  const subject = call ? shortToolName(call.name) : (from?.id ?? 'reply');
  const name = `${demand === 'always' ? 'must' : 'never'}-${subject}`.replace(/[^\p{L}\p{N}_-]+/gu, '-');
  let id = name;
  for (let suffix = 2; takenIds.has(id); suffix++) id = `${name}-${suffix}`;
  return {
    ...base,
    id,
    guard: true,
    tags: [...new Set([...base.tags, 'guard'])],
    checks: checksFor(step, steps, demand, base.checks),
  };
}
