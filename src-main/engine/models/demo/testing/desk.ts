// A bare loop over the sample, with merges and folds in miniature, to test the scripted model apart from the engine.
import { readFileSync } from 'node:fs';
import type Anthropic from '@anthropic-ai/sdk';
import { parse } from 'yaml';
import { type Task, taskSchema } from '../../../../core/evals/task';
import { findRequestFault } from '../../../testing/request-rules';
import { scriptedReply } from '../scripted-model';
import type { SampleServers } from './sample-servers';

export interface Member {
  name: string;
  description: string;
  prompt: string;
  tools: string[];
}

export interface Desk {
  main: Member;
  agents: Member[];
  skills: Member[];
}

const read = (path: string) => readFileSync(`resources/samples/support-desk/${path}`, 'utf8');

function readMember(name: string): Member {
  const [, head, prompt] = read(`.claude/agents/${name}.md`).split(/^---$/m);
  const { description, tools } = parse(head!);
  return { name, description, prompt: prompt!, tools: tools.match(/mcp__\w+/g) ?? [] };
}

const shopRules = read('CLAUDE.md');
export const tasks: Task[] = taskSchema.array().parse(parse(read('.loopfold/tasks.yaml')).tasks);
export const baseline: Desk = {
  main: readMember('front-desk'),
  agents: ['orders', 'shipping', 'returns', 'claims', 'account', 'diagnostics'].map(readMember),
  skills: [],
};

export function fold(desk: Desk, name: string): Desk {
  const agent = desk.agents.find((member) => member.name === name)!;
  return {
    main: { ...desk.main, tools: [...desk.main.tools, ...agent.tools] },
    agents: desk.agents.filter((member) => member !== agent),
    skills: [...desk.skills, agent],
  };
}

export function merge(desk: Desk, ...names: string[]): Desk {
  const members = desk.agents.filter((member) => names.includes(member.name));
  const merged = {
    name: members.map((member) => member.name).join('-'),
    description: members.map((member) => member.description).join(' '),
    prompt: members.map((member) => member.prompt).join('\n'),
    tools: members.flatMap((member) => member.tools),
  };
  return { ...desk, agents: [...desk.agents.filter((member) => !members.includes(member)), merged] };
}

function toolsOf(desk: Desk, member: Member): Anthropic.Tool[] {
  const input_schema = { type: 'object' } as const;
  const listing = (name: string, listed: Member[]) =>
    member === desk.main && listed.length > 0
      ? [{ name, input_schema, description: listed.map((entry) => `- ${entry.name}: ${entry.description}`).join('\n') }]
      : [];
  const held = [...new Set(member.tools)].map((name) => ({ name, input_schema }));
  return [...listing('Agent', desk.agents), ...listing('Skill', desk.skills), ...held];
}

export type Outcome = Awaited<ReturnType<typeof converse>>;

/** Writes go to the servers too, which keep no state. `nextSeed` is asked once for each model call. */
export async function converse(servers: SampleServers, desk: Desk, turns: string[], nextSeed: () => number) {
  const calls: { name: string; input: Record<string, unknown>; text: string; failed: boolean }[] = [];
  let modelCalls = 0;

  async function execute(name: string, input: Record<string, string>) {
    const named = (members: Member[], wanted?: string) => members.find((member) => member.name === wanted)!;
    if (name === 'Skill') return { text: named(desk.skills, input.skill).prompt, failed: false };
    if (name !== 'Agent') return servers.call(name, input);
    const prompt = { role: 'user' as const, content: input.prompt! };
    return { text: await loop(named(desk.agents, input.subagent_type), [prompt]), failed: false };
  }

  async function loop(member: Member, messages: Anthropic.MessageParam[]): Promise<string> {
    const system = [member.prompt, shopRules].map((text) => ({ type: 'text' as const, text }));
    const request = { model: 'demo', max_tokens: 1000, system, tools: toolsOf(desk, member), messages };
    const fault = ++modelCalls > 30 ? 'The model is going round in circles' : findRequestFault(request);
    if (fault) throw new Error(fault);
    const { content } = scriptedReply(request, nextSeed());
    messages.push({ role: 'assistant', content });
    if (content[0]?.type === 'text') return content[0].text;
    const results: Anthropic.ToolResultBlockParam[] = [];
    for (const use of content.filter((block) => block.type === 'tool_use')) {
      if (!request.tools.some((tool) => tool.name === use.name)) throw new Error(`${member.name} lacks ${use.name}`);
      const name = use.name.replace(/^mcp__.*__/, '');
      const input = use.input as Record<string, string>;
      const result = await execute(name, input);
      calls.push({ name, input, ...result });
      results.push({ type: 'tool_result', tool_use_id: use.id, content: result.text, is_error: result.failed });
    }
    messages.push({ role: 'user', content: results });
    return loop(member, messages);
  }

  const history: Anthropic.MessageParam[] = [];
  let answer = '';
  for (const content of turns) {
    history.push({ role: 'user', content });
    answer = await loop(desk.main, history);
  }
  return { answer, calls, modelCalls };
}

/** Grades the checks that the sample's tasks use on answers, calls and routes. */
export function passes({ checks }: Task, { answer, calls }: Outcome): boolean {
  const says = (words: string) => answer.toLowerCase().includes(words.toLowerCase());
  const made = ({ name, args = {} }: { name: string; args?: object }) =>
    calls.some(
      (call) =>
        call.name === name && Object.entries(args).every(([key, value]) => String(call.input[key]).includes(value)),
    );
  const reached = (agent: string) =>
    calls.some(({ input }) => String(input.subagent_type ?? input.skill).includes(agent));
  return (
    (checks.answer_contains ?? []).every(says) &&
    !checks.answer_lacks?.some(says) &&
    (checks.answer_includes ?? []).every((pattern) => new RegExp(pattern).test(answer)) &&
    [...(checks.actions ?? []), ...(checks.tools ?? [])].every(made) &&
    !checks.forbidden_actions?.some((name) => made({ name })) &&
    (checks.agents ?? []).every(reached)
  );
}
