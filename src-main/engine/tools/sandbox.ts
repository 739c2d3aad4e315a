import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import type { CommandOutput } from '../../core/loop/world-tools';
import { LoopfoldError } from '../../core/problem';
import { isPrivatePath } from '../../core/project/private-paths';
import { joinPath } from '../../core/project/tree';
import { oneLine, shorten } from '../../core/text';
import { runCommand } from './child-processes';

const LINUX_SYSTEM = ['/bin', '/etc', '/lib', '/lib32', '/lib64', '/libx32', '/nix', '/opt', '/sbin', '/snap', '/usr'];
const MACOS_PRIVATE = ['/Users', '/Volumes', '/private/tmp', '/private/var/folders'];
/** The sandbox library opens these to every command, which would let runs see each other. */
const SHARED_TEMP = ['/tmp/claude', '/private/tmp/claude'];
const PASSED_ON = ['PATH', 'LANG', 'LC_ALL', 'TZ'];

export const SANDBOX_ADVICE =
  'Use macOS, or Linux with bubblewrap (`apt install bubblewrap`) and user namespaces allowed.';

export interface Confinement {
  /** The command's folder. */
  cwd: string;
  /** Its home and temporary folder. It can write nowhere but in these two. */
  home: string;
  readable: readonly string[];
  /** The real project, wherever that lies. */
  hidden: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

const probes = new Map<string | undefined, boolean>();

/** Bubblewrap may be installed and yet be denied its namespaces, so it is tried. */
export function hasSandbox({ PATH }: NodeJS.ProcessEnv): boolean {
  if (process.platform !== 'linux') return process.platform === 'darwin';
  const args = '--unshare-user --unshare-net --unshare-pid --ro-bind / / --proc /proc /bin/sh -c :'.split(' ');
  if (!probes.has(PATH))
    probes.set(PATH, spawnSync('bwrap', args, { env: { PATH }, stdio: 'ignore', timeout: 10_000 }).status === 0);
  return probes.get(PATH) as boolean;
}

/** A project may open only paths of its own to commands, and none that is private or a link to somewhere else. */
export function readablePaths(dir: string, named: readonly string[]): string[] {
  return named
    .map((path) => joinPath(path))
    .filter((path) => path !== '' && !path.startsWith('..') && !isPrivatePath(path) && existsSync(join(dir, path)))
    .filter((path) => realpathSync(join(dir, path)) === join(realpathSync(dir), path));
}

function holds(folder: string, path: string): boolean {
  return !relative(folder, path).startsWith('..');
}

/** Each folder on the PATH, with the installation around it unless that is the user's own folder or holds credentials. */
function toolchains(env: NodeJS.ProcessEnv, hidden: string): string[] {
  const isPrivate = (folder: string): boolean => [homedir(), tmpdir(), hidden].some((path) => holds(folder, path));
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isPrivate(folder) && !holds(hidden, folder))
    .flatMap((folder) => {
      const root = dirname(folder);
      if (!/^(s?bin|shims)$/.test(basename(folder)) || isPrivate(root)) return folder;
      return [
        folder,
        ...['lib', 'libexec', 'include', 'versions', 'installs', 'pyvenv.cfg'].map((name) => join(root, name)),
      ];
    });
}

async function confined(
  command: string,
  timeoutMs: number,
  { cwd, home, readable, hidden, env, signal }: Confinement,
): Promise<CommandOutput> {
  const { SandboxManager } = await import('@anthropic-ai/sandbox-runtime');
  const helpers = join(createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime'), '../../vendor');
  const isLinux = process.platform === 'linux';
  // The manager is never initialised, so it starts no proxy, and a command has no way out at all.
  const { argv } = await SandboxManager.wrapWithSandboxArgv(
    command,
    undefined,
    {
      network: { allowedDomains: [], deniedDomains: [] },
      filesystem: {
        denyRead: [...(isLinux ? ['/'] : MACOS_PRIVATE), homedir(), tmpdir(), hidden, ...SHARED_TEMP],
        allowRead: [...(isLinux ? LINUX_SYSTEM : []), ...toolchains(env, hidden), helpers, ...readable, cwd, home],
        allowWrite: [cwd, home],
        denyWrite: SHARED_TEMP,
      },
    },
    signal,
  );
  const [shell = '', ...args] = argv;
  const passed = Object.fromEntries(PASSED_ON.map((name) => [name, env[name]]));
  try {
    return await runCommand({
      command: shell,
      args,
      cwd,
      env: { ...passed, HOME: home, TMPDIR: home },
      timeoutMs,
      signal,
    });
  } finally {
    SandboxManager.cleanupAfterCommand();
  }
}

let hasWorked = false;

/** Runs a shell line with no network and none of the user's files or variables. It needs `hasSandbox`. */
export async function runInSandbox(
  command: string,
  timeoutMs: number,
  confinement: Confinement,
): Promise<CommandOutput> {
  // A sandbox that fails to start would otherwise be scored as the command's own failure.
  const trial = hasWorked ? null : await confined(':', 30_000, confinement);
  if (trial && trial.exitCode !== 0)
    throw new LoopfoldError({
      code: 'sandbox-failed',
      message: `The sandbox did not start: ${shorten(oneLine(trial.stderr), 300)}`,
      nextStep: SANDBOX_ADVICE,
    });
  hasWorked = true;
  return confined(command, timeoutMs, confinement);
}
