import { unique } from '../collections';
import type { Fixture } from '../evals/task';
import { isRecord } from '../project/frontmatter';
import { parseMcpName } from '../project/tool-names';
import type { TraceEvent } from '../trace/events';

function inKeyOrder(_: string, value: unknown): unknown {
  return isRecord(value)
    ? Object.fromEntries(Object.entries(value).sort(([first], [second]) => (first < second ? -1 : 1)))
    : value;
}

/** The first answer to each distinct read. One that follows a live write shows that run's own state, and is left out. */
export function fixturesFrom(traces: readonly (readonly TraceEvent[])[]): Fixture[] {
  const fixtures = new Map<string, Fixture>();
  for (const events of traces) {
    const written = new Set<string>();
    for (const event of events) {
      const server = event.kind === 'tool' && event.source === 'live' ? parseMcpName(event.name)?.server : undefined;
      if (event.kind !== 'tool' || server === undefined) continue;
      if (event.isAction) written.add(server);
      const key = JSON.stringify([event.name, event.input], inKeyOrder);
      // An error may have been a passing one.
      if (written.has(server) || (fixtures.has(key) && !fixtures.get(key)?.is_error)) continue;
      fixtures.set(key, {
        tool: event.name,
        args: event.input,
        exact: true,
        result: event.result,
        ...(event.isError && { is_error: true }),
      });
    }
  }
  return [...fixtures.values()];
}

export function toolsWithoutFixture(traces: readonly (readonly TraceEvent[])[]): string[] {
  return unique(
    traces.flat().flatMap((event) => (event.kind === 'tool' && event.source === 'no-fixture' ? event.name : [])),
  );
}
