import { z } from 'zod';
import { parseJsonAnswer } from '../project/tool-contract';
import { shorten } from '../text';
import { type Call, type Context, settleAll } from './context';
import { isFileTool } from './file-tools';
import { ruleFor } from './permissions';
import { type Hook, toolHooksOf } from './project-hooks';
import { Stop } from './recorder';

const LONGEST_REMARK = 10_000;

const outputSchema = z.object({
  continue: z.boolean().optional(),
  stopReason: z.string().optional(),
  decision: z.enum(['approve', 'block']).optional(),
  reason: z.string().optional(),
  hookSpecificOutput: z
    .object({
      permissionDecision: z.enum(['allow', 'deny', 'ask', 'defer']).optional(),
      permissionDecisionReason: z.string().optional(),
      updatedInput: z.record(z.string(), z.unknown()).optional(),
      additionalContext: z.string().optional(),
      updatedToolOutput: z.unknown().optional(),
      updatedMCPToolOutput: z.unknown().optional(),
    })
    .optional(),
});

export interface HookVerdict {
  decision?: 'allow' | 'deny' | 'ask' | 'defer';
  reason: string;
  /** For the model to read with the result. */
  remark?: string;
  input?: Record<string, unknown>;
  output?: unknown;
}

/** Plain names match exactly, and anything else is a regular expression. */
export function matchesTool(matcher: string, name: string): boolean {
  if (matcher === '' || matcher === '*') return true;
  const names = name === 'Agent' ? [name, 'Task'] : [name];
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((part) => names.includes(part.trim()));
  try {
    return names.some((candidate) => new RegExp(matcher).test(candidate));
  } catch {
    return false;
  }
}

export function hooksFor({ run, spec, skills }: Context, event: string, call: Call): Hook[] {
  const { project, settings } = run.setup;
  const isInScope = ({ path }: Hook): boolean =>
    path === spec.agent?.path || [...skills.keys()].some((skill) => skill.path === path);
  const hooks = (settings.hooks ? toolHooksOf(project) : []).filter(
    (hook) =>
      hook.event === event &&
      matchesTool(hook.matcher, call.name) &&
      (!hook.isScoped || isInScope(hook)) &&
      (!hook.condition || ruleFor([hook.condition], call)),
  );
  return [...new Map(hooks.map((hook) => [JSON.stringify([hook.command, hook.args, hook.pluginRoot]), hook])).values()];
}

/** Exit code 2 blocks, with stderr as the reason. Any other failure lets the call go on, as in Claude Code. */
async function runHook({ run, parent }: Context, hook: Hook, payload: Record<string, unknown>): Promise<HookVerdict> {
  const { world } = run.setup;
  const event = run.begin({
    kind: 'hook',
    parent,
    hook: hook.event,
    command: hook.command,
    outcome: 'passed',
    text: '',
  });
  const { exitCode, stdout, stderr } = await world.runHook(hook, payload);
  const { data = {} } = outputSchema.safeParse(parseJsonAnswer(stdout));
  const { hookSpecificOutput: specific = {} } = data;
  const legacy = data.decision && ({ approve: 'allow', block: 'deny' } as const)[data.decision];
  const decision = exitCode === 2 ? 'deny' : (specific.permissionDecision ?? legacy);
  const reason = shorten(
    specific.permissionDecisionReason ?? data.reason ?? data.stopReason ?? stderr.trim(),
    LONGEST_REMARK,
  );
  const remark = specific.additionalContext && shorten(specific.additionalContext, LONGEST_REMARK);
  const isBlocked = decision === 'deny' || data.continue === false;
  run.end(event, {
    outcome: isBlocked ? 'blocked' : exitCode === 0 ? 'passed' : 'failed',
    text: [reason, remark].filter(Boolean).join('\n'),
  });
  if (data.continue === false) throw new Stop('hook', `A ${hook.event} hook ended the run. ${reason}`.trim(), true);
  return {
    decision,
    reason,
    remark,
    input: specific.updatedInput,
    output: specific.updatedToolOutput ?? specific.updatedMCPToolOutput,
  };
}

/** Runs the hooks side by side, with Claude Code's JSON on stdin. */
export async function runHooks(
  context: Context,
  hooks: Hook[],
  call: Call & { id: string },
  extra: object = {},
): Promise<HookVerdict[]> {
  const { spec, parent, run } = context;
  const { files } = run.setup.world;
  const path = call.input.file_path;
  const namesFile = isFileTool(call.name) && typeof path === 'string';
  const payload = {
    hook_event_name: hooks[0]?.event,
    tool_name: call.name,
    tool_input: namesFile ? { ...call.input, file_path: files.absolute(path) } : call.input,
    tool_use_id: call.id,
    ...(spec.agent && { agent_type: spec.agent.callName }),
    ...(parent !== null && { agent_id: String(parent) }),
    ...extra,
  };
  return settleAll(hooks.map((hook) => runHook(context, hook, payload)));
}
