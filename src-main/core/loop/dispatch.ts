import type Anthropic from '@anthropic-ai/sdk';
import { schemaFault } from '../json-schema';
import { isRecord, listField } from '../project/frontmatter';
import { ruleCovers } from '../project/tool-names';
import { listNames, shorten } from '../text';
import { type Call, type Context, refuse, type ToolRunner } from './context';
import { isFileTool } from './file-tools';
import { refusalOf } from './gate';
import type { ToolOutput } from './host';
import { OWN_TOOLS } from './own-tools';
import { hooksFor, type HookVerdict, runHooks } from './tool-hooks';
import { CALL_TOOL, SEARCH_TOOL_NAME } from './tool-search';
import { callWorldTool, reachesServer } from './world-tools';

/** About 100,000 tokens. */
const LONGEST_RESULT = 400_000;
const LONE_SURROGATE = /\p{Surrogate}/gu;

/** The call that a block stands for, whatever its input may be. */
function intentOf({ spec }: Context, { name, input }: Anthropic.ToolUseBlock): { name: string; input: unknown } {
  if (
    name === CALL_TOOL.name &&
    spec.callable.get(name) === CALL_TOOL &&
    isRecord(input) &&
    typeof input.name === 'string'
  )
    return { name: input.name, input: input.input ?? {} };
  return { name: name === 'Task' && !spec.callable.has(name) ? 'Agent' : (name ?? ''), input };
}

function absenceOf({ spec, activeSkills }: Context, name: string): string | null {
  const remover = activeSkills.find(({ fields }) =>
    listField(fields['disallowed-tools']).some((rule) => ruleCovers(rule, name)),
  );
  if (remover) return `The skill ${remover.callName} takes ${name} away for this turn. Go on without it.`;
  if (spec.callable.has(name)) return null;
  const shown = spec.tools.filter((tool) => !tool.defer_loading).map((tool) => tool.name);
  return `There is no tool "${name}" here. Available: ${listNames(shown, 50) || 'none'}.${spec.deferral ? ` ${SEARCH_TOOL_NAME} finds more.` : ''}`;
}

function inputFault({ run, spec }: Context, name: string, input: unknown): string | null {
  if (!isRecord(input)) return `it has to be a JSON object, and is ${shorten(JSON.stringify(input) ?? 'missing', 200)}`;
  if (typeof input.INVALID_JSON === 'string') return `it is not valid JSON: ${shorten(input.INVALID_JSON, 200)}`;
  const { world } = run.setup;
  const mcpTool = world.mcpTools.get(name);
  // A server judges its own input. A fixture cannot, and must not turn a malformed write into a pass.
  if (mcpTool && reachesServer(mcpTool)) return null;
  try {
    return schemaFault(
      (mcpTool ?? world.programTools.get(name))?.inputSchema ?? spec.callable.get(name)?.input_schema ?? {},
      input,
    );
  } catch {
    // The server's schema is beyond the validator, which is no fault of the model's.
    return null;
  }
}

/** Rules and checks name paths from the project's root, and the copy's own place differs in every run. */
function withRelativePaths({ run }: Context, name: string, input: Record<string, unknown>): Record<string, unknown> {
  const key = 'file_path' in input ? 'file_path' : 'path';
  const path = input[key];
  return isFileTool(name) && typeof path === 'string'
    ? { ...input, [key]: run.setup.world.files.relative(path) }
    : input;
}

async function execute(context: Context, call: Call): Promise<ToolOutput> {
  const { run, parent } = context;
  const { world } = run.setup;
  const own = world.programTools.has(call.name) ? undefined : OWN_TOOLS.get(call.name);
  if (own) return own(context, call);
  const event = run.begin({
    kind: 'tool',
    parent,
    ...call,
    result: '',
    isError: false,
    isAction: false,
    source: 'live',
  });
  const { text, blocks, ...outcome } = await callWorldTool(world, call.name, call.input);
  run.end(event, { ...outcome, result: shorten(text, LONGEST_RESULT) });
  if (!outcome.isError) run.succeeded.push(event);
  return { text: event.result, isError: outcome.isError, blocks };
}

function amended(output: ToolOutput, verdicts: HookVerdict[]): ToolOutput {
  const replacement = verdicts.findLast((verdict) => verdict.output !== undefined)?.output;
  const text =
    replacement === undefined
      ? output.text
      : typeof replacement === 'string'
        ? replacement
        : JSON.stringify(replacement);
  const remarks = verdicts
    .flatMap(({ decision, reason, remark }) => [decision === 'deny' && reason, remark])
    .filter(Boolean);
  return { ...output, text: [text, ...remarks.map((remark) => `A hook says: ${remark}`)].join('\n\n') };
}

async function route(context: Context, block: Anthropic.ToolUseBlock, requestedBy: number): Promise<ToolOutput> {
  const { name, input } = intentOf(context, block);
  const callWith = (given: unknown): Call => ({
    name,
    input: isRecord(given) ? withRelativePaths(context, name, given) : {},
    requestedBy,
  });
  const invalidity = (given: unknown): string | null => {
    const fault = inputFault(context, name, given);
    return fault && `The input of ${name} is invalid: ${fault}.`;
  };
  let call = callWith(input);
  const fault = absenceOf(context, name) ?? invalidity(input);
  if (fault) return refuse(context, call, fault);

  const askHooks = async (event: string, extra?: object): Promise<HookVerdict[]> => {
    const hooks = hooksFor(context, event, call);
    return hooks.length === 0 ? [] : runHooks(context, hooks, { ...call, id: block.id }, extra);
  };
  const before = await askHooks('PreToolUse');
  const updated = before.findLast((verdict) => verdict.input)?.input;
  if (updated) call = callWith(updated);
  const refusal = (updated && invalidity(updated)) ?? (await refusalOf(context, call, before));
  if (refusal) return refuse(context, call, refusal);

  const output = await execute(context, call);
  const after = await (output.isError
    ? askHooks('PostToolUseFailure', { error: output.text })
    : askHooks('PostToolUse', { tool_response: output.text }));
  return before.length + after.length === 0 ? output : amended(output, [...before, ...after]);
}

function inOrder(
  context: Context,
  { name }: Anthropic.ToolUseBlock,
  work: () => Promise<ToolOutput>,
): Promise<ToolOutput> {
  if (!isFileTool(name) && name !== 'Bash') return work();
  const output = context.lastFileCall.then(work);
  context.lastFileCall = output;
  return output;
}

export const runTool: ToolRunner = async (context, block, requestedBy) => {
  const { text: given, isError, blocks = [] } = await inOrder(context, block, () => route(context, block, requestedBy));
  // A server may have cut its own text inside a character, which the API refuses.
  const text = given.trim() === '' ? '(no output)' : given.replace(LONE_SURROGATE, '\uFFFD');
  // References to tools stand alone in a result, and an error holds only text.
  const rich = blocks[0]?.type === 'tool_reference' ? blocks : [{ type: 'text' as const, text }, ...blocks];
  return {
    type: 'tool_result',
    tool_use_id: block.id,
    content: blocks.length === 0 || isError ? text : rich,
    ...(isError && { is_error: true }),
  };
};
