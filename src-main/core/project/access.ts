import { memoize } from '../memoize';
import { addressOf, hasComputedPrompt } from './origin';
import { parseMcpName, parseToolRule, ruleCovers } from './tool-names';
import type { Agent, McpServer, Project, Skill } from './types';

/** Who a context belongs to: a subagent, or the main loop, whose agent is null unless the settings name one. */
export interface Holder {
  agent: Agent | null;
  isMain: boolean;
}

export function mainHolder(project: Project): Holder {
  return { agent: project.mainAgent, isMain: true };
}

export function holderOf(project: Project, agent: Agent): Holder {
  return { agent, isMain: agent === project.mainAgent };
}

export function subagentsOf(project: Project): Agent[] {
  return project.agents.filter((agent) => agent !== project.mainAgent);
}

/** The agents that a run can call. Of several with one name, the first has it. */
export const callableAgents = memoize((project: Project): Map<string, Agent> => {
  const isCollection = project.agents.every((agent) => agent.loose || agent.origin?.kind === 'user');
  const loading = subagentsOf(project).filter(
    (agent) => agent.loads && !hasComputedPrompt(agent) && (isCollection || !agent.loose),
  );
  return new Map(
    loading
      .toReversed()
      .map((agent) => [agent.callName, agent] as const)
      .sort(([first], [second]) => (first < second ? -1 : first > second ? 1 : 0)),
  );
});

function denials(project: Project, agent: Agent | null): string[] {
  return [...(agent?.disallowedTools ?? []), ...project.permissions.deny];
}

export function canUse(project: Project, agent: Agent | null, tool: string): boolean {
  const serverId = parseMcpName(tool)?.server;
  const servers = serverId === undefined ? [] : project.servers.filter((server) => server.id === serverId);
  if (servers.length > 0 && !servers.some((server) => isOpenTo(server, agent))) return false;
  if (denials(project, agent).some((rule) => parseToolRule(rule).args === null && ruleCovers(rule, tool))) return false;
  return agent?.tools?.some((rule) => ruleCovers(rule, tool)) ?? true;
}

function isOpenTo(server: McpServer, agent: Agent | null): boolean {
  return server.inlineIn === null || (agent !== null && server.inlineIn === addressOf(agent));
}

export function serversOf(project: Project, agent: Agent | null): McpServer[] {
  return project.servers.filter((server) => {
    const whole = `mcp__${server.id}`;
    if (!isOpenTo(server, agent)) return false;
    const namesTool = agent?.tools?.some((rule) => rule.startsWith(`${whole}__`) && canUse(project, agent, rule));
    return namesTool || canUse(project, agent, whole);
  });
}

function argsOf(rules: readonly string[], tool: string): (string[] | null)[] {
  return rules.map(parseToolRule).flatMap((rule) => (rule.tool === tool ? [rule.args] : []));
}

/** The names in an `Agent(a, b)` entry, or null where any agent may be called. */
export function listedCallees(agent: Agent | null): string[] | null {
  const lists = argsOf(agent?.tools ?? ['Agent'], 'Agent');
  return lists.includes(null) ? null : (lists as string[][]).flat();
}

export function canCall(project: Project, { agent, isMain }: Holder, callName: string): boolean {
  if (!canUse(project, agent, 'Agent')) return false;
  if (argsOf(denials(project, agent), 'Agent').some((names) => names?.includes(callName))) return false;
  // Claude Code ignores a subagent's list.
  const isBound = isMain || agent?.origin?.kind === 'manifest';
  return !isBound || (listedCallees(agent)?.includes(callName) ?? true);
}

export function canLoad(project: Project, agent: Agent | null, skill: Skill): boolean {
  if (skill.fields['disable-model-invocation'] === true || !canUse(project, agent, 'Skill')) return false;
  return !argsOf(denials(project, agent), 'Skill').some((names) => names?.includes(skill.callName));
}

/** A plugin's own definitions go by their short names inside it. */
export function findSkill(project: Project, name: string, from: Agent | Skill | null = null): Skill | undefined {
  const wanted = [from?.plugin ? `${from.plugin.name}:${name}` : name, name];
  return wanted.map((callName) => project.skills.find((skill) => skill.callName === callName)).find(Boolean);
}
