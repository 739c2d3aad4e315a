import type Anthropic from '@anthropic-ai/sdk';

export interface Call {
  /** Without its `mcp__server__` prefix. */
  tool: string;
  input: Record<string, unknown>;
}

export interface Exchange extends Call {
  result: string;
  failed: boolean;
}

export interface Listed {
  name: string;
  description: string;
}

/** All that the scripted model knows, read from one request. */
export interface Conversation {
  system: string;
  /** What the user has said, newest first. */
  turns: string[];
  /** What the model said just before the newest turn. */
  lastReply: string;
  /** The calls made since the newest turn. */
  exchanges: Exchange[];
  /** Full tool names by bare name. */
  tools: Map<string, string>;
  agents: Listed[];
  skills: Listed[];
  /** Skill bodies by name. */
  loadedSkills: Map<unknown, string>;
}

type Content = string | readonly { type: string }[] | undefined;

const REMINDER = /<system-reminder>[\s\S]*?<\/system-reminder>/g;

function textOf(content: Content): string {
  if (typeof content === 'string') return content;
  return (content ?? []).flatMap((block) => ('text' in block ? [String(block.text)] : [])).join('\n');
}

function blocksOf({ content }: Anthropic.MessageParam): Anthropic.ContentBlockParam[] {
  return typeof content === 'string' ? [] : content;
}

function bareName(name: string): string {
  return name.replace(/^mcp__.*__/, '');
}

function isTurn(message: Anthropic.MessageParam): boolean {
  return message.role === 'user' && !blocksOf(message).some((block) => block.type === 'tool_result');
}

/** Claude Code sets a subagent's report, indented, between notes of its own. */
function reportIn(result: string): string {
  const lines = result.split('\n');
  const start = lines.findIndex((line) => line.startsWith('[Subagent hand-back]'));
  if (start < 0) return result;
  return lines
    .slice(start + 1)
    .flatMap((line) => (line.startsWith('  ') ? [line.slice(2)] : []))
    .join('\n');
}

function exchangesIn(messages: Anthropic.MessageParam[]): Exchange[] {
  const blocks = messages.flatMap(blocksOf);
  const results = blocks.filter((block) => block.type === 'tool_result');
  return blocks
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => {
      const result = results.find((candidate) => candidate.tool_use_id === id);
      const failed = result?.is_error ?? false;
      return { tool: bareName(name), input: input as Call['input'], result: reportIn(textOf(result?.content)), failed };
    });
}

/** The built-in loop lists subagents and skills in a tool's description, and Claude Code in a message of its own. */
function listedBy(tools: Anthropic.Tool[], toolName: string, messages: Anthropic.MessageParam[]): Listed[] {
  const tool = tools.find(({ name }) => name === toolName);
  const told = messages.map(({ content }) => textOf(content)).join('\n\n');
  const listing = tool
    ? (new RegExp(
        `for (?:use with )?the ${toolName} tool:\\n+([^]*?)(?=\\n\\n(?:When you launch|The following|Today)|$)`,
      ).exec(told)?.[1] ??
      tool.description ??
      '')
    : '';
  return [...listing.matchAll(/^- (.+?): (.*)$/gm)].map(([, name = '', description = '']) => ({ name, description }));
}

/** Claude Code sends a skill's text after the tool's result, and not in it. */
function skillText(messages: Anthropic.MessageParam[], skill: unknown): string | undefined {
  const texts = messages.flatMap(blocksOf).map((block) => textOf([block]));
  return texts.find((text) => text.startsWith('Base directory') && text.split('\n')[0]?.endsWith(String(skill)));
}

export function readConversation({ system, messages, tools = [] }: Anthropic.MessageCreateParams): Conversation {
  const offered = tools.filter((tool) => 'input_schema' in tool);
  const newestTurn = messages.findLastIndex(isTurn);
  const skillLoads = exchangesIn(messages).filter((exchange) => exchange.tool === 'Skill');
  return {
    system: textOf(system),
    turns: messages
      .filter(isTurn)
      .map((message) => textOf(message.content).replace(REMINDER, '').trim())
      .reverse(),
    lastReply: textOf(messages.slice(0, newestTurn).findLast(({ role }) => role === 'assistant')?.content),
    exchanges: exchangesIn(messages.slice(newestTurn + 1)),
    tools: new Map(offered.map(({ name }) => [bareName(name), name])),
    agents: listedBy(offered, 'Agent', messages),
    skills: listedBy(offered, 'Skill', messages),
    loadedSkills: new Map(
      skillLoads.map(({ input, result }) => [input.skill, skillText(messages, input.skill) ?? result]),
    ),
  };
}
