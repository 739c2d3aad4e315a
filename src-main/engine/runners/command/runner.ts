import { isLookup } from '../../../core/changes/boundary/shortcuts';
import type { Variant } from '../../../core/changes/plan';
import { scriptedUser } from '../../../core/loop/user';
import type { Scoreboard } from '../../evals/scoreboard';
import { exemptFromProxy } from '../../models/connection';
import type { ModelClient } from '../../models/model-client';
import { spawnGuarded } from '../../tools/child-processes';
import { childEnvironment } from '../../tools/launch';
import type { ServerPool } from '../../tools/server-pool';
import { type Runner, startStage } from '../built-in';
import { ProxiedRun } from '../proxy/proxied-run';
import { Program } from './program';
import { startLine } from './protocol';

/** These would take a program built on Claude Code past the proxy, and so past the cap. */
const OTHER_PROVIDER = /^CLAUDE_CODE_USE_/;

/** Plays each run through the user's own program, started afresh in a copy of the variant. */
export async function startCommandRunner(
  board: Scoreboard,
  variant: Variant,
  pool: ServerPool,
  client: ModelClient,
): Promise<Runner> {
  const { user } = board.workspace;
  const [command = '', ...args] = variant.project.command ?? [];
  const stage = await startStage(board, variant, pool, client);
  const noProxy = exemptFromProxy(user.env);

  return (task, seed, observe) =>
    stage({ task, user: scriptedUser(task), seed, observe, linked: true }, (setup, copy) => {
      const cwd = copy.folder();
      const inherited = Object.entries(childEnvironment(user.env, user.apiKey(), cwd)).filter(
        ([name]) => !OTHER_PROVIDER.test(name),
      );
      const env = {
        ...Object.fromEntries(inherited),
        LOOPFOLD_RUN: '1',
        // Its cache files would count among the files that the run changed.
        PYTHONDONTWRITEBYTECODE: '1',
        ANTHROPIC_MODEL: setup.model,
        NO_PROXY: noProxy,
        no_proxy: noProxy,
      };
      const run = new ProxiedRun(
        setup,
        client,
        seed,
        (tool) => !(setup.world.mcpTools.get(tool)?.isReadOnly ?? isLookup(tool)),
      );
      return run.play(
        'The program',
        (proxied) =>
          new Program(
            run,
            spawnGuarded(command, args, { cwd, env: { ...env, ...proxied } }),
            startLine(setup, task, seed),
          ),
      );
    });
}
