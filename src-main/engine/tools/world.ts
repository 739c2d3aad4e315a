import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import type { Variant } from '../../core/changes/plan';
import { commandsOf, type Task } from '../../core/evals/task';
import { readDenial } from '../../core/loop/permissions';
import { type CommandOutput, outputText, type World } from '../../core/loop/world-tools';
import { LoopfoldError } from '../../core/problem';
import { isWithin, type TreeFile } from '../../core/project/tree';
import type { McpServer } from '../../core/project/types';
import type { CommandResult, OutcomeEvent } from '../../core/trace/events';
import { matchAll, matchLines } from '../evals/patterns';
import { visibleFiles } from '../evals/run-inputs';
import type { Scoreboard } from '../evals/scoreboard';
import { writeTree } from '../workspace/write-tree';
import { runCommand } from './child-processes';
import { childEnvironment } from './launch';
import type { McpConnection } from './mcp-connection';
import type { OfferedTool } from './offered-tools';
import { redactorOf } from './redaction';
import { RunCopy } from './run-copy';
import { hasSandbox, readablePaths, runInSandbox, SANDBOX_ADVICE } from './sandbox';
import { linkedCopy, linkTo, removeFolder } from './server-folder';
import type { ServerPool } from './server-pool';
import { openTestServers, requireIsolation } from './test-servers';
import { requireTrust } from './trust';

const CHECK_TIMEOUT_MS = 600_000;
const KEPT_CHECK_OUTPUT = 2000;

export type Outcome = Pick<OutcomeEvent, 'files' | 'commands' | 'text'>;
type ServedTool = OfferedTool & { server: McpServer };

export interface RunWorld {
  world: World;
  copy: RunCopy;
  /** The files changed, and then what the task's commands make of them. Null where there is neither. */
  outcome: () => Promise<Outcome | null>;
  close: () => Promise<void>;
}

export interface VariantWorld {
  mcpTools: ReadonlyMap<string, ServedTool>;
  /** What the model may read, with secrets masked. */
  files: () => ReadonlyMap<string, TreeFile>;
  /** A `linked` copy also has what git ignores, for a program of the user's own. No model may be given one. */
  open: (task: Partial<Pick<Task, 'fixtures' | 'checks'>>, options?: { linked?: boolean }) => Promise<RunWorld>;
}

function once<Result>(compute: () => Result): () => Result {
  let known: { result: Result } | undefined;
  return () => (known ??= { result: compute() }).result;
}

function requireSandbox({ tasks, workspace }: Scoreboard): void {
  const needing = tasks.find(({ checks }) => checks.commands?.length);
  if (needing && !hasSandbox(workspace.user.env))
    throw new LoopfoldError({
      code: 'no-sandbox',
      message: `The task "${needing.id}" checks a command, and this computer has no sandbox to run it in.`,
      nextStep: SANDBOX_ADVICE,
    });
}

async function outcomeOf(
  copy: RunCopy,
  world: World,
  wanted: string[],
  redact: (text: string) => string,
  beforeCommands: () => void,
): Promise<Outcome | null> {
  const files = copy.changes().map((file) => ({ ...file, text: file.text && redact(file.text) }));
  const commands: CommandResult[] = [];
  if (wanted.length > 0) beforeCommands();
  for (const command of wanted) {
    const output = (await world.runShell(command, CHECK_TIMEOUT_MS)) as CommandOutput;
    commands.push({ command, exitCode: output.exitCode, output: outputText(output, KEPT_CHECK_OUTPUT) });
  }
  const lines = [
    ...files.map(({ path, change }) => `${change} ${path}`),
    ...commands.map(
      ({ command, exitCode }) => `${command}: ${exitCode === null ? 'stopped' : `exit code ${exitCode}`}`,
    ),
  ];
  return lines.length === 0 ? null : { files, commands, text: lines.join('\n') };
}

