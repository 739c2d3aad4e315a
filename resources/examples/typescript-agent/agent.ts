// A main loop that calls its subagents as tools. The SDK finds Loopfold's proxy by itself, in the environment.
import Anthropic from '@anthropic-ai/sdk';
import { createInterface } from 'node:readline';

interface Persona {
  prompt: string;
  model: string;
}

interface Start {
  type: 'start';
  main: Persona;
  agents: (Persona & { name: string; description: string })[];
  skills: { name: string; description: string; text: string }[];
}

interface Tool {
  definition: Anthropic.Tool;
  run: (input: Record<string, string>) => string | Promise<string>;
}

const client = new Anthropic();

function define(name: string, description: string, field: string): Anthropic.Tool {
  return {
    name,
    description,
    input_schema: { type: 'object', properties: { [field]: { type: 'string' } }, required: [field] },
  };
}

async function answer({ prompt, model }: Persona, tools: Tool[], messages: Anthropic.MessageParam[]): Promise<string> {
  for (;;) {
    const request = {
      model,
      max_tokens: 1024,
      system: prompt,
      tools: tools.map(({ definition }) => definition),
      messages,
    };
    const { content } = await client.messages.create(request);
    messages.push({ role: 'assistant', content });
    const calls = content.filter((block) => block.type === 'tool_use');
    if (calls.length === 0) return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    const results = calls.map(async ({ id, name, input }) => {
      const tool = tools.find(({ definition }) => definition.name === name);
      const result = (await tool?.run(input as Record<string, string>)) ?? `There is no tool ${name}.`;
      return { type: 'tool_result' as const, tool_use_id: id, content: result, is_error: !tool };
    });
    messages.push({ role: 'user', content: await Promise.all(results) });
  }
}

function toolsOf({ agents, skills }: Start): Tool[] {
  const subagents = agents.map((agent): Tool => ({
    definition: define(agent.name, agent.description, 'prompt'),
    run: ({ prompt = '' }) => answer(agent, [], [{ role: 'user', content: prompt }]),
  }));
  const listing = skills.map(({ name, description }) => `- ${name}: ${description}`).join('\n');
  const loader: Tool = {
    definition: define('Skill', `Loads instructions.\n${listing}`, 'skill'),
    run: ({ skill }) => skills.find(({ name }) => name === skill)?.text ?? 'There is no such skill.',
  };
  return skills.length > 0 ? [...subagents, loader] : subagents;
}

const history: Anthropic.MessageParam[] = [];
let start: Start | undefined;
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line) as Start | { type: 'user'; text: string };
  if (message.type === 'start') start = message;
  if (message.type !== 'user' || !start) continue;
  history.push({ role: 'user', content: message.text });
  console.log(JSON.stringify({ type: 'reply', text: await answer(start.main, toolsOf(start), history) }));
}
