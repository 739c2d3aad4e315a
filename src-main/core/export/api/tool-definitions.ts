import { mcpToolName, shortToolName } from '../../project/tool-names';
import type { McpServer, Project } from '../../project/types';
import { freeName } from '../../text';
import { LONGEST_TOOL_NAME } from '../plugin/plugin-names';

export type ListedTools = Record<string, { name: string; description: string; inputSchema: object }[]>;

export interface ToolDefinition {
  name: string;
  description: string;
  input_schema: object;
}

export interface ServerTool {
  /** As Claude Code and the project's tool lists name it, however long. */
  fullName: string;
  /** Null for a tool that the user's own program answers. */
  route: { server: string; tool: string } | null;
  definition: ToolDefinition;
}

/** Tool choice gets worse past this many definitions. */
const MOST_LOADED = 30;
const TOOL_SEARCH = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };

export function serverTools(servers: readonly McpServer[], listed: ListedTools): ServerTool[] {
  const taken = new Set<string>();
  return [...new Set(servers.map(({ id }) => id))].flatMap((server) =>
    (listed[server] ?? []).map(({ name: tool, description, inputSchema }) => {
      const fullName = mcpToolName(server, tool);
      const fits = fullName.length <= LONGEST_TOOL_NAME && !taken.has(fullName);
      // The end of a name says most about the tool.
      const name = fits ? fullName : freeName(fullName.slice(4 - LONGEST_TOOL_NAME), (other) => taken.has(other));
      taken.add(name);
      const definition = { name, description, input_schema: { ...inputSchema, type: 'object' } };
      return { fullName, route: { server, tool }, definition };
    }),
  );
}

export function programTools({ tools }: Project): ServerTool[] {
  return tools.map(({ name, description, inputSchema }) => ({
    fullName: name,
    route: null,
    definition: { name, description, input_schema: { ...inputSchema, type: 'object' } },
  }));
}

function listing(items: readonly { callName: string; description: string }[]): string {
  return items.map(({ callName, description }) => `- ${callName}: ${description}`).join('\n');
}

export function skillTool(skills: readonly { callName: string; description: string }[]): ToolDefinition {
  const properties = {
    skill: { type: 'string', enum: skills.map(({ callName }) => callName) },
    file: { type: 'string', description: 'A file that the skill refers to. Leave it out to load the skill itself.' },
  };
  return {
    name: 'Skill',
    description: `Loads a skill's instructions. Load the matching skill before you start on a request.\n\n${listing(skills)}`,
    input_schema: { type: 'object', properties, required: ['skill'] },
  };
}

export function agentTool(agents: readonly { callName: string; description: string }[]): ToolDefinition {
  const properties = {
    subagent_type: { type: 'string', enum: agents.map(({ callName }) => callName) },
    prompt: { type: 'string', description: 'The task, with all that the subagent has to know.' },
  };
  return {
    name: 'Agent',
    description: `Hands a task to a subagent, which cannot see this conversation.\n\n${listing(agents)}`,
    input_schema: { type: 'object', properties, required: ['subagent_type', 'prompt'] },
  };
}

/** Sends every definition. Past the limit, the tools that `prompts` do not name wait behind tool search first. */
export function withDeferral(own: readonly ToolDefinition[], tools: readonly ServerTool[], prompts: string): object[] {
  if (own.length + tools.length <= MOST_LOADED) return [...own, ...tools.map(({ definition }) => definition)];
  const isNamed = ({ fullName }: ServerTool): number => Number(prompts.includes(shortToolName(fullName)));
  const ranked = tools.toSorted((first, second) => isNamed(second) - isNamed(first));
  const room = MOST_LOADED - own.length - 1;
  return [
    TOOL_SEARCH,
    ...own,
    ...ranked.map(({ definition }, rank) => (rank < room ? definition : { ...definition, defer_loading: true })),
  ];
}
