import type Anthropic from '@anthropic-ai/sdk';
import { schemaFault } from '../json-schema';
import { callableAgents } from '../project/access';
import { isRecord, listField } from '../project/frontmatter';
import { missingInputs, requiredInputs, resultFault } from '../project/tool-contract';
import { ruleCovers } from '../project/tool-names';
import type { Agent, Skill } from '../project/types';
import { listNames, shorten } from '../text';
import { answer, type Context, openContext, type ToolRunner } from './agent-loop';
import { GENERAL_PURPOSE } from './contexts';
import type { ToolOutput } from './host';
import { modelOf } from './pricing';
import { Stop } from './run-state';
import { expandSkill } from './skill-text';
import { callWorldTool, reachesServer } from './world-tools';

const DEEPEST_SUBAGENT = 3;
/** About 100,000 tokens. */
const LONGEST_RESULT = 400_000;

interface Call {
  name: string;
  input: Record<string, unknown>;
  requestedBy: number;
}

/** A call that reached nothing. The model reads why, and can try again. */
function refuse({ run, parent }: Context, call: Call, text: string): ToolOutput {
  run.note({ kind: 'tool', parent, ...call, result: text, isError: true, isAction: false, source: 'refused' });
  return { text, isError: true };
}

async function answerAsTool(context: Context, opening: Anthropic.TextBlockParam[]): Promise<ToolOutput> {
  let text = await answer(context, opening, runTool);
  const fault = resultFault(text);
  if (fault)
    text = await answer(context, `Your result is invalid: ${fault}. Answer again with only the JSON object.`, runTool);
  const remaining = fault && resultFault(text);
  return remaining
    ? { text: `The subagent's result is invalid (${remaining}):\n${text}`, isError: true }
    : { text, isError: false };
}

async function runSubagent(
  caller: Context,
  agent: Agent,
  prompt: string,
  { input, requestedBy }: Call,
): Promise<ToolOutput> {
  const { run, parent } = caller;
  const event = run.begin({
    kind: 'agent',
    parent,
    name: agent.callName,
    input,
    requestedBy,
    result: '',
    isError: false,
  });
  const depth = caller.depth + 1;
  const spec = run.setup.contexts({ agent, isMain: false }, depth < DEEPEST_SUBAGENT);
  const context = openContext(run, spec, modelOf(agent, caller.model), event.id, depth);
  const preloads = spec.preloaded.map((skill) => {
    const result = expandSkill(skill);
    run.note({ kind: 'skill', parent: event.id, name: skill.callName, input: {}, requestedBy, result, isError: false });
    return result;
  });
  const opening = [...preloads, prompt].map((text) => ({ type: 'text' as const, text }));
  let output: ToolOutput = { text: 'The run ended before this subagent answered.', isError: true };
  try {
    output = requiredInputs(agent)
      ? await answerAsTool(context, opening)
      : { text: await answer(context, opening, runTool), isError: false };
  } catch (error) {
    if (!(error instanceof Stop) || error.endsRun) throw error;
    run.note({ kind: 'stop', parent: event.id, reason: error.reason, text: error.message });
    output = { text: error.message, isError: true };
  } finally {
    run.end(event, { result: output.text, isError: output.isError });
  }
  return output;
}

async function delegate(context: Context, call: Call): Promise<ToolOutput> {
  const {
    subagent_type: name,
    prompt,
    run_in_background: inBackground,
  } = call.input as { subagent_type: string; prompt: string; run_in_background?: boolean };
  const agent = context.spec.callees.get(name);
  if (!agent)
    return refuse(
      context,
      call,
      `There is no subagent "${name}" here. Choose from ${listNames([...context.spec.callees.keys()], 50)}.`,
    );
  if (prompt.trim() === '') return refuse(context, call, 'The prompt is empty. Say what the subagent should do.');
  const missing = missingInputs(requiredInputs(agent) ?? [], prompt);
  if (missing.length > 0)
    return refuse(context, call, `${name} needs ${listNames(missing)}. Put each in the prompt as "name: value".`);
  const pending = runSubagent(context, agent, prompt, call);
  if (!inBackground) return pending;
  const notification = pending.then(
    ({ text }) => `<task-notification>${name} has finished:\n${text}</task-notification>`,
  );
  // A failure is raised when the context collects its notifications.
  notification.catch(() => {});
  context.background.push(notification);
  return { text: `${name} is running in the background. Its result will follow.`, isError: false };
}

export async function loadSkill(
  context: Context,
  skill: Skill,
  args: string | undefined,
  call: Call,
): Promise<ToolOutput> {
  const { run, parent } = context;
  const text = expandSkill(skill, args);
  run.note({ kind: 'skill', parent, ...call, name: skill.callName, result: text, isError: false });
  if (skill.forkAgent && context.depth < DEEPEST_SUBAGENT) {
    return runSubagent(context, callableAgents(run.setup.project).get(skill.forkAgent) ?? GENERAL_PURPOSE, text, call);
  }
  context.suspended.push(...listField(skill.fields['disallowed-tools']));
  return { text, isError: false };
}

function inputFault(context: Context, tool: Anthropic.Tool, input: unknown): string | null {
  const mcpTool = context.run.setup.world.mcpTools.get(tool.name);
  // A server judges its own input. A fixture cannot, and must not turn a malformed write into a pass.
  if (mcpTool && reachesServer(mcpTool) && isRecord(input)) return null;
  try {
    return schemaFault(mcpTool?.inputSchema ?? tool.input_schema, input);
  } catch {
    // The server's schema is beyond the validator, which is no fault of the model's.
    return null;
  }
}

async function route(context: Context, block: Anthropic.ToolUseBlock, requestedBy: number): Promise<ToolOutput> {
  const { run, spec, parent } = context;
  const name = block.name === 'Task' ? 'Agent' : block.name;
  const call = { name, input: isRecord(block.input) ? block.input : {}, requestedBy };
  const tool = spec.tools.find((offered) => offered.name === name);
  if (!tool || context.suspended.some((rule) => ruleCovers(rule, name))) {
    return refuse(
      context,
      call,
      `There is no tool "${name}" here. Available: ${
        listNames(
          spec.tools.map((offered) => offered.name),
          50,
        ) || 'none'
      }.`,
    );
  }
  const fault = inputFault(context, tool, block.input);
  if (fault) return refuse(context, call, `The input of ${name} is invalid: ${fault}.`);
  if (name === 'Agent') return delegate(context, call);
  if (name === 'Skill') {
    const { skill: wanted, args } = call.input as { skill: string; args?: string };
    const skill = spec.skills.find(({ callName }) => callName === wanted.replace(/^\//, ''));
    if (skill) return loadSkill(context, skill, args, call);
    return refuse(
      context,
      call,
      `There is no skill "${wanted}" here. Choose from ${listNames(
        spec.skills.map(({ callName }) => callName),
        50,
      )}.`,
    );
  }
  const event = run.begin({
    kind: 'tool',
    parent,
    ...call,
    result: '',
    isError: false,
    isAction: false,
    source: 'live',
  });
  const { text, ...outcome } = await callWorldTool(run.setup.world, name, call.input);
  run.end(event, { ...outcome, result: shorten(text, LONGEST_RESULT) });
  return { text: event.result, isError: outcome.isError };
}

export const runTool: ToolRunner = async (context, block, requestedBy) => {
  const { text, isError } = await route(context, block, requestedBy);
  return {
    type: 'tool_result',
    tool_use_id: block.id,
    content: text.trim() === '' ? '(no output)' : text,
    ...(isError && { is_error: true }),
  };
};
