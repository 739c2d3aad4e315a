import type Anthropic from '@anthropic-ai/sdk';
import { sum } from '../collections';
import { callableAgents, canCall, canLoad, canUse, findSkill, type Holder } from '../project/access';
import { textField } from '../project/frontmatter';
import type { Agent, Project, Skill } from '../project/types';
import { estimateTokens } from '../text';
import type { ContextSize } from '../trace/events';
import { agentTool, FILE_TOOLS, FIXTURE_ONLY_TOOLS, skillTool } from './built-in-tools';
import type { McpTool } from './host';

/** All that is fixed about a context before its first message. */
export interface ContextSpec {
  agent: Agent | null;
  system: Anthropic.TextBlockParam[];
  tools: Anthropic.Tool[];
  callees: Map<string, Agent>;
  skills: Skill[];
  preloaded: Skill[];
  maxTurns: number;
  effort: string | undefined;
  size: ContextSize;
}

const DEFAULT_PROMPT = 'You are an agent working in a project. Use the tools to do what the user asks, then answer.';

export const GENERAL_PURPOSE: Agent = {
  id: 'general-purpose',
  name: 'general-purpose',
  callName: 'general-purpose',
  description: 'Does any self-contained task, with every tool.',
  body: 'Do the task that you are given, then report the result.',
  path: '',
  fields: {},
  plugin: null,
  tools: null,
  disallowedTools: [],
  model: null,
  skills: [],
  loads: true,
  loose: false,
  handoff: false,
};

export function describeContext(
  project: Project,
  holder: Holder,
  mcpTools: readonly McpTool[],
  mayNest: boolean,
): ContextSpec {
  const { agent } = holder;
  const memory =
    agent?.fields.omitClaudeMd === true
      ? []
      : project.memory.map(({ path, text }) => `Contents of ${path}:\n\n${text}`);
  const texts = [agent?.body.trim() || DEFAULT_PROMPT, ...memory];
  const candidates = new Map([[GENERAL_PURPOSE.callName, GENERAL_PURPOSE], ...callableAgents(project)]);
  const callees = new Map([...candidates].filter(([name]) => mayNest && canCall(project, holder, name)));
  const skills = project.skills.filter((skill) => canLoad(project, agent, skill));
  const skillTools = skills.length > 0 ? [skillTool(skills)] : [];
  const otherTools: Anthropic.Tool[] = [
    ...(callees.size > 0 ? [agentTool([...callees.values()])] : []),
    ...[...FILE_TOOLS, ...FIXTURE_ONLY_TOOLS].filter(({ name }) => canUse(project, agent, name)),
    ...mcpTools
      .filter(({ name }) => canUse(project, agent, name))
      .map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: { ...inputSchema, type: 'object' as const },
      })),
  ];
  const tokensOf = (tools: Anthropic.Tool[]): number => sum(tools.map((tool) => estimateTokens(JSON.stringify(tool))));
  return {
    agent,
    system: texts.map((text) => ({ type: 'text', text })),
    tools: [...otherTools, ...skillTools],
    callees,
    skills,
    preloaded: holder.isMain ? [] : (agent?.skills ?? []).flatMap((name) => findSkill(project, name, agent) ?? []),
    maxTurns: Number(agent?.fields.maxTurns) || Infinity,
    effort: textField(agent?.fields.effort) ?? undefined,
    size: {
      system: sum(texts.map(estimateTokens)),
      tools: tokensOf(otherTools),
      skills: tokensOf(skillTools),
      messages: 0,
    },
  };
}

export type ContextLookup = (holder: Holder, mayNest: boolean) => ContextSpec;

/** Describes each context once, however many runs use it. */
export function contextLookup(project: Project, mcpTools: readonly McpTool[]): ContextLookup {
  const known = new Map<string, ContextSpec>();
  return (holder, mayNest) => {
    const key = `${holder.isMain} ${mayNest} ${holder.agent?.id}`;
    const spec = known.get(key) ?? describeContext(project, holder, mcpTools, mayNest);
    known.set(key, spec);
    return spec;
  };
}
