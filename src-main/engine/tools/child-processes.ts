import { spawn, spawnSync } from 'cross-spawn';
import type { ChildProcess, ChildProcessWithoutNullStreams, SpawnOptions } from 'node:child_process';
import type { Socket } from 'node:net';
import type { CommandOutput } from '../../core/loop/world-tools';

/** Windows has no process groups. There Node puts its children in a job, which ends with it. */
const HAS_GROUPS = process.platform !== 'win32';
const MOST_OUTPUT = 4_000_000;

/** Reads the list of live groups whenever it changes. Its input ends when we do, however that comes about. */
const REAPER = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done';

const groups = new Set<number>();
let reaper: ChildProcess | undefined;

/** A shell that survives us and never keeps us from ending. */
function startWatcher(script: string, ...args: string[]): ChildProcess {
  const watcher = spawn('/bin/sh', ['-c', script, 'sh', ...args], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
    cwd: '/',
  });
  watcher.on('error', () => {}).unref();
  (watcher.stdin as Socket).on('error', () => {}).unref();
  return watcher;
}

/** Has a scratch folder removed if we are killed, since its copies may hold `.env`. Returns what calls that off. */
export function removeIfKilled(folder: string): () => void {
  const watcher = HAS_GROUPS ? startWatcher('read -r line || { sleep 1; rm -rf -- "$1"; }', folder) : null;
  return () => watcher?.stdin?.end('\n');
}

function tellReaper(): void {
  reaper ??= startWatcher(REAPER).once('exit', () => (reaper = undefined));
  reaper.stdin?.write(`${[...groups].join(' ')}\n`);
}

/** Signals a child and all that it has started. */
export function killGroup({ pid }: ChildProcess, signal: NodeJS.Signals = 'SIGKILL'): void {
  if (pid === undefined || !groups.has(pid)) return;
  try {
    if (HAS_GROUPS) process.kill(-pid, signal);
    else spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  } catch {
    // The group has ended.
  }
}

/** A child whose own children end with it, and which ends with this process even when that is killed. */
export function spawnGuarded(
  command: string,
  args: readonly string[],
  options: Pick<SpawnOptions, 'cwd' | 'env' | 'shell'>,
): ChildProcessWithoutNullStreams {
  const child = spawn(command, [...args], {
    ...options,
    detached: HAS_GROUPS,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  const { pid } = child;
  // A child need not read its input.
  child.stdin.on('error', () => {});
  if (pid === undefined) return child;
  groups.add(pid);
  if (HAS_GROUPS) tellReaper();
  child.once('exit', () => {
    if (HAS_GROUPS) killGroup(child);
    groups.delete(pid);
    if (HAS_GROUPS) tellReaper();
  });
  return child;
}

export interface CommandRun {
  command: string;
  /** Without them, `command` is a line for the shell. */
  args?: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** Runs a command to its end. Rejects only on cancel. */
export async function runCommand({
  command,
  args,
  cwd,
  env,
  input,
  timeoutMs,
  signal,
}: CommandRun): Promise<CommandOutput> {
  signal.throwIfAborted();
  const child = spawnGuarded(command, args ?? [], { cwd, env, shell: args === undefined });
  const output = { stdout: '', stderr: '' };
  let stoppedFor: string | undefined;
  const stop = (reason: string): void => {
    stoppedFor ??= reason;
    killGroup(child);
    // A process that has left the group may still hold the pipes.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      output[stream] += text;
      if (output[stream].length > MOST_OUTPUT)
        stop(`It was stopped after ${MOST_OUTPUT / 1e6} million characters of output.`);
    });
  const timer = setTimeout(stop, timeoutMs, `It was stopped after ${timeoutMs / 1000} s.`);
  const cancel = (): void => stop('It was cancelled.');
  signal.addEventListener('abort', cancel);
  child.once('error', ({ message }) => stop(`It did not start: ${message}.`));
  child.stdin.end(input);
  const exitCode = await new Promise<number | null>((resolve) => child.once('close', resolve));
  clearTimeout(timer);
  signal.removeEventListener('abort', cancel);
  signal.throwIfAborted();
  if (exitCode === null) stoppedFor ??= `It was ended by ${child.signalCode}.`;
  return stoppedFor
    ? { ...output, exitCode: null, stderr: `${output.stderr}\n${stoppedFor}`.trimStart() }
    : { ...output, exitCode };
}
