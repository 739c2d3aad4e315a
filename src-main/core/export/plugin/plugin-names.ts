import { editListField, setField } from '../../changes/editing/frontmatter-edits';
import { agentNamesIn, findReferences, resolveName } from '../../graph/references';
import { callableAgents, findSkill } from '../../project/access';
import { parseFrontmatter, textField } from '../../project/frontmatter';
import { parseMcpName, safeToolNamePart } from '../../project/tool-names';
import type { Agent, McpServer, Project, Skill } from '../../project/types';
import { freeName, slugOf } from '../../text';
import { skillsByFolder } from '../skills-export';

export const LONGEST_TOOL_NAME = 64;
const SHORTEST_PART = 4;

/** What everything is called inside the plugin. */
export interface PluginNames {
  plugin: string;
  agents: Map<Agent, string>;
  skills: Map<Skill, string>;
  servers: Map<McpServer, string>;
  /** Full tool names that are too long even with the shortest plugin and server names. */
  tooLong: string[];
}

export function pluginServerId(plugin: string, server: string): string {
  return `plugin_${plugin}_${server}`;
}

/** The tools of a server that it listed or that a definition names. */
function knownTools(project: Project, server: McpServer, listed: readonly { name: string }[]): string[] {
  const texts = [...project.agents, ...project.skills].map(({ path }) => project.tree.files.get(path)?.text ?? '');
  const written = texts.flatMap((text) => text.match(new RegExp(`mcp__${server.id}__[\\w-]+`, 'g')) ?? []);
  return [
    ...listed.map(({ name }) => safeToolNamePart(name)),
    ...written.map((name) => parseMcpName(name)?.tool ?? ''),
  ];
}

/** Shortens the plugin's name, and then a server's, until every known tool name fits. */
export function namesFor(project: Project, wanted: string, listed: Record<string, { name: string }[]>): PluginNames {
  const loading = project.servers.filter(({ loads }) => loads);
  const toolsOf = new Map(loading.map((server) => [server, knownTools(project, server, listed[server.id] ?? [])]));
  /** What the plugin's and the server's names may take together. */
  const roomOf = (server: McpServer): number =>
    LONGEST_TOOL_NAME -
    'mcp__plugin____'.length -
    Math.max(0, ...(toolsOf.get(server) ?? []).map(({ length }) => length));
  const limits = loading.map((server) => Math.max(roomOf(server) - server.name.length, Math.floor(roomOf(server) / 2)));
  const plugin = slugOf(wanted, Math.max(SHORTEST_PART, Math.min(40, ...limits))) || 'app';

  const servers = new Map<McpServer, string>();
  for (const server of loading) {
    const room = Math.max(SHORTEST_PART, roomOf(server) - plugin.length);
    const isTaken = (name: string): boolean => [...servers.values()].includes(name);
    const cut = (length: number): string =>
      safeToolNamePart(server.name)
        .slice(0, length)
        .replace(/[_-]+$/, '') || 'mcp';
    servers.set(server, isTaken(cut(room)) ? freeName(cut(room - 2), isTaken) : cut(room));
  }
  const agents = new Map<Agent, string>();
  for (const agent of [...(project.mainAgent ? [project.mainAgent] : []), ...callableAgents(project).values()]) {
    agents.set(
      agent,
      freeName(agent.name, (name) => [...agents.values()].includes(name)),
    );
  }
  const tooLong = [...servers]
    .flatMap(
      ([server, name]) => toolsOf.get(server)?.map((tool) => `mcp__${pluginServerId(plugin, name)}__${tool}`) ?? [],
    )
    .filter(({ length }) => length > LONGEST_TOOL_NAME);
  const skills = new Map([...skillsByFolder(project.skills)].map(([folder, skill]) => [skill, folder]));
  return { plugin, agents, skills, servers, tooLong: [...new Set(tooLong)] };
}

/** Rewrites the names in a file that is at `path` in the project. */
export class Renamer {
  private readonly project: Project;
  private readonly names: PluginNames;
  private readonly path: string;

  constructor(project: Project, names: PluginNames, path: string) {
    this.project = project;
    this.names = names;
    this.path = path;
  }

  agent(written: string): string {
    const [name] = resolveName(this.project, written, this.path).flatMap((agent) => this.names.agents.get(agent) ?? []);
    return name === undefined ? written : `${this.names.plugin}:${name}`;
  }

  skill(written: string): string {
    const from = [...this.project.agents, ...this.project.skills].find(({ path }) => path === this.path);
    const skill = findSkill(this.project, written, from);
    return skill ? `${this.names.plugin}:${this.names.skills.get(skill)}` : written;
  }

  /** MCP tool names, and the lists in `Agent(a, b)` and `Skill(a)`. */
  tools(text: string): string {
    // An agent's own inline server hides a shared one of the same name.
    const servers = [...this.names.servers].sort(
      ([first], [second]) => Number(second.inlineIn === this.path) - Number(first.inlineIn === this.path),
    );
    const ids = servers.map(([{ id }]) => RegExp.escape(id)).join('|');
    return text
      .replace(new RegExp(`mcp__(${ids})(?=__|(?![\\w-]))`, 'g'), (whole, id: string) => {
        const name = servers.find(([server]) => server.id === id)?.[1];
        return name ? `mcp__${pluginServerId(this.names.plugin, name)}` : whole;
      })
      .replace(/(?<=\b(Agent|Task|Skill)\()[^()\n]+(?=\))/g, (list, tool: string) =>
        list.replace(/[^,\s][^,]*/g, (name) => (tool === 'Skill' ? this.skill(name) : this.agent(name))),
      );
  }

  markdown(original: string): string {
    const file = { text: original };
    let text = findReferences(file, agentNamesIn(this.project, file))
      .filter(({ kind, isCode }) => kind === 'syntax' || (kind !== 'mention' && !isCode))
      .reduceRight((rest, { name, start, end }) => rest.slice(0, start) + this.agent(name) + rest.slice(end), original)
      .replace(/(?<=`)[\w:-]+(?=` skill\b)/g, (name) => this.skill(name));
    text = editListField(this.tools(text), 'skills', (skills) => skills.map((name) => this.skill(name)));
    const fork = textField(parseFrontmatter(text)?.fields.agent);
    return fork && this.agent(fork) !== fork ? setField(text, 'agent', this.agent(fork)) : text;
  }
}
