import { type RunnerName, RUNNERS } from '../../api/model-contract';
import type { Variant } from '../../core/changes/plan';
import { hooksOf } from '../../core/loop/project-hooks';
import { LoopfoldError, type Problem } from '../../core/problem';
import { MANIFEST_PATH } from '../../core/project/manifest';
import type { McpServer } from '../../core/project/types';
import { listNames } from '../../core/text';
import { digestOfFiles, serverDigest, visibleFiles } from '../evals/run-inputs';
import { commandLine } from '../tools/launch';
import { hookCommand, type ProjectCommand } from '../tools/trust';
import { readProjectSettings } from '../workspace/project-settings';
import type { Workspace } from '../workspace/workspace';
import { findAgentSdk, sdkMissing } from './claude-code/agent-sdk';

/** Raised whenever the proxy or a runner behind it comes to behave differently, so that older runs are not reused. */
const PROXIED_REVISION = 1;

export function runnerNamed(name: string): RunnerName {
  const known = RUNNERS.find((candidate) => candidate === name);
  if (known) return known;
  throw new LoopfoldError({
    code: 'unknown-runner',
    message: `There is no runner "${name}".`,
    nextStep: `Choose from ${listNames(RUNNERS)}.`,
  });
}

/** Why a runner cannot play this variant here. */
export function obstacleTo(name: RunnerName, { user }: Workspace, { project, title }: Variant): Problem | null {
  if (name === 'command' && !project.command)
    return {
      code: 'no-command',
      message: `The command runner needs a program to run, and ${title} names none.`,
      file: MANIFEST_PATH,
      nextStep: `Add a line such as \`command: [python3, app.py]\` to ${MANIFEST_PATH}. docs/runners.md has the protocol.`,
    };
  if (name !== 'claude-code') return null;
  if (project.tools.length > 0)
    return {
      code: 'program-tools',
      message: `Claude Code cannot offer tools that your own program answers: ${listNames(
        project.tools.map((tool) => tool.name),
        3,
      )}.`,
      nextStep: 'Use the command runner, or the built-in one with fixtures.',
    };
  return findAgentSdk(user.home) ? null : sdkMissing(user.home);
}

/** What a runner would start, besides all that the built-in loop does. */
export function commandsOfRunner(name: RunnerName, { dir }: Workspace, variants: readonly Variant[]): ProjectCommand[] {
  return variants.flatMap(({ project }): ProjectCommand[] => {
    if (name === 'claude-code') return readProjectSettings(dir).hooks ? hooksOf(project).map(hookCommand) : [];
    if (name !== 'command' || !project.command) return [];
    return [{ kind: 'program', name: 'Your program', command: commandLine(project.command), file: MANIFEST_PATH }];
  });
}

/** A runner's part of a run's key. Another runtime may read any file. */
export function runnerInputs(
  name: RunnerName,
  { dir, user }: Workspace,
  { project }: Variant,
  taskFiles: readonly string[],
): unknown {
  if (name === 'built-in') return name;
  const [command, ...args] = project.command ?? [];
  const program: McpServer = {
    name,
    id: name,
    path: MANIFEST_PATH,
    entry: { command, args },
    plugin: null,
    inlineIn: null,
    loads: true,
  };
  const own =
    name === 'command'
      ? serverDigest(dir, project, program, taskFiles)
      : [findAgentSdk(user.home)?.version, hooksOf(project)];
  return [name, PROXIED_REVISION, digestOfFiles(visibleFiles(project.tree, taskFiles)), own];
}
