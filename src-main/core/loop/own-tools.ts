import { listNames } from '../text';
import type { PlanStep, Question } from '../trace/events';
import { type Call, type Context, refuse } from './context';
import type { ToolOutput } from './host';
import { hear } from './played-user';
import { delegate, handOff, loadSkill } from './subagents';

const BOXES = { pending: '[ ]', in_progress: '[~]', completed: '[x]' };

/** The input has been checked against the tool's schema. */
type OwnTool = (context: Context, call: Call) => ToolOutput | Promise<ToolOutput>;

function traced({ run, parent }: Context, call: Call, output: ToolOutput): ToolOutput {
  const event = run.begin({
    kind: 'tool',
    parent,
    ...call,
    result: output.text,
    isError: output.isError,
    isAction: false,
    source: 'live',
  });
  run.end(event);
  if (!output.isError) run.succeeded.push(event);
  return output;
}

const writePlan: OwnTool = (context, { input, requestedBy }) => {
  const todos = input.todos as { content: string; status: PlanStep['status'] }[];
  const steps = todos.map(({ content, status }) => ({ text: content, status }));
  const text = steps.map((step) => `${BOXES[step.status]} ${step.text}`).join('\n');
  context.plan = { revision: (context.plan?.revision ?? 0) + 1, text };
  context.run.note({ kind: 'plan', parent: context.parent, ...context.plan, steps, requestedBy });
  return { text: 'The plan is saved.', isError: false };
};

const askUser: OwnTool = async ({ run, parent }, { input, requestedBy }) => {
  const questions = (input.questions as (Partial<Question> & Pick<Question, 'question'>)[]).map(
    ({ question, options = [], multiSelect = false }) => ({ question, options, multiSelect }),
  );
  const text = questions
    .flatMap(({ question, options }) => [
      question,
      ...options.map(({ label, description }) => `- ${label}${description ? `: ${description}` : ''}`),
    ])
    .join('\n');
  const event = run.begin({ kind: 'question', parent, questions, text, answer: null, requestedBy });
  run.dialogue.push({ speaker: 'Assistant', text });
  const heard = await hear(run, () => run.setup.user.answer({ questions, text }), run.setup.player);
  run.end(event, { answer: heard?.text ?? null, playedBy: heard?.playedBy });
  run.isOver ||= !heard;
  return { text: heard ? `The user answered: ${heard.text}` : 'The user has not answered.', isError: false };
};

const useNotes: OwnTool = (context, call) => {
  const { notes } = context.run;
  const { name, text } = call.input as { name?: string; text?: string };
  const say = (result: string, isError = false): ToolOutput => traced(context, call, { text: result, isError });
  if (name === undefined && text !== undefined) return say('Give the note a name.', true);
  if (name === undefined)
    return say([...notes].map(([title, note]) => `# ${title}\n${note}`).join('\n\n') || 'There are no notes.');
  if (text !== undefined) notes.set(name, text);
  const note = notes.get(name);
  if (note === undefined)
    return say(`There is no note "${name}". There are: ${listNames([...notes.keys()], 50) || 'none'}.`, true);
  return say(text === undefined ? note : `Saved "${name}".`);
};

const useSkill: OwnTool = (context, call) => {
  const { skills } = context.spec;
  const { skill: wanted, args } = call.input as { skill: string; args?: string };
  const skill = skills.find(({ callName }) => callName === wanted.replace(/^\//, ''));
  if (skill) return loadSkill(context, skill, args, call);
  return refuse(
    context,
    call,
    `There is no skill "${wanted}" here. Choose from ${listNames(
      skills.map(({ callName }) => callName),
      50,
    )}.`,
  );
};

/** The tools that the loop answers itself, by name. */
export const OWN_TOOLS = new Map<string, OwnTool>(
  Object.entries<OwnTool>({
    Agent: delegate,
    Skill: useSkill,
    TodoWrite: writePlan,
    AskUserQuestion: askUser,
    Notes: useNotes,
    HandBack: (context, call) => {
      const output = handOff(context, null, call.input.reason as string, call);
      return output.isError ? output : traced(context, call, output);
    },
    Lookup: (context, call) =>
      traced(context, call, { text: context.run.setup.knowledge?.(call.input.query as string) ?? '', isError: false }),
    ToolSearch: (context, call) => {
      const { query, max_results: most } = call.input as { query: string; max_results?: number };
      return traced(context, call, context.spec.deferral?.search(query, most) as ToolOutput);
    },
  }),
);
