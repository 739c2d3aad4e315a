import { groupBy } from '../collections';
import { memoize } from '../memoize';
import { listNames } from '../text';
import { findSkill } from './access';
import { readAgent } from './agents';
import { locateDefinitions } from './locate';
import { readManifest } from './manifest';
import { readMemory } from './memory';
import { readPlugins } from './plugins';
import { readServers } from './servers';
import { readSettings, type Settings } from './settings';
import { foldedFrom, readSkill } from './skills';
import type { FileTree, TreeFile } from './tree';
import type { Agent, Diagnostic, Project, Skill } from './types';

function tellNamesakesApart(agents: Agent[], diagnostics: Diagnostic[]): void {
  for (const [name, namesakes] of groupBy(agents, (agent) => agent.callName)) {
    if (namesakes.length === 1) continue;
    for (const agent of namesakes) {
      agent.id = agent.path;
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

/** Reads a real folder and a variant alike. A file that cannot be read is reported, and hides no other. */
export const readProject = memoize((tree: FileTree): Project => {
  const diagnostics: Diagnostic[] = [];
  const paths = [...tree.files.keys()].sort();
  const plugins = readPlugins(tree, paths, diagnostics);
  const found: Agent[] = [];
  const skills: Skill[] = [];
  for (const location of locateDefinitions(tree, paths, plugins)) {
    const file = tree.files.get(location.path) as TreeFile;
    const read = location.kind === 'agent' ? readAgent(location, file) : readSkill(location, file);
    if ('agent' in read && read.agent) found.push(read.agent);
    if ('skill' in read && read.skill) skills.push(read.skill);
    diagnostics.push(...read.diagnostics);
  }
  // Folding a linked agent leaves the link's target behind.
  const folded = new Set(skills.map(foldedFrom));
  const agents = found.filter((agent) => !agent.loose || !folded.has(agent.name));
  tellNamesakesApart(agents, diagnostics);
  const manifest = readManifest(tree, diagnostics);
  for (const agent of agents) agent.handoff = manifest?.agents?.[agent.callName]?.handoff ?? false;
  const settings = readSettings(tree, diagnostics);
  const project: Project = {
    tree,
    agents,
    skills,
    plugins,
    tools: [],
    command: manifest?.command ?? null,
    diagnostics,
    memory: readMemory(tree, paths, diagnostics),
    servers: readServers(tree, plugins, agents, diagnostics),
    mainAgent: agents.find((agent) => agent.loads && agent.callName === settings.agent?.name) ?? null,
    model: settings.model,
    permissions: settings.permissions,
  };
  diagnostics.push(...brokenLinks(project, settings));
  return project;
});
