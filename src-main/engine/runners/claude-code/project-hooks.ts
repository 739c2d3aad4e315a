import type { HookInput, SyncHookJSONOutput } from '@anthropic-ai/claude-agent-sdk';
import { ruleFor } from '../../../core/loop/permissions';
import { type Hook, hooksOf } from '../../../core/loop/project-hooks';
import type { RunState } from '../../../core/loop/run-state';
import { matchesTool } from '../../../core/loop/tool-hooks';
import { isRecord, textField } from '../../../core/project/frontmatter';
import { parseJsonAnswer } from '../../../core/project/tool-contract';
import { shorten } from '../../../core/text';

const LONGEST_REMARK = 10_000;
/** The events at which plain output becomes context. */
const TAKES_TEXT = ['SessionStart', 'UserPromptSubmit'];

/** The events at which Claude Code calls back for a project's hooks. Most others are about a terminal, or would answer for the user. */
export const HOOK_EVENTS = [
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'UserPromptSubmit',
  'Stop',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
] as const;

function hooksFor({ setup: { project, settings }, events }: RunState, input: HookInput): Hook[] {
  const fields: Record<string, unknown> = input;
  const subject = textField(fields.tool_name ?? fields.source ?? fields.trigger ?? fields.agent_type) ?? '';
  const agent = project.agents.find(({ callName }) => callName === input.agent_type) ?? project.mainAgent;
  const isLoaded = (name: string): boolean => events.some((event) => event.kind === 'skill' && event.name === name);
  const inScope = [agent?.path, ...project.skills.filter(({ callName }) => isLoaded(callName)).map(({ path }) => path)];
  const call = { name: subject, input: isRecord(fields.tool_input) ? fields.tool_input : {} };
  // A subagent's own Stop hook is for its own end.
  const eventOf = ({ event, isScoped }: Hook): string =>
    event === 'Stop' && isScoped && input.agent_id ? 'SubagentStop' : event;
  return (settings.hooks ? hooksOf(project) : []).filter(
    (hook) =>
      eventOf(hook) === input.hook_event_name &&
      (['Stop', 'UserPromptSubmit'].includes(hook.event) || matchesTool(hook.matcher, subject)) &&
      (!hook.isScoped || inScope.includes(hook.path)) &&
      (!hook.condition || ruleFor([hook.condition], call)),
  );
}

export function blockingReason({ decision, reason, hookSpecificOutput: specific }: SyncHookJSONOutput): string | null {
  if (specific?.hookEventName === 'PreToolUse' && specific.permissionDecision === 'deny')
    return specific.permissionDecisionReason ?? '';
  return decision === 'block' ? (reason ?? '') : null;
}

async function runHook(
  run: RunState,
  hook: Hook,
  input: HookInput,
  parent: number | null,
): Promise<SyncHookJSONOutput> {
  const event = run.begin({
    kind: 'hook',
    parent,
    hook: hook.event,
    command: hook.command,
    outcome: 'passed',
    text: '',
  });
  const { exitCode, stdout, stderr } = await run.setup.world.runHook(hook, input);
  const json = parseJsonAnswer(stdout);
  const context = { hookSpecificOutput: { hookEventName: hook.event, additionalContext: stdout.trim() } };
  const said = isRecord(json) ? json : TAKES_TEXT.includes(hook.event) && stdout.trim() ? context : {};
  const output = (
    exitCode === 2 ? { decision: 'block', reason: stderr.trim() } : exitCode === 0 ? said : {}
  ) as SyncHookJSONOutput;
  const reason = blockingReason(output);
  const outcome = reason !== null || output.continue === false ? 'blocked' : exitCode === 0 ? 'passed' : 'failed';
  run.end(event, { outcome, text: shorten(reason ?? (stdout + stderr).trim(), LONGEST_REMARK) });
  return output;
}

/** Runs the project's trusted hooks as the built-in loop does, with no key, and joins what they say. A block wins. */
export async function runProjectHooks(
  run: RunState,
  input: HookInput,
  parent: number | null,
): Promise<SyncHookJSONOutput> {
  const outputs = await Promise.all(hooksFor(run, input).map((hook) => runHook(run, hook, input, parent)));
  const blocking = outputs.find((output) => blockingReason(output) !== null || output.continue === false);
  const specifics = outputs.flatMap(({ hookSpecificOutput }): Record<string, unknown>[] =>
    hookSpecificOutput ? [hookSpecificOutput] : [],
  );
  if (blocking || specifics.length === 0) return blocking ?? {};
  const additionalContext = specifics.flatMap((specific) => textField(specific.additionalContext) ?? []).join('\n');
  return {
    hookSpecificOutput: Object.assign(
      {},
      ...specifics,
      additionalContext && { additionalContext },
    ) as SyncHookJSONOutput['hookSpecificOutput'],
  };
}

/** Claude Code makes no callback for `SessionStart`, so what those hooks say goes in with the first turn. */
export async function sessionStartContext(run: RunState): Promise<string | null> {
  const input = { hook_event_name: 'SessionStart', source: 'startup' } as HookInput;
  const { hookSpecificOutput: specific } = await runProjectHooks(run, input, null);
  const said = specific?.hookEventName === 'SessionStart' && specific.additionalContext;
  return said ? `<system-reminder>\nSessionStart hook additional context: ${said}\n</system-reminder>` : null;
}
