import { costOf } from '../loop/pricing';
import { shortToolName, CLAUDE_CODE_TOOLS, WRITE_TOOLS } from '../project/tool-names';
import type { Trace, TraceEvent } from '../trace/events';
import { stepsOfSpans } from './formats/otlp-steps';
import { type CallStep, type Context, isCall, type ModelStep, type Recording, type Step } from './recording';

/** Holds a nested loop that no call asked for, such as one that Claude Code runs to compact the conversation. */
export const SIDE_LOOP = '(side loop)';
const DEEPEST_LOOP = 50;
const TOOL_OF = { agent: 'Agent', skill: 'Skill' };
const READING_VERB =
  /^(get|list|search|read|find|fetch|look|lookup|query|check|describe|show|view|count|track|retrieve|resolve|inspect|diagnose|calculate|estimate|status)$/;
const WRITING_VERB =
  /^(create|add|update|set|edit|write|delete|remove|cancel|send|post|issue|mark|replace|run|execute)$/;

/** Traffic does not say which tools only read, so their names decide. */
function isAction(tool: string): boolean {
  if (CLAUDE_CODE_TOOLS.has(tool) || tool === SIDE_LOOP) return WRITE_TOOLS.includes(tool);
  const words = shortToolName(tool)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  return !READING_VERB.test(words.find((word) => READING_VERB.test(word) || WRITING_VERB.test(word)) ?? '');
}

function standInFor({ key, call, agent, skill, prompt }: Context, start: number): CallStep {
  const callee: Pick<CallStep, 'kind' | 'name'> =
    call && agent
      ? { kind: 'agent', name: agent }
      : skill
        ? { kind: 'skill', name: skill }
        : { kind: 'tool', name: SIDE_LOOP };
  return {
    ...callee,
    key: `loop ${key}`,
    context: null,
    start,
    end: start,
    input: { agent, prompt },
    result: null,
    isError: false,
    by: null,
  };
}

/** Each step under the call that began its loop. The main loop's steps are under null. */
function nest(steps: Step[], contexts: Context[]): Map<CallStep | null, Step[]> {
  const calls = steps.filter(isCall);
  const byKey = new Map(calls.map((call) => [call.key, call]));
  const runners = Map.groupBy(
    calls.filter(({ kind, runs }) => runs && kind !== 'tool'),
    ({ runs }) => runs,
  );
  const known = new Map(contexts.map((context) => [context.key, context]));
  const loops = Map.groupBy(steps, ({ context }) => context);
  const claimed = new Set(contexts.map(({ call }) => call));
  const unclaimed = Map.groupBy(
    calls.filter(({ kind, key, runs }) => kind === 'agent' && !runs && !claimed.has(key) && !loops.has(key)),
    ({ input }) => input.prompt,
  );

  const callersOf = (context: Context, start: number): CallStep[] => {
    const named = byKey.get(context.key) ?? byKey.get(context.call ?? '');
    const callers = [...(named ? [named] : []), ...(runners.get(context.key) ?? [])];
    if (callers.length > 0) return callers;
    // Old layouts link a subagent to its call by the prompt alone. A call that had ended by then began nothing.
    const alike = (context.prompt && unclaimed.get(context.prompt)) || [];
    const index = alike.findIndex(({ result, end }) => result === null || end >= start);
    return alike.splice(Math.max(0, index), 1);
  };

  const main = loops.get(null) ?? [];
  const owners = new Map<Step, CallStep>();
  for (const [key, own] of loops) {
    if (key === null) continue;
    const [context, start] = [known.get(key) ?? { key }, own[0]?.start ?? 0];
    const callers = callersOf(context, start);
    const first = callers[0] ?? standInFor(context, start);
    if (callers.length === 0) main.push(first);
    // A subagent that is resumed carries on in the same file.
    for (const step of own) owners.set(step, callers.findLast((call) => call.start <= step.start) ?? first);
  }
  return Map.groupBy([...main, ...owners.keys()], (step) => owners.get(step) ?? null);
}

