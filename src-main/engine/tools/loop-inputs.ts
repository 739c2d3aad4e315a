import type { Variant } from '../../core/changes/plan';
import { toolHooksOf } from '../../core/loop/project-hooks';
import { digest } from '../digest';
import type { Scoreboard } from '../evals/scoreboard';

/** What can alter a run of the built-in loop, besides the definitions, servers and settings. */
export function loopInputsDigest(_board: Scoreboard, { project }: Variant): string {
  return digest([
    project.permissions,
    project.tools,
    project.agents.map(({ handoff }) => handoff),
    toolHooksOf(project),
  ]);
}
