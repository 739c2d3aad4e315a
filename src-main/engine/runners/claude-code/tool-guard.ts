import type Anthropic from '@anthropic-ai/sdk';
import type { CanUseTool, HookInput, PreToolUseHookInput, SyncHookJSONOutput } from '@anthropic-ai/claude-agent-sdk';
import { sep } from 'node:path';
import { isFileTool } from '../../../core/loop/file-tools';
import { ruleFor } from '../../../core/loop/permissions';
import { callWorldTool, type ToolOutcome } from '../../../core/loop/world-tools';
import { isRecord } from '../../../core/project/frontmatter';
import { parseMcpName } from '../../../core/project/tool-names';
import type { RunCopy } from '../../tools/run-copy';
import type { ProxiedRun } from '../proxy/proxied-run';
import { OFFERED_TOOLS, OUTWARD_TOOLS } from './config';
import { isConfined } from './confinement';
import { blockingReason, runProjectHooks } from './project-hooks';

export interface Folders {
  copy: RunCopy;
  /** Where the definitions are read from. */
  staged: string;
  /** Claude Code's own, where it saves a long result for the model to read. */
  home: string;
}

type Input = Record<string, unknown>;

const DECLINED = 'The user declined this call. Do not repeat it. Ask what they want instead.';
const OUTSIDE = 'That path is outside the project. Give one inside it, with no "..".';

function denial(reason: string): SyncHookJSONOutput {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
  };
}

/**
 * Stands between Claude Code and the world. A call that could leave the run's copy is always denied to Claude Code,
 * and answered here: the answer takes the denial's place in every request that follows.
 */
export class ToolGuard {
  private readonly run: ProxiedRun;
  private readonly folders: Folders;
  private readonly answers = new Map<string, ToolOutcome>();
  private readonly reached = new Set<string>();

  constructor(run: ProxiedRun, folders: Folders) {
    this.run = run;
    this.folders = folders;
  }

  readonly wasRun = (toolUseId: string): boolean => this.reached.has(toolUseId);

  async onHook(input: HookInput, parent: number | null): Promise<SyncHookJSONOutput> {
    if (input.hook_event_name === 'PreToolUse') return this.beforeTool(input, parent);
    if (input.hook_event_name === 'PostToolUseFailure') this.reached.add(input.tool_use_id);
    return runProjectHooks(this.run.state, input, parent);
  }

  /** Claude Code would ask the user here. */
  readonly canUseTool: CanUseTool = async (name, input, { toolUseID }) => {
    if (OUTWARD_TOOLS.includes(name) || !this.isSafe(name, input)) return { behavior: 'deny', message: OUTSIDE };
    const isAsked = this.run.state.setup.settings.unlistedTools === 'ask';
    const isApproved = await this.isApproved(name, input, toolUseID, isAsked);
    return isApproved ? { behavior: 'allow', updatedInput: input } : { behavior: 'deny', message: DECLINED };
  };

  async callWorld(name: string, input: Input, toolUseId: string): Promise<ToolOutcome> {
    const { state, tracer } = this.run;
    const outcome = await this.run.busyWith(callWorldTool(state.setup.world, name, input));
    tracer.settle(tracer.eventOf(toolUseId), outcome);
    return outcome;
  }

  withAnswers(messages: Anthropic.MessageParam[]): Anthropic.MessageParam[] {
    const answered = (block: Anthropic.ContentBlockParam): Anthropic.ContentBlockParam => {
      const answer = block.type === 'tool_result' && this.answers.get(block.tool_use_id);
      return answer ? { ...block, content: answer.text.trim() || '(no output)', is_error: answer.isError } : block;
    };
    return messages.map((message) =>
      message.role !== 'user' || typeof message.content === 'string'
        ? message
        : { ...message, content: message.content.map(answered) },
    );
  }

  /** With paths as the built-in loop has them, so that rules, fixtures and checks fit both. */
  relative(input: Input): Input {
    const { copy, staged } = this.folders;
    const strip = (value: unknown): unknown =>
      typeof value === 'string' ? value.replaceAll(copy.folder() + sep, '').replaceAll(staged + sep, '') : value;
    return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, strip(value)]));
  }

  private isSafe(name: string, input: Input): boolean {
    const { copy, staged, home } = this.folders;
    if (isFileTool(name)) return isConfined(name, input, copy, [staged, home]);
    return OFFERED_TOOLS.includes(name) || parseMcpName(name) !== null;
  }

  private async isApproved(tool: string, input: Input, toolUseId: string, isAsked: boolean): Promise<boolean> {
    const { state, tracer } = this.run;
    const args = this.relative(input);
    const rule = ruleFor(state.setup.project.permissions.ask, { name: tool, input: args });
    if (!rule && !isAsked) return true;
    const text = rule ? `The rule ${rule} asks for approval.` : 'No permission rule allows this call.';
    const { parent, requestedBy } = tracer.eventOf(toolUseId) ?? tracer.byCode(null);
    const approved = await state.setup.user.approve({ tool, args, text });
    state.note({ kind: 'approval', parent, tool, args, text, approved, requestedBy });
    return approved;
  }

  private async beforeTool(hookInput: PreToolUseHookInput, parent: number | null): Promise<SyncHookJSONOutput> {
    const { state } = this.run;
    const { tool_name: name, tool_use_id: id } = hookInput;
    const output = await runProjectHooks(state, hookInput, parent);
    const blocked = blockingReason(output);
    if (blocked !== null || output.continue === false)
      return { ...output, ...denial(blocked ?? output.stopReason ?? '') };
    const specific = output.hookSpecificOutput;
    const given = (specific?.hookEventName === 'PreToolUse' && specific.updatedInput) || hookInput.tool_input;
    const input = isRecord(given) ? given : {};
    if (!this.isSafe(name, input)) return denial(OUTSIDE);
    const rule = ruleFor(state.setup.project.permissions.deny, { name, input: this.relative(input) });
    if (rule) return denial(`The rule ${rule} denies this call. Do without it, or tell the user.`);
    const hasFixture = isFileTool(name) && state.setup.world.fixtures.some(({ tool }) => tool === name);
    if (!OUTWARD_TOOLS.includes(name) && !hasFixture) return output;

    if (!(await this.isApproved(name, input, id, false))) return denial(DECLINED);
    const outcome = await this.callWorld(name, hasFixture ? this.relative(input) : input, id);
    const after = outcome.isError
      ? ({ hook_event_name: 'PostToolUseFailure', error: outcome.text } as const)
      : ({ hook_event_name: 'PostToolUse', tool_response: outcome.text } as const);
    const remark = blockingReason(await runProjectHooks(state, { ...hookInput, ...after }, parent));
    this.answers.set(id, { ...outcome, text: [outcome.text, remark].filter(Boolean).join('\n\n') });
    return denial('Loopfold has answered this call.');
  }
}
