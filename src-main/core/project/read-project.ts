import { memoize } from '../memoize';
import { listNames } from '../text';
import { findSkill } from './access';
import { readAgent } from './agents';
import { readSdkAgents } from './code/sdk-agents';
import { locateDefinitions } from './locate';
import { readManifest } from './manifest';
import { readManifestAgents, unknownInManifest } from './manifest-agents';
import { readMemory } from './memory';
import { readPlugins } from './plugins';
import { readServers } from './servers';
import { readSettings, type Settings } from './settings';
import { foldedFrom, readSkill } from './skills';
import type { FileTree, TreeFile } from './tree';
import type { Agent, Diagnostic, Plugin, Project, Skill } from './types';

function tellNamesakesApart(agents: Agent[], diagnostics: Diagnostic[]): void {
  for (const [name, namesakes] of Map.groupBy(agents, (agent) => agent.callName)) {
    if (namesakes.length === 1) continue;
    for (const agent of namesakes) {
      const sharesFile = namesakes.some((other) => other !== agent && other.path === agent.path);
      agent.id = sharesFile && agent.origin?.kind === 'code' ? `${agent.path}:${agent.origin.line}` : agent.path;
      // Separate programs may each have an agent of one name.
      if (agent.origin?.kind === 'code') continue;
      diagnostics.push({
        path: agent.path,
        code: 'duplicate-name',
        severity: 'warning',
        message: `${namesakes.length} agents are named "${name}", and Claude Code loads only one of them.`,
        nextStep: 'Rename all but one. Until then, name each by its path.',
      });
    }
  }
}

function* brokenLinks(project: Project, settings: Settings): Generator<Diagnostic> {
  for (const agent of project.agents) {
    const missing = agent.skills.filter((name) => !findSkill(project, name, agent));
    if (missing.length === 0) continue;
    yield {
      path: agent.path,
      code: 'missing-skill',
      severity: 'warning',
      message: `This agent preloads ${listNames(missing)}, which the project does not define.`,
      nextStep: 'Add the skill, or take it out of `skills`.',
    };
  }
  if (settings.agent && !project.mainAgent) {
    yield {
      path: settings.agent.path,
      code: 'missing-main-agent',
      severity: 'error',
      message: `The \`agent\` setting names "${settings.agent.name}", but no agent of that name loads.`,
      nextStep: 'Correct the setting or the agent. Until then the main loop has every tool.',
    };
  }
}

interface Definitions {
  agents: Agent[];
  skills: Skill[];
}

function readMarkdown(tree: FileTree, paths: string[], plugins: Plugin[], diagnostics: Diagnostic[]): Definitions {
  const found: Definitions = { agents: [], skills: [] };
  for (const location of locateDefinitions(tree, paths, plugins)) {
    const file = tree.files.get(location.path) as TreeFile;
    const read = location.kind === 'agent' ? readAgent(location, file) : readSkill(location, file);
    if ('agent' in read && read.agent) found.agents.push(read.agent);
    if ('skill' in read && read.skill) found.skills.push(read.skill);
    diagnostics.push(...read.diagnostics);
  }
  return found;
}

/** In Claude Code a project's agent hides the user's, while the user's skill hides the project's. */
function withUserDefinitions({ user }: FileTree, own: Definitions, diagnostics: Diagnostic[]): Definitions {
  if (!user) return own;
  const theirs = readMarkdown(user, [...user.files.keys()].sort(), [], diagnostics);
  const origin = { kind: 'user' } as const;
  const agentNames = new Set(own.agents.map(({ callName }) => callName));
  const skillNames = new Set(theirs.skills.map(({ callName }) => callName));
  const hidden = [
    ...theirs.agents.filter(({ callName }) => agentNames.has(callName)),
    ...own.skills.filter(({ callName }) => skillNames.has(callName)),
  ];
  for (const { name, path } of hidden) {
    const message = `The ${user.files.has(path) ? 'project’s agent' : 'user-level skill'} "${name}" hides this one on your machine.`;
    diagnostics.push({
      path,
      code: 'hidden-by-namesake',
      severity: 'warning',
      message,
      nextStep: 'Rename one of the two.',
    });
  }
  return {
    agents: [
      ...own.agents,
      ...theirs.agents.filter((agent) => !hidden.includes(agent)).map((agent) => ({ ...agent, origin })),
    ],
    skills: [...own.skills, ...theirs.skills.map((skill) => ({ ...skill, origin }))],
  };
}

/** Reads a real folder and a variant alike. A file that cannot be read is reported, and hides no other. */
export const readProject = memoize((tree: FileTree): Project => {
  const diagnostics: Diagnostic[] = [];
  const paths = [...tree.files.keys()].sort();
  const plugins = readPlugins(tree, paths, diagnostics);
  const settings = readSettings(tree, diagnostics);
  const manifest = readManifest(tree, diagnostics);
  const declared = readManifestAgents(tree, manifest, !settings.agent, diagnostics);
  const prompts = new Set(declared.agents.map(({ path }) => path));
  const markdown = readMarkdown(
    tree,
    paths.filter((path) => !prompts.has(path)),
    plugins,
    diagnostics,
  );
  // Folding a linked agent leaves the link's target behind.
  const folded = new Set(markdown.skills.map(foldedFrom));
  const inFiles = markdown.agents.filter((agent) => !agent.loose || !folded.has(agent.name));
  const isClaudeCodeProject = settings.agent !== null || (inFiles.some(({ loose }) => !loose) && !manifest?.command);
  const inCode = readSdkAgents(
    tree,
    !declared.main && !isClaudeCodeProject,
    declared.agents.map(({ name }) => name),
    diagnostics,
  );
  const own = { agents: [...declared.agents, ...inCode.agents, ...inFiles], skills: markdown.skills };
  const { agents, skills } = withUserDefinitions(tree, own, diagnostics);
  tellNamesakesApart(agents, diagnostics);
  for (const agent of agents) agent.handoff = manifest?.agents?.[agent.callName]?.handoff ?? false;
  const project: Project = {
    tree,
    agents,
    skills,
    plugins,
    tools: declared.tools,
    command: manifest?.command ?? null,
    diagnostics,
    // A program of the user's own does not read Claude Code's files.
    memory: declared.main || !inCode.loadsSettings ? [] : readMemory(tree, paths, diagnostics),
    servers: readServers(tree, plugins, agents, inCode.servers, diagnostics),
    mainAgent:
      declared.main ??
      inCode.main ??
      agents.find((agent) => agent.loads && agent.callName === settings.agent?.name) ??
      null,
    model: settings.model,
    permissions: settings.permissions,
  };
  diagnostics.push(...brokenLinks(project, settings), ...unknownInManifest(tree, manifest, agents));
  return project;
});