/** Starts a variant's servers and records what they list, which completes its setup key. */
export async function startWorld(board: Scoreboard, variant: Variant, pool: ServerPool): Promise<VariantWorld> {
  const { workspace, settings } = board;
  const { dir, user } = workspace;
  const { project } = variant;
  const { signal } = pool;
  requireTrust(workspace, [variant], { tasks: board.tasks });
  requireSandbox(board);
  const started = await pool.start(variant);
  for (const { server, tools } of started) workspace.store.saveListing(board.serverKey(variant, server), tools);
  const offered = [...board.mcpTools(variant)].flatMap(([server, tools]) =>
    (tools ?? []).map((tool) => ({ ...tool, server })),
  );
  const mcpTools = new Map(
    offered
      .filter(({ server, ownName }) => settings.resetTools[server.name] !== ownName)
      .map((tool) => [tool.name, tool]),
  );
  const testServers = [...new Set(offered.filter(({ isDisposable }) => isDisposable).map(({ server }) => server))];
  requireIsolation(testServers, settings.resetTools);
  const shared = new Map(started.map(({ server, connection }) => [server, connection]));
  const programTools = new Map(project.tools.map((tool) => [tool.name, tool]));
  const isDenied = readDenial(project);
  const redact = redactorOf(user, variant);
  const redacted = (output: CommandOutput): CommandOutput => ({
    ...output,
    stdout: redact(output.stdout),
    stderr: redact(output.stderr),
  });
  const files = once(() => {
    const masked = (file: TreeFile): TreeFile => ({
      get text() {
        return file.text && redact(file.text);
      },
    });
    return new Map([...visibleFiles(project.tree, board.taskFiles)].map(([path, file]) => [path, masked(file)]));
  });
  const readable = readablePaths(dir, settings.readable);

  // No rule can tell what a shell line will read, so a file that the model may not read is not there.
  const isExempt = (path: string): boolean =>
    readable.some((open) => isWithin(path, open)) || project.memory.some((file) => file.path === path);
  const withheld = once(() => new Set([...files().keys()].filter((path) => isDenied(path) && !isExempt(path))));
  const offeredFiles = once(() => new Map([...files()].filter(([path]) => !withheld().has(path))));

  function writeMasked(paths: string[], root: string): void {
    writeTree(dir, project.tree, paths, root);
    for (const path of paths) {
      const text = files().get(path)?.text;
      if (text !== undefined && text !== project.tree.files.get(path)?.text) writeFileSync(join(root, path), text);
    }
  }

  function writeVisible(folder: string): string {
    const root = join(folder, 'project');
    mkdirSync(root);
    writeMasked([...offeredFiles().keys()], root);
    for (const path of readable.filter((other) => !existsSync(join(root, other)))) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      linkTo(join(dir, path), join(root, path));
    }
    return root;
  }

  const open: VariantWorld['open'] = async ({ fixtures = [], checks = {} }, { linked = false } = {}) => {
    const cleanUps: (() => unknown)[] = [];
    const close = async (): Promise<void> => {
      for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
    };
    const scratch = once(() => {
      const folder = mkdtempSync(join(pool.scratch(), 'run-'));
      cleanUps.unshift(() => removeFolder(folder));
      return folder;
    });
    const whole = (): string => linkedCopy(dir, workspace.baseline.project.tree, project.tree, scratch());
    // Hooks and test servers run outside the sandbox, so they get a copy that the model cannot write to.
    const trustedFolder = once(whole);
    const home = once(() => mkdtempSync(join(scratch(), 'home-')));
    const sessionId = once(randomUUID);
    const copy = new RunCopy(linked ? files() : offeredFiles(), linked ? whole : () => writeVisible(scratch()));
    const own = await openTestServers(
      pool,
      { variant, servers: testServers, resetTools: settings.resetTools, folder: trustedFolder },
      cleanUps,
    ).catch(async (error: unknown) => {
      await close();
      throw error;
    });
    const world: World = {
      mcpTools,
      programTools,
      fixtures,
      liveReads: settings.liveReads,
      files: copy,
      matchLines,
      matchAll,
      inTurn: pLimit(1),
      isDenied,
      callMcpTool(name, input) {
        const { server, ownName } = mcpTools.get(name) as ServedTool;
        return own.get(server)?.call(ownName, input) ?? (shared.get(server) as McpConnection).read(ownName, input);
      },
      async runShell(command, timeoutMs) {
        if (!hasSandbox(user.env)) return null;
        const confinement = {
          cwd: copy.folder(),
          home: home(),
          readable: readable.map((path) => join(dir, path)),
          hidden: dir,
          env: user.env,
          signal,
        };
        return redacted(await runInSandbox(command, timeoutMs, confinement));
      },
      async runHook({ command, args, timeoutSeconds, pluginRoot }, payload) {
        const cwd = trustedFolder();
        const env = childEnvironment(user.env, user.apiKey(), cwd, pluginRoot);
        const fill = (word: string): string =>
          word.replace(/\$\{(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT))\}/g, (_, name: string) => env[name] ?? '');
        const input = JSON.stringify({ session_id: sessionId(), cwd, ...payload });
        const line = args ? { command: fill(command), args: args.map(fill) } : { command };
        return redacted(await runCommand({ ...line, cwd, env, input, timeoutMs: timeoutSeconds * 1000, signal }));
      },
    };
    const restoreWithheld = (): void =>
      writeMasked(
        [...withheld()].filter((path) => copy.isVacant(path)),
        copy.folder(),
      );
    return { world, copy, outcome: () => outcomeOf(copy, world, commandsOf(checks), redact, restoreWithheld), close };
  };
  return { mcpTools, files, open };
}
