import { unique } from '../collections';
import { LoopfoldError } from '../problem';
import { contractText, REQUEST_INPUT, requiredInputs } from '../project/tool-contract';
import { applyEdits } from '../project/tree';
import type { Project } from '../project/types';
import { listNames } from '../text';
import type { BoundaryLine, ChangeOf, ChangeResult } from './change';
import { routingLines } from './callers/program-calls';
import { updateAgent } from './editing/agent-edits';
import { appendParagraph, Draft } from './editing/draft';
import { setField } from './editing/frontmatter-edits';
import { endHandoff } from './editing/manifest-edits';
import { findChangeable } from './find-agent';

export function completeAsTool(change: ChangeOf<'as-tool'>): ChangeOf<'as-tool'> & { inputs: string[] } {
  const inputs = unique([REQUEST_INPUT, ...(change.inputs ?? []).map((name) => name.trim()).filter(Boolean)]);
  const invalid = inputs.find((name) => !/^[\p{L}\p{N}_-]+$/u.test(name));
  if (invalid === undefined) return { ...change, inputs };
  throw new LoopfoldError({
    code: 'bad-input-name',
    message: `"${invalid}" cannot name an input.`,
    nextStep: 'Use letters, digits, hyphens and underscores, such as order_id.',
  });
}

/** Keeps a subagent's context, but gives it required inputs and the shared result shape. */
export function asTool(project: Project, change: ChangeOf<'as-tool'>): ChangeResult {
  const agent = findChangeable(project, change.agent);
  if (requiredInputs(agent)) {
    const message = `"${agent.name}" is already called as a tool.`;
    throw new LoopfoldError({
      code: 'already-a-tool',
      message,
      file: agent.path,
      nextStep: 'Edit its file to alter its inputs.',
    });
  }
  const { inputs } = completeAsTool(change);
  const labelled = inputs.filter((name) => name !== REQUEST_INPUT);
  const howToCall =
    labelled.length > 0
      ? ` In the prompt give the request, and ${listNames(
          labelled.map((name) => `${name}: …`),
          Infinity,
        )}.`
      : '';
  const draft = new Draft(project.tree);
  updateAgent(draft, agent, (text) => {
    const description =
      `${agent.description}${howToCall} Returns JSON with conclusion, evidence, actions and caveats.`.trim();
    return appendParagraph(setField(text, 'description', description), contractText(inputs));
  });
  if (agent.handoff) endHandoff(draft, agent);

  const evidence = [{ path: agent.path }];
  const boundary: BoundaryLine[] = [
    {
      id: 'result',
      status: 'changed',
      title: 'Answered in free text',
      message:
        'It now returns conclusion, evidence, actions and caveats. The built-in loop checks that and retries once. Claude Code only asks for it.',
      evidence,
    },
    {
      id: 'inputs',
      status: 'changed',
      title: 'Took any prompt',
      message: `A call must now give ${listNames(inputs)}.`,
      evidence,
    },
    {
      id: 'context',
      status: 'kept',
      title: 'Its own context, model and tools',
      message: 'The nested loop and its lossy summary remain.',
      evidence,
    },
  ];
  if (agent.handoff) {
    const message =
      'It no longer talks to the user. Its caller keeps the conversation, and has to ask for what is missing.';
    boundary.unshift({ id: 'handoff', status: 'changed', title: 'Took over the conversation', message, evidence });
  }
  if (agent.origin?.kind === 'manifest') {
    const task = 'Pass it the required inputs, and give its result back to the caller.';
    boundary.unshift(...routingLines(project, draft.result(), [agent], task, []));
  }
  const edits = draft.edits();
  return {
    title: `Call ${agent.name} as a tool`,
    tree: applyEdits(project.tree, edits),
    edits,
    boundary,
    successions: [],
    touches: [agent.callName],
    toolsGained: [],
  };
}
