import type { Usage } from '../../trace/events';
import { type CallStep, totalUsage } from '../recording';
import { amountOf, asText, recordOf, recordsOf, type Row, textOf } from './values';

const ADDED_BY_HARNESS = /<(system-reminder|ide_[a-z_]+)>[^]*?(<\/\1>|$)/g;
const NOT_A_TURN = /^(<(local-command|bash)-|<task-notification>|\[Request interrupted|Caveat: The messages below)/;

/** The text of a message or of a tool result, which is a string or blocks. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return asText(content ?? '');
  const parts = recordsOf(content).map(({ type, text, tool_name: tool }) =>
    typeof text === 'string' ? text : `[${textOf(tool) ?? textOf(type) ?? 'block'}]`,
  );
  return asText(parts.join('\n'));
}

export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** What the user typed, without what Claude Code wrapped it in. Empty where they typed nothing. */
export function typedText(content: unknown): string {
  const blocks = Array.isArray(content) ? content.map((block: unknown) => [block]) : [content];
  const typed = blocks
    .map((block) => contentText(block).replace(ADDED_BY_HARNESS, ''))
    .join('\n')
    .trim();
  if (NOT_A_TURN.test(typed)) return '';
  if (!typed.startsWith('<command-')) return typed;
  const name = tagged(typed, 'command-name') ?? tagged(typed, 'command-message')?.split(' ')[0] ?? '';
  return `/${name.replace(/^\//, '')} ${tagged(typed, 'command-args') ?? ''}`.trim();
}

export function usageOf(value: unknown): Usage | null {
  const usage = recordOf(value);
  if (usage.input_tokens === undefined && usage.output_tokens === undefined) return null;
  return {
    input: amountOf(usage.input_tokens) ?? 0,
    output: amountOf(usage.output_tokens) ?? 0,
    cacheWrite: amountOf(usage.cache_creation_input_tokens) ?? 0,
    cacheRead: amountOf(usage.cache_read_input_tokens) ?? 0,
  };
}

/** The totals in stream-json's last row. Its `usage` covers the main loop alone, and serves only old versions. */
export function reportedUsage(row: Row): Usage | null {
  const models = recordsOf(Object.values(recordOf(row.modelUsage)));
  if (models.length === 0) return usageOf(row.usage);
  return totalUsage(
    models.map((model) => ({
      input: amountOf(model.inputTokens) ?? 0,
      output: amountOf(model.outputTokens) ?? 0,
      cacheWrite: amountOf(model.cacheCreationInputTokens) ?? 0,
      cacheRead: amountOf(model.cacheReadInputTokens) ?? 0,
    })),
  );
}

export function calleeOf(block: Row): Pick<CallStep, 'kind' | 'name' | 'input'> {
  const [tool, input] = [textOf(block.name) ?? 'unknown', recordOf(block.input)];
  if (tool === 'Agent' || tool === 'Task')
    return { kind: 'agent', name: textOf(input.subagent_type) ?? 'general-purpose', input };
  const skill = tool === 'Skill' ? (textOf(input.skill) ?? textOf(input.command)) : undefined;
  return skill ? { kind: 'skill', name: skill.replace(/^\//, ''), input } : { kind: 'tool', name: tool, input };
}
