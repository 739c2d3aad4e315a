import type { ServerTrust } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { commandsOf, type Task } from '../../core/evals/task';
import { type Hook, toolHooksOf } from '../../core/loop/project-hooks';
import { LoopfoldError } from '../../core/problem';
import { mask } from '../../core/project/secrets';
import { listNames } from '../../core/text';
import { digest } from '../digest';
import { readProjectSettings, SETTINGS_PATH } from '../workspace/project-settings';
import { TASKS_PATH } from '../workspace/task-files';
import type { Workspace } from '../workspace/workspace';
import { commandLine, describeServer, fingerprintOf, serversInUse } from './launch';

/** Anything but an MCP server that a project would have us run. */
export interface ProjectCommand {
  kind: Exclude<ServerTrust['kind'], 'server' | undefined>;
  name: string;
  command: string;
  /** As `NAME=value`. */
  environment?: string[];
  file: string;
  /** Anything else that decides what runs, so that a change to it is asked about again. */
  scope?: unknown;
}

export interface TrustScope {
  /** The tasks that will run, whose checks may have commands. By default, the project's own. */
  tasks?: readonly Task[];
  /** What another runner starts besides. */
  commands?: readonly ProjectCommand[];
}

export function hookCommand({ event, command, args, path, pluginRoot }: Hook): ProjectCommand {
  const line = args ? commandLine([command, ...args]) : command;
  return { kind: 'hook', name: `${event} hook`, command: line, file: path, scope: pluginRoot };
}

function ownTasks({ taskFiles }: Workspace, variants: readonly Variant[]): Task[] {
  try {
    return variants.flatMap(({ project }) => taskFiles.suite(project)).map(({ task }) => task);
  } catch (error) {
    // Tasks that cannot be read cannot run, and the rest can still be trusted.
    if (error instanceof LoopfoldError) return [];
    throw error;
  }
}

function loopCommands(workspace: Workspace, variants: readonly Variant[], tasks: readonly Task[]): ProjectCommand[] {
  const { hooks, firstStep } = readProjectSettings(workspace.dir);
  return [
    ...(hooks ? variants.flatMap(({ project }) => toolHooksOf(project)).map(hookCommand) : []),
    ...(firstStep.command
      ? [{ kind: 'first-step' as const, name: 'First step', command: firstStep.command, file: SETTINGS_PATH }]
      : []),
    ...tasks.flatMap(({ id, checks }) =>
      commandsOf(checks).map((command) => ({
        kind: 'check' as const,
        name: `Check of ${id}`,
        command,
        file: TASKS_PATH,
      })),
    ),
  ];
}

/** Each distinct server and command that runs of these variants would start, with what the user has said of it. */
export function trustOf(workspace: Workspace, variants: readonly Variant[], scope: TrustScope = {}): ServerTrust[] {
  const { trusted } = workspace.record.read();
  const { tasks = ownTasks(workspace, variants), commands = [] } = scope;
  const servers = variants
    .flatMap(({ project }) => serversInUse(project))
    .map((server) => describeServer(server, trusted[fingerprintOf(server)]));
  const others = [...loopCommands(workspace, variants, tasks), ...commands].map(
    ({ kind, name, command, environment = [], file, scope: rest }): ServerTrust => {
      const fingerprint = digest([kind, command, environment, rest]);
      const disposable = trusted[fingerprint]?.disposable ?? false;
      return {
        kind,
        name,
        command: mask(command, workspace.secrets),
        environment: environment.map((line) => mask(line, workspace.secrets)),
        file,
        fingerprint,
        // Nothing intercepts a program's writes, so it is trusted only as a test set-up.
        trusted: kind === 'program' ? disposable : fingerprint in trusted,
        disposable,
        readOnlyTools: [],
      };
    },
  );
  return [...new Map([...servers, ...others].map((entry) => [entry.fingerprint, entry])).values()];
}

export function refuseUntrusted(entries: readonly ServerTrust[]): void {
  const untrusted = entries.filter(({ trusted }) => !trusted);
  if (untrusted.length === 0) return;
  const isProgram = untrusted.some(({ kind }) => kind === 'program');
  throw new LoopfoldError({
    code: 'untrusted',
    message: `This would start commands that you have not trusted: ${listNames(untrusted.map(({ command }) => command))}.`,
    file: untrusted[0]?.file,
    nextStep: `Read those commands. If you trust them, say so in the window or pass --trust.${
      isProgram ? ' Loopfold cannot intercept the writes of your own program, so also declare it a test set-up.' : ''
    }`,
  });
}

export function requireTrust(workspace: Workspace, variants: readonly Variant[], scope?: TrustScope): void {
  refuseUntrusted(trustOf(workspace, variants, scope));
}
