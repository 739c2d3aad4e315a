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

function exchangesIn(messages: Anthropic.MessageParam[]): Exchange[] {
  const blocks = messages.flatMap(blocksOf);
  const results = blocks.filter((block) => block.type === 'tool_result');
  return blocks
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => {
      const result = results.find((candidate) => candidate.tool_use_id === id);
      const failed = result?.is_error ?? false;
      return { tool: bareName(name), input: input as Call['input'], result: textOf(result?.content), failed };
    });
}

function listedBy(tools: Anthropic.Tool[], toolName: string): Listed[] {
  const listing = tools.find((tool) => tool.name === toolName)?.description ?? '';
  return [...listing.matchAll(/^- (.+?): (.*)$/gm)].map(([, name = '', description = '']) => ({ name, description }));
}

export function readConversation({ system, messages, tools = [] }: Anthropic.MessageCreateParams): Conversation {
  const offered = tools.filter((tool) => 'input_schema' in tool);
  const newestTurn = messages.findLastIndex(isTurn);
  const skillLoads = exchangesIn(messages).filter((exchange) => exchange.tool === 'Skill');
  return {
    system: textOf(system),
    turns: messages
      .filter(isTurn)
      .map((message) => textOf(message.content))
      .reverse(),
    lastReply: textOf(messages[newestTurn - 1]?.content),
    exchanges: exchangesIn(messages.slice(newestTurn + 1)),
    tools: new Map(offered.map(({ name }) => [bareName(name), name])),
    agents: listedBy(offered, 'Agent'),
    skills: listedBy(offered, 'Skill'),
    loadedSkills: new Map(skillLoads.map(({ input, result }) => [input.skill, result])),
  };
}
