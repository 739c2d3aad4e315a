import { matchesCall } from '../evals/call-matching';
import type { Fixture } from '../evals/task';
import type { ToolEvent } from '../trace/events';
import type { RunFiles } from './file-tools';
import type { LoopHost, McpTool, ToolOutput } from './host';

export type ToolOutcome = ToolOutput & Pick<ToolEvent, 'source' | 'isAction'>;

export interface World {
  host: LoopHost;
  mcpTools: ReadonlyMap<string, McpTool>;
  fixtures: readonly Fixture[];
  files: RunFiles;
}

/** Of the fixtures that fit a call, the one that names most arguments. */
function fromFixture(
  fixtures: readonly Fixture[],
  name: string,
  input: Record<string, unknown>,
): ToolOutput | undefined {
  const [fixture] = fixtures
    .filter(({ tool, args }) => matchesCall({ name: tool, args }, { name, input }))
    .sort((first, second) => Object.keys(second.args ?? {}).length - Object.keys(first.args ?? {}).length);
  if (!fixture) return undefined;
  const text = typeof fixture.result === 'string' ? fixture.result : JSON.stringify(fixture.result ?? null);
  return { text, isError: fixture.is_error ?? false };
}

export function reachesServer(tool: McpTool): boolean {
  return tool.isReadOnly || tool.isDisposable;
}

/** Answers a call to anything but a subagent or a skill. Nothing here can change the real world. */
export async function callWorldTool(world: World, name: string, input: Record<string, unknown>): Promise<ToolOutcome> {
  const mcpTool = world.mcpTools.get(name);
  const isAction = mcpTool ? !mcpTool.isReadOnly : ['Write', 'Edit', 'Bash'].includes(name);
  const fixed = isAction && mcpTool?.isDisposable ? undefined : fromFixture(world.fixtures, name, input);
  if (fixed) return { ...fixed, isAction, source: 'fixture' };
  if (mcpTool && reachesServer(mcpTool))
    return { ...(await world.host.callMcpTool(name, input)), isAction, source: 'live' };
  if (mcpTool)
    return { text: 'The call was recorded. It returned no data.', isError: false, isAction, source: 'no-fixture' };
  if (name === 'Read' || name === 'Glob' || name === 'Grep' || name === 'Write' || name === 'Edit') {
    return { ...world.files.call(name, input), isAction, source: 'live' };
  }
  return {
    text: `${name} is not available here. Go on without it if you can.`,
    isError: true,
    isAction,
    source: 'unavailable',
  };
}
