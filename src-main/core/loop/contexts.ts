import type Anthropic from '@anthropic-ai/sdk';
import { sum } from '../collections';
import { callableAgents, canCall, canLoad, canUse, findSkill, type Holder } from '../project/access';
import { textField } from '../project/frontmatter';
import type { Agent, Project, Skill } from '../project/types';
import { estimateTokens } from '../text';
import type { ContextSize } from '../trace/events';
import {
  agentTool,
  FILE_TOOLS,
  FIXTURE_ONLY_TOOLS,
  HAND_BACK_TOOL,
  LOOKUP_TOOL,
  NOTES_TOOL,
  PLAN_TOOL,
  QUESTION_TOOL,
  skillTool,
} from './built-in-tools';
import { DEFAULT_SETTINGS, type LoopSettings } from './settings';
import { type Deferral, deferTools } from './tool-search';
import type { McpTool } from './host';

/** All that is fixed about a context before its first message. */
export interface ContextSpec {
  agent: Agent | null;
  system: Anthropic.TextBlockParam[];
  /** As they are sent. */
  tools: Anthropic.Tool[];
  /** Every tool that may be called, deferred ones included. */
  callable: Map<string, Anthropic.Tool>;
  deferral: Deferral | null;
  talksToUser: boolean;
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

const PLANNING =
  'Write your plan with TodoWrite in your first turn, along with your first tool calls, and revise it as results arrive.';

/** A subagent `hasConversation` after a full handoff. */
export type Role = Holder & { hasConversation?: boolean };

function systemTexts(project: Project, { agent, isMain }: Role, { prompt, plan }: LoopSettings): string[] {
  const memory =
    agent?.fields.omitClaudeMd === true
      ? []
      : project.memory.map(({ path, text }) => `Contents of ${path}:\n\n${text}`);
  const additions = isMain ? [plan === 'always' ? PLANNING : undefined, prompt.main] : [prompt.subagents];
  return [agent?.body.trim() || DEFAULT_PROMPT, ...memory, ...additions.filter((text) => text !== undefined)];
}

/** The tools that the loop answers itself. */
function ownTools(
  project: Project,
  { agent, isMain, hasConversation }: Role,
  settings: LoopSettings,
): Anthropic.Tool[] {
  const isOffered = (offer: LoopSettings['plan'], ...names: string[]): boolean =>
    offer !== 'never' && ((offer === 'always' && isMain) || names.some((name) => canUse(project, agent, name)));
  // A tool list written for Claude Code cannot name these, so only a denial takes them away.
  const isKept = ({ name }: Anthropic.Tool): boolean => canUse(project, agent && { ...agent, tools: null }, name);
  return [
    isOffered(settings.plan, PLAN_TOOL.name, 'TaskCreate') && PLAN_TOOL,
    (isMain || hasConversation) && isOffered(settings.askUser, QUESTION_TOOL.name) && QUESTION_TOOL,
    settings.notes && isKept(NOTES_TOOL) && NOTES_TOOL,
    settings.knowledge !== undefined && isKept(LOOKUP_TOOL) && LOOKUP_TOOL,
    hasConversation && HAND_BACK_TOOL,
  ].filter((tool) => typeof tool === 'object');
}

function tokensOf(tools: Anthropic.Tool[]): number {
  return sum(tools.map((tool) => (tool.defer_loading ? 0 : estimateTokens(JSON.stringify(tool)))));
}

export function describeContext(
  project: Project,
  role: Role,
  mcpTools: readonly McpTool[],
  mayNest: boolean,
  settings = DEFAULT_SETTINGS,
): ContextSpec {
  const { agent, isMain, hasConversation = false } = role;
  const talksToUser = isMain || hasConversation;
  const texts = systemTexts(project, role, settings);
  const candidates = new Map([[GENERAL_PURPOSE.callName, GENERAL_PURPOSE], ...callableAgents(project)]);
  const callees = new Map([...candidates].filter(([name]) => mayNest && canCall(project, role, name)));
  const skills = project.skills.filter((skill) => canLoad(project, agent, skill));
  const skillTools = skills.length > 0 ? [skillTool(skills)] : [];
  const projectTools = [...mcpTools, ...project.tools]
    .filter(({ name }) => canUse(project, agent, name))
    .map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: { ...inputSchema, type: 'object' as const },
    }));
  const all = [
    ...(callees.size > 0 ? [agentTool([...callees.values()], talksToUser)] : []),
    ...[...FILE_TOOLS, ...FIXTURE_ONLY_TOOLS].filter(({ name }) => canUse(project, agent, name)),
    ...ownTools(project, role, settings),
    ...projectTools,
    ...skillTools,
  ];
  // The API refuses a repeated name. A program's own `Read` takes the place of ours.
  const distinct = [...new Map(all.map((tool) => [tool.name, tool])).values()];
  const pinned = new Set(mcpTools.filter(({ alwaysLoad }) => alwaysLoad).map(({ name }) => name));
  const deferrable = projectTools.filter(({ name }) => !pinned.has(name));
  const { tools, deferral } = deferTools(distinct, deferrable, settings.toolSearch);
  return {
    agent,
    system: texts.map((text) => ({ type: 'text', text })),
    tools,
    callable: new Map([...tools, ...distinct].map((tool) => [tool.name, tool])),
    deferral,
    talksToUser,
    callees,
    skills,
    preloaded: isMain ? [] : (agent?.skills ?? []).flatMap((name) => findSkill(project, name, agent) ?? []),
    maxTurns: Number(agent?.fields.maxTurns) || Infinity,
    effort: textField(agent?.fields.effort) ?? undefined,
    size: {
      system: sum(texts.map(estimateTokens)),
      tools: tokensOf(tools) - tokensOf(skillTools),
      skills: tokensOf(skillTools),
      messages: 0,
    },
  };
}

export type ContextLookup = (role: Role, mayNest: boolean) => ContextSpec;

/** Describes each context once, however many runs use it. */
export function contextLookup(project: Project, mcpTools: readonly McpTool[], settings: LoopSettings): ContextLookup {
  const known = new Map<string, ContextSpec>();
  return (role, mayNest) => {
    const key = `${role.isMain} ${role.hasConversation} ${mayNest} ${role.agent?.id}`;
    const spec = known.get(key) ?? describeContext(project, role, mcpTools, mayNest, settings);
    known.set(key, spec);
    return spec;
  };
}
