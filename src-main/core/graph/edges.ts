import { unique } from '../collections';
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
import { MANIFEST_PATH } from '../project/manifest';
import { fileAt, hasComputedPrompt, MAIN_NAME, type Prompt, promptOf } from '../project/origin';
import { parseMcpName } from '../project/tool-names';
import type { Agent, Diagnostic, Project, Skill } from '../project/types';
import { lineAt } from '../text';
import { agentNameIndex, findReferences, isCall, type Reference, resolveName, unresolvedCalls } from './references';
import { type Edge, MAIN_NODE, nodeId, type NodeId } from './types';

export function agentNode(project: Project, agent: Agent): NodeId {
  return agent === project.mainAgent ? MAIN_NODE : nodeId('agent', agent.id);
}

export function skillNode(skill: Skill): NodeId {
  return nodeId(skill.kind, skill.callName);
}

/** Text that instructs a context, and the agent whose tools that context has. */
export interface Source extends Prompt {
  node: NodeId;
  agent: Agent | null;
}

/** `AGENTS.md` and a subfolder's `CLAUDE.md` do not start every conversation, but route work all the same. */
const ROUTING_FILE = /(^|\/)(AGENTS|CLAUDE)\.md$|^\.claude\/rules\/.*\.md$/;

export const sourcesOf = memoize((project: Project): Source[] => {
  const { mainAgent, tree } = project;
  const whole = (node: NodeId, path: string): Source => ({
    node,
    path,
    agent: mainAgent,
    file: fileAt(tree, path) ?? { text: '' },
    skipped: 0,
  });
  const routing = mainAgent?.origin
    ? []
    : [...tree.files.keys()].filter((path) => ROUTING_FILE.test(path) && !tree.links.has(path));
  return [
    ...unique([...project.memory.map(({ path }) => path), ...routing]).map((path) => whole(MAIN_NODE, path)),
    ...project.agents.map((agent) => ({ node: agentNode(project, agent), agent, ...promptOf(project, agent) })),
    ...project.skills.map((skill) => whole(skillNode(skill), skill.path)),
  ];
});

/** Each source's references to agents, with the lines of its file. */
export const referencesOf = memoize((project: Project): { source: Source; references: Reference[] }[] =>
  sourcesOf(project).map((source) => {
    const found = findReferences(source.file, agentNameIndex(project));
    return {
      source,
      references:
        source.skipped === 0
          ? found
          : found.map((reference) => ({ ...reference, line: reference.line + source.skipped })),
    };
  }),
);

type Link = [from: NodeId, to: NodeId, kind: Edge['kind'], evidence?: Edge['evidence'][number]];

function* writtenLinks(project: Project): Generator<Link> {
  for (const { source, references } of referencesOf(project)) {
    const { node, path, agent } = source;
    const mayDelegate = references.length > 0 && canUse(project, agent, 'Agent');
    for (const reference of references) {
      const kind = mayDelegate && isCall(reference) ? 'calls' : 'mentions';
      for (const callee of resolveName(project, reference.name, path)) {
        yield [node, agentNode(project, callee), kind, { path, line: reference.line }];
      }
    }
  }
}

function* programLinks(project: Project): Generator<Link> {
  for (const agent of project.agents) {
    const { origin } = agent;
    if (hasComputedPrompt(agent)) yield [MAIN_NODE, agentNode(project, agent), 'offers'];
    for (const { from, path, lines } of origin?.kind === 'manifest' ? origin.callers : []) {
      const callers =
        from === MAIN_NAME
          ? [MAIN_NODE]
          : resolveName(project, from, agent.path).map((caller) => agentNode(project, caller));
      const evidence = path
        ? { path, line: lines?.[0] }
        : { path: MANIFEST_PATH, line: origin?.kind === 'manifest' ? origin.line : undefined };
      for (const caller of callers) yield [caller, agentNode(project, agent), 'calls', evidence];
    }
  }
}

function* declaredLinks(project: Project): Generator<Link> {
  for (const agent of project.agents) {
    const [node, evidence] = [agentNode(project, agent), { path: agent.path }];
    const listed = agent.origin?.kind === 'manifest' ? [] : (listedCallees(agent) ?? []);
    for (const callee of listed.flatMap((name) => resolveName(project, name, agent.path))) {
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
    ...programLinks(project),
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
  nextStep:
    'Open the folder that holds `.claude/agents`, a plugin or Agent SDK code. Describe any other program in `loopfold.yaml`.',
};

/** The reader's findings and the graph's, errors first. */
export const loadReport = memoize((project: Project): Diagnostic[] => {
  const unresolved = sourcesOf(project).flatMap(({ path, file, skipped }) => {
    const text = file.text ?? '';
    return unresolvedCalls(project, text).map(({ name, offset }): Diagnostic => ({
      path,
      line: skipped + lineAt(text, offset),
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
