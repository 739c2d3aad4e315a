import type Anthropic from '@anthropic-ai/sdk';
import { callableAgents } from '../project/access';
import { missingInputs, requiredInputs, resultFault } from '../project/tool-contract';
import type { Agent, Skill } from '../project/types';
import { listNames } from '../text';
import { carryOn } from './agent-loop';
import { type Call, type Context, openContext, refuse } from './context';
import { GENERAL_PURPOSE } from './contexts';
import type { ToolOutput } from './host';
import { modelOf } from './pricing';
import { Stop } from './recorder';
import { expandSkill } from './skill-text';

const DEEPEST_SUBAGENT = 3;

/** A subagent's first message: the skills that it preloads, then its prompt. */
export function openingOf(context: Context, prompt: string, requestedBy: number): Anthropic.TextBlockParam[] {
  const { run, spec, parent } = context;
  const preloads = spec.preloaded.map((skill) => {
    const result = expandSkill(skill);
    context.skills.set(skill, result);
    run.note({ kind: 'skill', parent, name: skill.callName, input: {}, requestedBy, result, isError: false });
    return result;
  });
  return [...preloads, prompt].map((text) => ({ type: 'text', text }));
}

async function answerOf(context: Context, agent: Agent, opening: Anthropic.TextBlockParam[]): Promise<ToolOutput> {
  const ask = async (message: Anthropic.MessageParam['content']): Promise<string> =>
    (await carryOn(context, message))?.text ?? '';
  let text = await ask(opening);
  const fault = requiredInputs(agent) && resultFault(text);
  if (fault) text = await ask(`Your result is invalid: ${fault}. Answer again with only the JSON object.`);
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
  const { run, parent, runTool } = caller;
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
  const context = openContext({ run, spec, runTool, model: modelOf(agent, caller.model), parent: event.id, depth });
  let output: ToolOutput = { text: 'The run ended before this subagent answered.', isError: true };
  try {
    output = await answerOf(context, agent, openingOf(context, prompt, requestedBy));
  } catch (error) {
    if (!(error instanceof Stop) || error.endsRun) throw error;
    run.note({ kind: 'stop', parent: event.id, reason: error.reason, text: error.message });
    output = { text: error.message, isError: true };
  } finally {
    run.end(event, { result: output.text, isError: output.isError });
  }
  return output;
}

/** Null as the agent gives the conversation back to the main loop. */
export function handOff(context: Context, agent: Agent | null, note: string, call: Call): ToolOutput {
  if (context.handoff)
    return refuse(context, call, 'The conversation is already being handed over. Only one agent can have it.');
  context.handoff = { agent, note, call };
  return { text: `${agent?.callName ?? 'The main agent'} has the conversation now.`, isError: false };
}

export async function delegate(context: Context, call: Call): Promise<ToolOutput> {
  const { callees, talksToUser } = context.spec;
  const {
    subagent_type: name = GENERAL_PURPOSE.callName,
    prompt,
    run_in_background: inBackground,
  } = call.input as { subagent_type?: string; prompt: string; run_in_background?: boolean };
  const agent = callees.get(name);
  if (!agent)
    return refuse(
      context,
      call,
      `There is no subagent "${name}" here. Choose from ${listNames([...callees.keys()], 50)}.`,
    );
  if (prompt.trim() === '') return refuse(context, call, 'The prompt is empty. Say what the subagent should do.');
  const missing = missingInputs(requiredInputs(agent) ?? [], prompt);
  if (missing.length > 0)
    return refuse(context, call, `${name} needs ${listNames(missing)}. Put each in the prompt as "name: value".`);
  if (agent.handoff && talksToUser) return handOff(context, agent, prompt, call);
  const pending = runSubagent(context, agent, prompt, call);
  if (!inBackground) return pending;
  const job: Context['background'][number] = {
    ended: pending.then(
      ({ text }) => (job.notice = `<task-notification>${name} has finished:\n${text}</task-notification>`),
    ),
  };
  // A failure is raised when the context waits for its subagents.
  job.ended.catch(() => {});
  context.background.push(job);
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
  context.skills.set(skill, text);
  context.activeSkills.push(skill);
  return { text, isError: false };
}
