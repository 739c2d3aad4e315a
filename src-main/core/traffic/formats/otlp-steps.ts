import type { CallStep, Span, Step } from '../recording';

/** Also ends a cycle of parents. */
const DEEPEST_SPAN = 100;

type Active = Span & { step: NonNullable<Span['step']> };

function stepsOfTrace(spans: Span[]): Step[] {
  const byKey = new Map(spans.map((span) => [span.key, span]));
  const ancestorsOf = (span: Span): Span[] => {
    const found: Span[] = [];
    for (let at = byKey.get(span.parent ?? ''); at && found.length < DEEPEST_SPAN; at = byKey.get(at.parent ?? ''))
      found.push(at);
    return found;
  };
  const active = spans
    .filter((span): span is Active => span.step !== undefined)
    .sort((first, second) => first.step.start - second.step.start);
  const [outermost, ...otherRoots] = active.filter((span) => !ancestorsOf(span).some(({ step }) => step));
  // An agent that holds everything else is the main loop, unless a workflow chose it.
  const isMain =
    outermost?.step.kind === 'agent' &&
    otherRoots.length === 0 &&
    !ancestorsOf(outermost).some(({ isWorkflow }) => isWorkflow);
  const main = isMain ? outermost : undefined;

  const wrappers = new Set<Span>();
  const [withUsageBelow, withModelBelow] = [new Set<Span>(), new Set<Span>()];
  for (const span of active) {
    const ancestors = ancestorsOf(span);
    const holder = ancestors.find(({ step }) => step);
    const { step } = span;
    // A framework and the library beneath it can each record one call, and an agent can be called as a tool.
    if (step.kind === 'model' && holder?.step?.kind === 'model') wrappers.add(step.usage ? holder : span);
    if (
      step.kind === 'agent' &&
      holder?.step &&
      holder !== main &&
      'name' in holder.step &&
      (holder.step.kind === 'tool' || holder.step.name === step.name)
    )
      wrappers.add(holder);
    for (const ancestor of ancestors) {
      if (step.kind === 'model' ? step.usage : span.usage) withUsageBelow.add(ancestor);
      if (step.kind === 'model') withModelBelow.add(ancestor);
    }
  }
  const contextOf = (span: Span): string | null =>
    ancestorsOf(span).find((other) => other.step?.kind === 'agent' && other !== main && !wrappers.has(other))?.key ??
    null;

  const asked = new Map(
    active.flatMap((span) => (span.asked ?? []).map((call) => [call.id, { ...call, by: span.key }] as const)),
  );
  const shown = new Map(active.flatMap((span) => (span.shown ?? []).map(({ id, result }) => [id, result] as const)));
  const executed = new Set(active.flatMap(({ callId, step }) => callId ?? ('name' in step ? step.name : [])));
  const steps: Step[] = [];
  let lastSaid: string | undefined;
  const hear = (text: string | undefined, { key, start }: Step): void => {
    if (text && text !== lastSaid)
      steps.push({ kind: 'user', key: `${key} said`, context: null, start, end: start, text });
    lastSaid = text ?? lastSaid;
  };
  if (outermost) hear(spans.find(({ isWorkflow }) => isWorkflow)?.said ?? outermost.said, outermost.step);

  for (const span of active.filter((candidate) => !wrappers.has(candidate))) {
    const { step } = span;
    const context = contextOf(span);
    if (step.kind === 'model') {
      if (context === null && lastSaid === undefined) hear(span.said, step);
      steps.push({ ...step, context });
      // Where only the model's calls are traced, its messages still tell of the tools.
      for (const { id, name, input } of span.asked ?? []) {
        const place = { key: `${span.key} ${id} ${name}`, context, start: step.end, end: step.end };
        if (!executed.has(id) && !executed.has(name))
          steps.push({
            kind: 'tool',
            ...place,
            name,
            input,
            result: shown.get(id) ?? null,
            isError: false,
            by: span.key,
          });
      }
      continue;
    }
    const request = span.callId === undefined ? undefined : asked.get(span.callId);
    const call: CallStep = {
      ...step,
      context,
      by: request?.by ?? null,
      input: { ...request?.input, ...step.input },
      result: step.result ?? shown.get(span.callId ?? '') ?? null,
    };
    if (span !== main) steps.push(call);
    // An agent's own token counts are sums, which count only where nothing beneath it has any.
    const usage = withUsageBelow.has(span) ? null : (span.usage ?? null);
    if (step.kind === 'agent' && (usage ?? (span === main && !withModelBelow.has(span)))) {
      const place = {
        key: `${span.key} model`,
        context: span === main ? null : span.key,
        start: step.end,
        end: step.end,
      };
      steps.push({
        kind: 'model',
        ...place,
        model: 'unknown',
        isSum: true,
        text: step.result ?? '',
        stopReason: null,
        usage,
      });
    }
  }
  return steps;
}

/** Spans arrive in any order and in any number of files, so their roles are settled only once they are together. */
export function stepsOfSpans(spans: readonly Span[]): Step[] {
  return [...Map.groupBy(spans, ({ trace }) => trace).values()].flatMap(stepsOfTrace);
}
