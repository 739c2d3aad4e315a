import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import type { ServerEntry, Servers } from './servers.ts';

interface Agent {
  model: string;
  maxTurns: number;
  /** The files that hold its system prompt and its tool definitions. */
  system: string;
  tools: string;
  skills: string[];
  subagents: string[];
}

export interface Config {
  main: Agent;
  subagents: Record<string, Agent>;
  skills: Record<string, { folder: string; files: string[] }>;
  servers: Record<string, ServerEntry>;
  routes: Record<string, { server: string; tool: string }>;
}

interface Context {
  config: Config;
  servers: Servers;
  agent: Agent;
  depth: number;
}

const MAX_TOKENS = 16_000;
const MAX_DEPTH = 3;
const anthropic = new Anthropic();

function read(...path: string[]): string {
  return readFileSync(join(import.meta.dirname, ...path), 'utf8');
}

function loadSkill({ config, agent }: Context, name: string, file = 'SKILL.md'): string {
  const skill = agent.skills.includes(name) ? config.skills[name] : undefined;
  if (!skill) throw new Error(`There is no skill named ${name}.`);
  if (!skill.files.includes(file)) throw new Error(`This skill has only these files: ${skill.files.join(', ')}.`);
  return read(skill.folder, file);
}

function delegate(context: Context, name: string, prompt: string): Promise<string> {
  const agent = context.agent.subagents.includes(name) ? context.config.subagents[name] : undefined;
  if (!agent) throw new Error(`There is no subagent named ${name}.`);
  if (context.depth >= MAX_DEPTH) throw new Error('Subagents may not nest deeper. Do this yourself.');
  return runAgent({ ...context, agent, depth: context.depth + 1 }, prompt);
}

function callTool(context: Context, name: string, input: Record<string, string | undefined>): Promise<string> | string {
  if (name === 'Skill') return loadSkill(context, input.skill ?? '', input.file);
  if (name === 'Agent') return delegate(context, input.subagent_type ?? '', input.prompt ?? '');
  const route = context.config.routes[name];
  if (!route) throw new Error(`No server offers ${name}.`);
  return context.servers.call(route.server, route.tool, input);
}

/** A failure becomes a result that the model can read and act on. */
async function answer(
  context: Context,
  tools: Anthropic.Tool[],
  { id, name, input }: Anthropic.ToolUseBlock,
): Promise<Anthropic.ToolResultBlockParam> {
  try {
    if (!tools.some((tool) => tool.name === name)) throw new Error(`There is no tool named ${name}.`);
    const content = await callTool(context, name, input as Record<string, string>);
    return { type: 'tool_result', tool_use_id: id, content };
  } catch (error) {
    return { type: 'tool_result', tool_use_id: id, content: String(error), is_error: true };
  }
}

/** Runs the main loop or a subagent until it answers. History only grows, as thinking blocks and the cache require. */
export async function runAgent(context: Context, request: string): Promise<string> {
  const { model, maxTurns } = context.agent;
  const system = read(context.agent.system);
  const tools = JSON.parse(read(context.agent.tools)) as Anthropic.Tool[];
  const messages: Anthropic.MessageParam[] = [{ role: 'user', content: request }];
  for (let turn = 0; turn < maxTurns; turn++) {
    const { content, stop_reason: stop } = await anthropic.messages.create({
      model,
      max_tokens: MAX_TOKENS,
      cache_control: { type: 'ephemeral' },
      system,
      tools,
      messages,
    });
    messages.push({ role: 'assistant', content });
    if (stop === 'pause_turn') continue;
    if (stop === 'end_turn') return content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
    if (stop !== 'tool_use') throw new Error(`The model stopped early: ${stop}.`);
    // Tool search is answered by the API itself, in blocks of another type.
    const calls = content.filter((block) => block.type === 'tool_use');
    messages.push({ role: 'user', content: await Promise.all(calls.map((call) => answer(context, tools, call))) });
  }
  throw new Error(`There was no answer after ${maxTurns} turns.`);
}
