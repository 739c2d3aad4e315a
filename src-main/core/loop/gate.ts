import { listField, textField } from '../project/frontmatter';
import { parseMcpName, shortToolName } from '../project/tool-names';
import type { Call, Context } from './context';
import { guardrailRefusal, guardrailsFor } from './guardrails';
import { defaultModeOf, EDIT_TOOLS, isAllowed, ruleFor } from './permissions';
import type { HookVerdict } from './tool-hooks';
import { isAction } from './world-tools';

const ASKING_TOOLS = [...EDIT_TOOLS, 'Bash', 'WebFetch', 'WebSearch'];

function modeOf({ spec, run }: Context): string {
  return textField(spec.agent?.fields.permissionMode) ?? defaultModeOf(run.setup.project);
}

/** Claude Code would ask about it, for want of a rule. */
function isUnlisted(context: Context, call: Call): boolean {
  const mode = modeOf(context);
  if (!ASKING_TOOLS.includes(call.name) && !parseMcpName(call.name)) return false;
  if (mode === 'bypassPermissions' || mode === 'auto' || (mode === 'acceptEdits' && EDIT_TOOLS.includes(call.name)))
    return false;
  const granted = context.activeSkills.flatMap(({ fields }) => listField(fields['allowed-tools']));
  return !isAllowed([...context.run.setup.project.permissions.allow, ...granted], call);
}

async function isApproved(
  { run, parent }: Context,
  { name: tool, input: args, requestedBy }: Call,
  text: string,
): Promise<boolean> {
  const event = run.begin({ kind: 'approval', parent, tool, args, text, approved: false, requestedBy });
  run.end(event, { approved: await run.waitForUser(() => run.setup.user.approve({ tool, args, text })) });
  return event.approved;
}

/** Why a call may not go ahead, or null. Nobody is asked to approve a call that would be refused anyway. */
export async function refusalOf(
  context: Context,
  call: Call,
  verdicts: readonly HookVerdict[],
): Promise<string | null> {
  const { run, spec } = context;
  const { project, settings, world } = run.setup;
  const tool = shortToolName(call.name);
  const hookSaying = (wanted: HookVerdict['decision']): HookVerdict | undefined =>
    verdicts.find(({ decision }) => decision === wanted);

  const blocking = hookSaying('deny');
  if (blocking) return `A hook blocked ${tool}. ${blocking.reason}`.trim();
  const denial = ruleFor(project.permissions.deny, call);
  if (denial) return `The rule ${denial} denies this call. Do without it, or tell the user.`;
  if (spec.agent?.fields.permissionMode === 'plan' && call.name !== 'Bash' && isAction(world, call.name))
    return `${tool} changes things, and you are in plan mode. Describe the change instead.`;
  const guardrails = guardrailsFor(run, call);
  const refusal = guardrailRefusal(run, guardrails, call);
  if (refusal) return refusal;

  const neverAsks = modeOf(context) === 'dontAsk';
  const [askingHook, askingRule] = [hookSaying('ask'), ruleFor(project.permissions.ask, call)];
  const prompt =
    (askingHook && (askingHook.reason || 'A hook asks for approval.')) ||
    (askingRule && `The rule ${askingRule} asks for approval.`) ||
    ((neverAsks || settings.unlistedTools === 'ask') &&
      !hookSaying('allow') &&
      isUnlisted(context, call) &&
      'No permission rule allows this call.');
  if (prompt && neverAsks) return `${prompt} Nobody can be asked here, so do without it, or tell the user.`;
  const reason = prompt || (guardrails.some(({ approval }) => approval) && `A guardrail asks for approval of ${tool}.`);
  if (!reason || (await isApproved(context, call, reason))) return null;
  return `The user declined this call to ${tool}. Do not repeat it. Ask what they want instead.`;
}
