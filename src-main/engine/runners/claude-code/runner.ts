import type * as AgentSdk from '@anthropic-ai/claude-agent-sdk';
import { mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Variant } from '../../../core/changes/plan';
import { readDenial } from '../../../core/loop/permissions';
import { scriptedUser } from '../../../core/loop/user';
import { isAction } from '../../../core/loop/world-tools';
import { isDefinitionPath } from '../../../core/project/definition-paths';
import { visibleFiles } from '../../evals/run-inputs';
import type { Scoreboard } from '../../evals/scoreboard';
import type { ModelClient } from '../../models/model-client';
import { redactorOf } from '../../tools/redaction';
import { removeFolder } from '../../tools/server-folder';
import type { ServerPool } from '../../tools/server-pool';
import { type Runner, startStage } from '../built-in';
import { ProxiedRun } from '../proxy/proxied-run';
import { findAgentSdk, type InstalledSdk } from './agent-sdk';
import { environmentFor, stageProject } from './config';
import { ClaudeCodeSession } from './session';

/** Plays each run in the real Claude Code runtime, with a copy and a config folder of its own. */
export async function startClaudeCodeRunner(
  board: Scoreboard,
  variant: Variant,
  pool: ServerPool,
  client: ModelClient,
): Promise<Runner> {
  const { user } = board.workspace;
  const { project } = variant;
  const { entry } = findAgentSdk(user.home) as InstalledSdk;
  const { query } = (await import(/* @vite-ignore */ pathToFileURL(entry).href)) as typeof AgentSdk;
  const stage = await startStage(board, variant, pool, client);
  const staged = realpathSync(mkdtempSync(join(pool.scratch(), 'definitions-')));
  // Claude Code can search the staged folder, which for a plugin may be the whole project.
  const isDenied = readDenial(project);
  const files = [...visibleFiles(project.tree, board.taskFiles)].filter(
    ([path]) => isDefinitionPath(path) || !isDenied(path),
  );
  const options = stageProject(project, new Map(files), redactorOf(user, variant), staged);

  return (task, seed, observe) =>
    stage({ task, user: scriptedUser(task), seed, observe }, async (setup, copy) => {
      const home = realpathSync(mkdtempSync(join(pool.scratch(), 'home-')));
      const run = new ProxiedRun(setup, client, seed, (tool) => isAction(setup.world, tool));
      const env = environmentFor(home, user.env, setup.settings.budgets.outputTokens);
      const circumstances = [
        task.customer && `The signed-in customer is ${task.customer}.`,
        task.time && `The current time is ${task.time}.`,
      ];
      const append = circumstances.filter(Boolean).join('\n') || undefined;
      const systemPrompt = { type: 'preset', preset: 'claude_code', append } as const;
      try {
        return await run.play(
          'Claude Code',
          (proxied) =>
            new ClaudeCodeSession(
              run,
              query,
              { ...options, model: setup.model, systemPrompt, env: { ...env, ...proxied } },
              { copy, staged, home },
            ),
        );
      } finally {
        removeFolder(home);
      }
    });
}
