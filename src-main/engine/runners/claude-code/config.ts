import type { AgentDefinition, Options } from '@anthropic-ai/claude-agent-sdk';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { callableAgents } from '../../../core/project/access';
import { textField } from '../../../core/project/frontmatter';
import { readJsonObject } from '../../../core/project/json-file';
import { PLUGIN_MANIFEST } from '../../../core/project/plugins';
import { SETTINGS_PATHS } from '../../../core/project/settings';
import { isWithin, joinPath, type TreeFile } from '../../../core/project/tree';
import type { Agent, Plugin, Project } from '../../../core/project/types';

/** Claude Code has more, which schedule, message or start things that nothing here could intercept. */
export const OFFERED_TOOLS = [
  'Agent',
  'Skill',
  'Read',
  'Glob',
  'Grep',
  'Write',
  'Edit',
  'Bash',
  'WebFetch',
  'WebSearch',
  'TodoWrite',
];
/** Claude Code never runs these. They are answered from the sandbox or from fixtures. */
export const OUTWARD_TOOLS = ['Bash', 'WebFetch', 'WebSearch'];

/** Files from which Claude Code would start a command, or learn of another endpoint. */
const STARTS_THINGS =
  /(^|\/)(\.claude-plugin\/|settings[^/]*\.json$|\.(mcp|lsp)\.json$|(hooks|monitors)\/[^/]*\.json$)/i;

function manifestOf({ name, root, manifestPath, ...listed }: Plugin, { tree }: Project): object {
  const written = manifestPath ? readJsonObject(tree, manifestPath) : {};
  const relative = (paths: string[]): string[] | undefined =>
    paths.length > 1 ? paths.slice(1).map((path) => `./${path.slice(root.length).replace(/^\//, '')}`) : undefined;
  return {
    name,
    agents: written.agents ?? relative(listed.agentPaths),
    skills: written.skills ?? relative(listed.skillPaths),
    commands: written.commands ?? relative(listed.commandPaths),
  };
}

function definitionOf({ description, body, tools, disallowedTools, model, skills }: Agent): AgentDefinition {
  return {
    description: description || 'The main loop.',
    prompt: body,
    tools: tools ?? undefined,
    disallowedTools,
    model: model ?? undefined,
    skills,
  };
}

/**
 * Writes the definitions to `root`, where no run can alter them, and returns the options that load them. The
 * project's settings are not among them: only the fields named here reach Claude Code.
 */
export function stageProject(
  project: Project,
  files: ReadonlyMap<string, TreeFile>,
  redact: (text: string) => string,
  root: string,
): Options {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const folders = ['.claude', ...project.plugins.map((plugin) => plugin.root)];
  for (const [path, { text }] of files) {
    if (text !== undefined && !STARTS_THINGS.test(path) && folders.some((folder) => isWithin(path, folder)))
      write(path, redact(text));
  }
  for (const plugin of project.plugins)
    write(joinPath(plugin.root, PLUGIN_MANIFEST), JSON.stringify(manifestOf(plugin, project)));

  const { mainAgent, permissions } = project;
  // Claude Code would not find an agent of a plain collection, of a manifest or of source code.
  const unseen = [mainAgent ?? [], ...callableAgents(project).values()]
    .flat()
    .filter(({ loose, origin }) => loose || origin);
  const setting = (name: string): string | undefined =>
    SETTINGS_PATHS.map((path) => textField(readJsonObject(project.tree, path)[name])).findLast(Boolean) ?? undefined;
  return {
    projectConfigRoot: root,
    additionalDirectories: [root],
    settingSources: ['project'],
    strictMcpConfig: true,
    persistSession: false,
    permissionMode: 'default',
    tools: OFFERED_TOOLS,
    agent: mainAgent?.callName,
    agents: Object.fromEntries(unseen.map((agent) => [agent.callName, definitionOf(agent)])),
    plugins: project.plugins.map((plugin) => ({
      type: 'local',
      path: join(root, plugin.root),
      skipMcpDiscovery: true,
    })),
    settingsDelivery: 'initialize',
    settings: {
      // Trusted hooks are run from here, through the SDK's callbacks, which this leaves alone.
      disableAllHooks: true,
      disableSkillShellExecution: true,
      disableBundledSkills: true,
      autoMemoryEnabled: false,
      outputStyle: setting('outputStyle'),
      language: setting('language'),
      permissions: {
        ...permissions,
        ask: [...permissions.ask, ...OUTWARD_TOOLS],
        disableBypassPermissionsMode: 'disable',
        blockReadsOutsideWorkingDirectories: true,
      },
    },
  };
}

/** Nothing of the user's own environment or Claude Code set-up, which would make a run depend on the machine. */
export function environmentFor(home: string, userEnv: NodeJS.ProcessEnv, outputTokens: number): NodeJS.ProcessEnv {
  return {
    PATH: userEnv.PATH,
    SystemRoot: userEnv.SystemRoot,
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    CLAUDE_CODE_TMPDIR: home,
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(outputTokens),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1',
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    // The proxy is silent while it waits out a rate limit.
    API_TIMEOUT_MS: String(3_600_000),
  };
}
