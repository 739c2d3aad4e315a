import type { User } from '../../core/loop/user';
import type { Variant } from '../../core/changes/plan';
import type { Task } from '../../core/evals/task';
import { secretsOf } from '../../core/changes/variant-secrets';
import { mask } from '../../core/project/secrets';
import { contextLookup } from '../../core/loop/contexts';
import { runConversation } from '../../core/loop/conversation';
import { RunFiles } from '../../core/loop/file-tools';
import type { LoopHost } from '../../core/loop/host';
import type { RunSetup } from '../../core/loop/run-state';
import type { TreeFile } from '../../core/project/tree';
import type { TraceEvent } from '../../core/trace/events';
import { matchLines } from '../evals/patterns';
import { readsFiles, visibleFiles } from '../evals/run-inputs';
import type { Scoreboard } from '../evals/scoreboard';
import { withoutKey } from '../models/endpoint';
import type { ModelClient } from '../models/model-client';
import type { ServerPool } from '../tools/server-pool';

/** Plays one attempt at a task on one variant. */
export type Runner = (task: Task, repeat: number, observe: RunSetup['observe']) => Promise<TraceEvent[]>;

/** A conversation with a person, who may take any number of turns. The budgets hold for each turn. */
export interface Chat
  extends Pick<RunSetup, 'observe' | 'onText'>, Partial<Pick<Task, 'customer' | 'time' | 'fixtures'>> {
  user: User;
  /** Varies the scripted demo model. */
  seed?: number;
}

function filesForModel(board: Scoreboard, variant: Variant): Map<string, TreeFile> {
  if (!readsFiles(variant.project)) return new Map();
  const secrets = secretsOf(variant);
  const masked = (file: TreeFile): TreeFile => ({
    get text() {
      return file.text && withoutKey(mask(file.text, secrets), board.endpoint);
    },
  });
  return new Map([...visibleFiles(variant.project.tree, board.taskFiles)].map(([path, file]) => [path, masked(file)]));
}

/** Starts a variant's servers and records what they list, which completes its setup key. */
export async function startBuiltInChat(
  board: Scoreboard,
  variant: Variant,
  pool: ServerPool,
  client: ModelClient,
): Promise<(chat: Chat) => Promise<TraceEvent[]>> {
  const started = await pool.start(variant);
  for (const { server, tools } of started) board.workspace.store.saveListing(board.serverKey(variant, server), tools);
  const listed = board.mcpTools(variant);
  const mcpTools = new Map(
    started.flatMap(({ server, connection }) =>
      (listed.get(server) ?? []).map((tool) => [tool.name, { ...tool, connection }] as const),
    ),
  );
  const { project } = variant;
  const contexts = contextLookup(project, [...mcpTools.values()]);
  const files = filesForModel(board, variant);
  const { model } = board.sourceOf(variant);

  return ({ user, seed, observe, onText, ...task }) => {
    const host: LoopHost = {
      callModel: (request) => client.call(request, seed),
      callMcpTool: async (name, input) => {
        const { connection, ownName } = mcpTools.get(name) as NonNullable<ReturnType<typeof mcpTools.get>>;
        const { text, isError } = await connection.call(ownName, input);
        return { text: withoutKey(text, board.endpoint), isError };
      },
      matchLines,
      now: () => performance.now(),
    };
    const world = { host, mcpTools, fixtures: task.fixtures ?? [], files: new RunFiles(files, matchLines) };
    return runConversation(
      { project, contexts, world, model, budgets: board.settings.budgets, observe, onText, user },
      task,
    );
  };
}

export async function startBuiltInRunner(
  board: Scoreboard,
  variant: Variant,
  pool: ServerPool,
  client: ModelClient,
): Promise<Runner> {
  const chat = await startBuiltInChat(board, variant, pool, client);
  return (task, seed, observe) => {
    const turns = [...task.turns];
    const next = async (): Promise<string | null> => turns.shift() ?? null;
    return chat({ ...task, seed, observe, user: { nextTurn: next, answer: next, approve: async () => true } });
  };
}
