import type { Variant } from '../../core/changes/plan';
import { knowledgeFiles } from '../../core/loop/knowledge';
import { defaultModeOf } from '../../core/loop/permissions';
import { hooksOf, toolHooksOf } from '../../core/loop/project-hooks';
import { memoize } from '../../core/memoize';
import { callableAgents, canCall, canUse, mainHolder } from '../../core/project/access';
import type { Project } from '../../core/project/types';
import { digest } from '../digest';
import { digestOfFiles, visibleFiles } from '../evals/run-inputs';
import type { Scoreboard } from '../evals/scoreboard';
import { digestOnDisk, ignoredInputs } from './ignored-inputs';
import { hasSandbox, readablePaths } from './sandbox';

function isUsable(project: Project, tool: string): boolean {
  const generalist = canCall(project, mainHolder(project), 'general-purpose') ? [null] : [];
  return [project.mainAgent, ...generalist, ...callableAgents(project).values()].some((agent) =>
    canUse(project, agent, tool),
  );
}

const digestsOf = memoize(({ runner, settings, tasks, taskFiles, workspace }: Scoreboard) =>
  memoize(({ project }: Variant): string => {
    const hooks = settings.hooks ? toolHooksOf(project) : [];
    const hasShell = isUsable(project, 'Bash');
    const usesSandbox = hasShell || tasks.some(({ checks }) => checks.commands?.length);
    // A command could read any file.
    const readsAll = usesSandbox || isUsable(project, 'Write') || hooks.length > 0 || settings.firstStep.command;
    const [program, ...args] = (runner === 'command' && project.command) || [];
    const trustedLines = [
      ...(runner === 'claude-code' && settings.hooks ? hooksOf(project) : hooks),
      ...(settings.firstStep.command ? [{ command: settings.firstStep.command }] : []),
      ...(program ? [{ command: program, args }] : []),
    ];
    const { dir, baseline } = workspace;
    const visible = (): ReturnType<typeof visibleFiles> => visibleFiles(project.tree, taskFiles);
    return digest([
      project.permissions,
      defaultModeOf(project),
      project.tools,
      project.agents.map(({ id, description, tools, disallowedTools, model, skills, handoff }) => [
        id,
        description,
        tools,
        disallowedTools,
        model,
        skills,
        handoff,
      ]),
      hooks,
      ignoredInputs(dir, baseline.project.tree, project, trustedLines),
      usesSandbox && digestOnDisk(dir, readablePaths(dir, settings.readable)),
      hasShell && hasSandbox(workspace.user.env),
      readsAll ? digestOfFiles(visible()) : settings.knowledge && knowledgeFiles(visible(), settings.knowledge),
    ]);
  }),
);

/** What can alter a run of the built-in loop, besides the definitions, servers and settings. */
export function loopInputsDigest(board: Scoreboard, variant: Variant): string {
  return digestsOf(board)(variant);
}
