import type { Variant } from '../../core/changes/plan';
import type { Task } from '../../core/evals/task';
import { contextLookup } from '../../core/loop/contexts';
import { runConversation } from '../../core/loop/conversation';
import type { LoopHost } from '../../core/loop/host';
import { type Knowledge, knowledgeFiles, knowledgeOf } from '../../core/loop/knowledge';
import type { RunSetup } from '../../core/loop/run-state';
import type { LoopSettings } from '../../core/loop/settings';
import { scriptedUser, type User } from '../../core/loop/user';
import { LoopfoldError } from '../../core/problem';
import type { TraceEvent } from '../../core/trace/events';
import type { Scoreboard } from '../evals/scoreboard';
import { masked } from '../methods/masked';
import type { ModelClient } from '../models/model-client';
import { runSecrets } from '../tools/redaction';
import type { RunCopy } from '../tools/run-copy';
import type { ServerPool } from '../tools/server-pool';
import { startWorld, type VariantWorld } from '../tools/world';
import { SETTINGS_PATH } from '../workspace/project-settings';

/** For a model whose limits nobody has published. A request that proves too long is compacted then. */
const USUAL_CONTEXT_TOKENS = 200_000;

/** Plays one attempt at a task on one variant. */
export type Runner = (task: Task, repeat: number, observe: RunSetup['observe']) => Promise<TraceEvent[]>;

/** A conversation with a person, who may take any number of turns. The budgets hold for each turn. */
export interface Chat
  extends Pick<RunSetup, 'observe' | 'onText'>, Partial<Pick<Task, 'customer' | 'time' | 'fixtures'>> {
  user: User;
  /** Varies the scripted demo model. */
  seed?: number;
}

/** Sets a run up, has `play` make its trace, adds the outcome and cleans up. Without a task it is a person's chat. */
export type Stage = (
  run: Chat & { task?: Task; linked?: boolean },
  play: (setup: RunSetup, copy: RunCopy) => Promise<TraceEvent[]>,
) => Promise<TraceEvent[]>;

/** Other endpoints lack deferred loading, and there is no asking them. */
function resolvedSettings({ settings, endpoint }: Scoreboard): LoopSettings {
  if (settings.toolSearch.mode !== 'auto') return settings;
  const mode = endpoint.url === 'https://api.anthropic.com' ? 'api' : 'local';
  return { ...settings, toolSearch: { ...settings.toolSearch, mode } };
}

function knowledgeIn({ files }: VariantWorld, folder: string): Knowledge {
  const documents = knowledgeFiles(files(), folder);
  if (documents.length > 0) return knowledgeOf(documents);
  throw new LoopfoldError({
    code: 'no-knowledge',
    message: `The knowledge folder "${folder}" has no UTF-8 text file that a run may read.`,
    file: SETTINGS_PATH,
    nextStep: 'Name a folder inside the project that git does not ignore.',
  });
}

export async function startStage(
  board: Scoreboard,
  variant: Variant,
  pool: ServerPool,
  client: ModelClient,
): Promise<Stage> {
  const variantWorld = await startWorld(board, variant, pool);
  const { project } = variant;
  const settings = resolvedSettings(board);
  const contexts = contextLookup(project, [...variantWorld.mcpTools.values()], settings);
  const knowledge = settings.knowledge === undefined ? null : knowledgeIn(variantWorld, settings.knowledge);
  const secrets = runSecrets(board.workspace.user, variant);
  const model = board.modelOf(variant);

  return async ({ user, seed, observe, onText, task, linked, ...circumstances }, play) => {
    const host: LoopHost = {
      callModel: (request) => client.call(request, seed),
      contextWindowOf: async (name) => (await client.limitsOf(name)).contextTokens ?? USUAL_CONTEXT_TOKENS,
      now: () => performance.now(),
    };
    const scene = task ?? circumstances;
    const player = task?.user && { part: task.user, mainModel: model, callModel: host.callModel };
    const { world, copy, outcome, close } = await variantWorld.open(scene, { linked });
    try {
      const setup = {
        project,
        contexts,
        settings,
        knowledge,
        host,
        world,
        model,
        scene,
        user,
        player,
        observe,
        onText,
      };
      const events = await play({ ...setup, renewsBudgets: !task }, copy);
      const left = await outcome();
      const end = events.reduce((latest, event) => Math.max(latest, event.end), 0);
      if (left) events.push({ id: events.length, parent: null, start: end, end, kind: 'outcome', ...left });
      // A prompt or a task may quote a secret too.
      return masked({ secrets }, events);
    } finally {
      await close();
    }
  };
}

export async function startBuiltInChat(
  board: Scoreboard,
  variant: Variant,
  pool: ServerPool,
  client: ModelClient,
): Promise<(chat: Chat) => Promise<TraceEvent[]>> {
  const stage = await startStage(board, variant, pool, client);
  return (chat) => stage(chat, runConversation);
}

export async function startBuiltInRunner(
  board: Scoreboard,
  variant: Variant,
  pool: ServerPool,
  client: ModelClient,
): Promise<Runner> {
  const stage = await startStage(board, variant, pool, client);
  return (task, seed, observe) => stage({ task, user: scriptedUser(task), seed, observe }, runConversation);
}
