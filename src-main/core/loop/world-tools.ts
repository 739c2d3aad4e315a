import { isLookup } from '../changes/boundary/shortcuts';
import { matchesCall, matchesExactly } from '../evals/call-matching';
import type { Fixture } from '../evals/task';
import type { ToolDefinition } from '../project/types';
import { shorten } from '../text';
import type { ToolEvent } from '../trace/events';
import { callFileTool, type FileAccess, isFileTool } from './file-tools';
import type { McpTool, ToolOutput } from './host';
import type { Hook } from './project-hooks';

const SHELL_TIMEOUT_MS = { usual: 120_000, longest: 600_000 };
const LONGEST_SHELL_OUTPUT = 30_000;

export type ToolOutcome = ToolOutput & Pick<ToolEvent, 'source' | 'isAction'>;

export interface CommandOutput {
  /** Null where it was stopped, and then `stderr` ends with why. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** All that one run can reach. */
export interface World extends FileAccess {
  mcpTools: ReadonlyMap<string, McpTool>;
  /** Tools that the user's own program answers, and so only fixtures can here. */
  programTools: ReadonlyMap<string, ToolDefinition>;
  fixtures: readonly Fixture[];
  liveReads: boolean;
  /** Rejects only when the server itself has failed. A tool's refusal is an ordinary output. */
  callMcpTool(name: string, input: Record<string, unknown>): Promise<ToolOutput>;
  /** In the sandbox. Null where there is none. */
  runShell(command: string, timeoutMs: number): Promise<CommandOutput | null>;
  /** A trusted command, given `input` as JSON. */
  runHook(
    hook: Pick<Hook, 'command' | 'args' | 'timeoutSeconds' | 'pluginRoot'>,
    input: object,
  ): Promise<CommandOutput>;
  /** Each match, or its first group. Throws for a pattern that runs away. */
  matchAll(pattern: string, text: string): string[];
  /** Work on the copy takes turns, so that no command can move a link between a check and a write. */
  inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result>;
}

/** Of the fixtures that fit a call, one with the very same arguments, or else the one that names most. */
function fromFixture(
  fixtures: readonly Fixture[],
  name: string,
  input: Record<string, unknown>,
): ToolOutput | undefined {
  const fitting = fixtures
    .filter(({ tool, args }) => matchesCall({ name: tool, args }, { name, input }))
    .sort((first, second) => Object.keys(second.args ?? {}).length - Object.keys(first.args ?? {}).length);
  const fixture = fitting.find(({ args }) => matchesExactly(args, input)) ?? fitting.find(({ exact }) => !exact);
  if (!fixture) return undefined;
  const text = typeof fixture.result === 'string' ? fixture.result : JSON.stringify(fixture.result ?? null);
  return { text, isError: fixture.is_error ?? false };
}

export function reachesServer(tool: McpTool): boolean {
  return tool.isReadOnly || tool.isDisposable;
}

export function isAction({ mcpTools, programTools }: World, name: string): boolean {
  const mcpTool = mcpTools.get(name);
  if (mcpTool) return !mcpTool.isReadOnly;
  return programTools.has(name) ? !isLookup(name) : ['Write', 'Edit', 'Bash'].includes(name);
}

/** The start and the end, since a failure is usually reported last. */
export function outputText({ stdout, stderr }: CommandOutput, limit = LONGEST_SHELL_OUTPUT): string {
  const text = [stdout, stderr]
    .map((part) => part.trimEnd())
    .filter(Boolean)
    .join('\n');
  return text.length <= limit
    ? text
    : `${shorten(text, limit / 2)}\n…${text.slice(-limit / 2).replace(/^[\udc00-\udfff]/, '')}`;
}

async function answerOf(
  world: World,
  name: string,
  input: Record<string, unknown>,
): Promise<Omit<ToolOutcome, 'isAction'>> {
  const mcpTool = world.mcpTools.get(name);
  const fixed = mcpTool?.isDisposable && !mcpTool.isReadOnly ? undefined : fromFixture(world.fixtures, name, input);
  if (fixed) return { ...fixed, source: 'fixture' };
  if (mcpTool && (mcpTool.isDisposable || (mcpTool.isReadOnly && world.liveReads)))
    return { ...(await world.callMcpTool(name, input)), source: 'live' };
  if (mcpTool || world.programTools.has(name)) {
    return isAction(world, name)
      ? { text: 'The call was recorded. It returned no data.', isError: false, source: 'no-fixture' }
      : {
          text: `The task has no fixture for this call to ${name}, so there is no data.`,
          isError: true,
          source: 'no-fixture',
        };
  }
  if (isFileTool(name)) return { ...(await world.inTurn(() => callFileTool(world, name, input))), source: 'live' };
  if (name !== 'Bash')
    return {
      text: `${name} is not available here. Go on without it if you can.`,
      isError: true,
      source: 'unavailable',
    };
  const timeoutMs = Math.min(Number(input.timeout) || SHELL_TIMEOUT_MS.usual, SHELL_TIMEOUT_MS.longest);
  const output = await world.inTurn(() => world.runShell(String(input.command), timeoutMs));
  if (!output)
    return {
      text: 'Bash is not available, since this computer has no sandbox. Go on without it if you can.',
      isError: true,
      source: 'unavailable',
    };
  return {
    text: `${output.exitCode ? `Exit code ${output.exitCode}\n` : ''}${outputText(output)}`,
    isError: output.exitCode !== 0,
    source: 'live',
  };
}

/** Answers a call to anything but the loop's own tools. Nothing here can change the real world. */
export async function callWorldTool(world: World, name: string, input: Record<string, unknown>): Promise<ToolOutcome> {
  return { ...(await answerOf(world, name, input)), isAction: isAction(world, name) };
}