/** A nested loop's own last words stand in for an answer that never came, or that came wrapped in notes. */
function resultOf({ result, isError }: CallStep, inside: Step[]): string {
  const words = inside.findLast((step) => step.kind === 'model')?.text ?? '';
  const isWrapped = !isError && words !== '' && result?.includes('[Subagent hand-back]');
  return result === null || isWrapped ? words : result;
}

function costOfStep({ model, usage, hourWrite }: ModelStep): number | null {
  if (model === '<synthetic>') return 0;
  const cost = costOf(model, usage);
  if (cost === null || !hourWrite) return cost;
  // An hour's entry costs twice the input price, of which `costOf` has counted 1.25.
  return cost + 0.75 * hourWrite * (costOf(model, { input: 1, output: 0, cacheWrite: 0, cacheRead: 0 }) ?? 0);
}

interface Placed {
  step: Step;
  parent: Step | null;
  start: number;
  end: number;
}

export function traceOf(recording: Recording): Trace {
  const steps = [...recording.steps, ...stepsOfSpans(recording.spans)].sort(
    (first, second) => first.start - second.start,
  );
  const children = nest(steps, recording.contexts);
  const placed = new Map<Step, Placed>();

  /** Gives the time at which the step and all inside it had ended. */
  const place = (step: Step, parent: Step | null, earliest: number, depth: number): number => {
    const start = Math.max(step.start, earliest);
    const entry = { step, parent, start, end: Math.max(step.end, start) };
    placed.set(step, entry);
    if (!isCall(step) || depth > DEEPEST_LOOP) return entry.end;
    for (const child of children.get(step) ?? []) {
      const end = placed.has(child) ? start : place(child, step, start, depth + 1);
      if (step.result === null) entry.end = Math.max(entry.end, end);
    }
    return entry.end;
  };
  // A step that damaged links cut off from the main loop is still shown, and counted.
  for (const step of [...(children.get(null) ?? []), ...steps]) if (!placed.has(step)) place(step, null, 0, 0);

  const ordered = [...placed.values()].sort((first, second) => first.start - second.start);
  const ids = new Map(ordered.map(({ step }, id) => [step.key, id]));
  const asked = Map.groupBy(steps.filter(isCall), ({ by }) => by);
  const origin = ordered[0]?.start ?? 0;
  // Fields are named one by one, since spreading them is slow enough to show in a large import.
  const events = ordered.map((entry, id): TraceEvent => {
    const { step } = entry;
    const [parent, start, end] = [
      entry.parent && (ids.get(entry.parent.key) ?? null),
      entry.start - origin,
      entry.end - origin,
    ];
    if (step.kind === 'user') return { kind: 'user', id, parent, start, end, text: step.text };
    if (step.kind === 'model') {
      const { model, text, stopReason, usage, isSum } = step;
      const calls = (asked.get(step.key) ?? []).map(({ kind, name, input }) => ({
        name: kind === 'tool' ? name : TOOL_OF[kind],
        input,
      }));
      const costUsd = costOfStep(step);
      return {
        kind: 'model',
        id,
        parent,
        start,
        end,
        model,
        ...(isSum && { isSum }),
        text,
        calls,
        stopReason,
        usage,
        costUsd,
        waitedMs: 0,
        context: null,
      };
    }
    const { kind, name, input, isError } = step;
    const [result, requestedBy] = [resultOf(step, children.get(step) ?? []), ids.get(step.by ?? '') ?? id];
    if (kind !== 'tool') return { kind, id, parent, start, end, name, input, result, isError, requestedBy };
    const source = step.result === null && name !== SIDE_LOOP ? 'unavailable' : 'live';
    return {
      kind,
      id,
      parent,
      start,
      end,
      name,
      input,
      result,
      isError,
      requestedBy,
      isAction: isAction(name),
      source,
    };
  });
  return { startedAt: new Date(origin).toISOString(), events };
}
