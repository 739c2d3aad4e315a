import { memoize } from '../memoize';
import {
  canCall,
  canLoad,
  canUse,
  findSkill,
  listedCallees,
  mainHolder,
  serversOf,
  callableAgents,
} from '../project/access';
import { parseMcpName } from '../project/tool-names';
import type { Agent, Diagnostic, Project, Skill } from '../project/types';
import { lineAt } from '../text';
import { agentNamesIn, findReferences, resolveName, unresolvedCalls } from './references';
import { type Edge, MAIN_NODE, nodeId, type NodeId } from './types';

export function agentNode(project: Project, agent: Agent): NodeId {
  return agent === project.mainAgent ? MAIN_NODE : nodeId('agent', agent.id);
}

export function skillNode(skill: Skill): NodeId {
  return nodeId(skill.kind, skill.callName);
}

/** A file whose text instructs a context, and the agent whose tools that context has. */
export interface Source {
  node: NodeId;
  path: string;
  agent: Agent | null;
}

export function sourcesOf(project: Project): Source[] {
  const { mainAgent } = project;
  return [
    ...project.memory.map(({ path }) => ({ node: MAIN_NODE, path, agent: mainAgent })),
    ...project.agents.map((agent) => ({ node: agentNode(project, agent), path: agent.path, agent })),
    ...project.skills.map((skill) => ({ node: skillNode(skill), path: skill.path, agent: mainAgent })),
  ];
}

type Link = [from: NodeId, to: NodeId, kind: Edge['kind'], evidence?: Edge['evidence'][number]];

function* writtenLinks(project: Project): Generator<Link> {
  for (const { node, path, agent } of sourcesOf(project)) {
    const file = project.tree.files.get(path);
    if (!file) continue;
    const mayDelegate = canUse(project, agent, 'Agent');
    for (const { name, line, kind } of findReferences(file, agentNamesIn(project, file))) {
      const isCall = mayDelegate && (kind === 'syntax' || kind === 'prose');
      for (const callee of resolveName(project, name, path)) {
        yield [node, agentNode(project, callee), isCall ? 'calls' : 'mentions', { path, line }];
      }
    }
  }
}

function* declaredLinks(project: Project): Generator<Link> {
  for (const agent of project.agents) {
    const [node, evidence] = [agentNode(project, agent), { path: agent.path }];
    for (const callee of (listedCallees(agent) ?? []).flatMap((name) => resolveName(project, name, agent.path))) {
      yield [node, agentNode(project, callee), 'calls', evidence];
    }
    for (const skill of agent.skills.flatMap((name) => findSkill(project, name, agent) ?? [])) {
      yield [node, skillNode(skill), 'loads', evidence];
    }
    // Every agent without a list could use every server: only its own plugin's or inline ones say anything.
    const servers = serversOf(project, agent).filter(
      ({ plugin, inlineIn }) =>
        agent.tools !== null || inlineIn !== null || (plugin !== null && plugin === agent.plugin),
    );
    for (const server of servers) yield [node, nodeId('server', server.id), 'uses', evidence];
  }
  const serverIds = new Set(project.servers.map((server) => server.id));
  for (const skill of project.skills) {
    const evidence = { path: skill.path };
    for (const callee of skill.forkAgent ? resolveName(project, skill.forkAgent, skill.path) : []) {
      yield [skillNode(skill), agentNode(project, callee), 'calls', evidence];
    }
    for (const [tool] of serverIds.size > 0 ? skill.body.matchAll(/mcp__[\w-]+/g) : []) {
      const server = parseMcpName(tool)?.server ?? '';
      if (serverIds.has(server)) yield [skillNode(skill), nodeId('server', server), 'uses', evidence];
    }
  }
}

function* mainLoopLinks(project: Project): Generator<Link> {
  for (const agent of callableAgents(project).values()) {
    if (canCall(project, mainHolder(project), agent.callName)) {
      yield [MAIN_NODE, agentNode(project, agent), 'offers'];
    }
  }
  for (const skill of project.skills) {
    if (canLoad(project, project.mainAgent, skill)) yield [MAIN_NODE, skillNode(skill), 'loads'];
  }
  for (const server of serversOf(project, project.mainAgent)) yield [MAIN_NODE, nodeId('server', server.id), 'uses'];
}

const STRENGTH: Edge['kind'][] = ['mentions', 'offers', 'loads', 'uses', 'calls'];

/** One edge for each pair of nodes, of the strongest kind that the evidence supports. */
export const edgesOf = memoize((project: Project): Edge[] => {
  const edges = new Map<string, Edge>();
  for (const [from, to, kind, evidence] of [
    ...declaredLinks(project),
    ...writtenLinks(project),
    ...mainLoopLinks(project),
  ]) {
    if (from === to) continue;
    const edge = edges.get(`${from}\n${to}`) ?? { from, to, kind, evidence: [] };
    if (STRENGTH.indexOf(kind) > STRENGTH.indexOf(edge.kind)) edge.kind = kind;
    if (evidence) edge.evidence.push(evidence);
    edges.set(`${from}\n${to}`, edge);
  }
  return [...edges.values()];
});

const NO_AGENTS: Diagnostic = {
  path: '.claude/agents',
  code: 'no-agents',
  severity: 'warning',
  message: 'This folder defines no subagents.',
  nextStep: 'Open the folder that holds `.claude/agents` or a plugin, or try the sample.',
};

/** The reader's findings and the graph's, errors first. */
export const loadReport = memoize((project: Project): Diagnostic[] => {
  const unresolved = sourcesOf(project).flatMap(({ path }) => {
    const text = project.tree.files.get(path)?.text ?? '';
    return unresolvedCalls(project, text).map(({ name, offset }): Diagnostic => ({
      path,
      line: lineAt(text, offset),
      code: 'unresolved-agent',
      severity: 'warning',
      message: `This calls the agent "${name}", which the project does not define.`,
      nextStep: 'Correct the name, or add the agent.',
    }));
  });
  const order = ['error', 'warning', 'note'];
  return [...(project.agents.length === 0 ? [NO_AGENTS] : []), ...project.diagnostics, ...unresolved].sort(
    (first, second) => order.indexOf(first.severity) - order.indexOf(second.severity),
  );
});
