import { unique } from '../../collections';
import { canUse } from '../../project/access';
import { parseToolRule, ruleCovers } from '../../project/tool-names';
import type { Agent, Project } from '../../project/types';
import { listNames } from '../../text';

/** A context's tool lists, in the project where they apply. A null agent is a main loop with every tool. */
type Context = [project: Project, agent: Agent | null];

export interface LostScope {
  tool: string;
  message: string;
  /** The limit as an instruction, without its full stop. */
  limit: string;
}

function isScoped(rule: string): boolean {
  const { tool, args } = parseToolRule(rule);
  return tool !== 'Agent' && args !== null && args.join() !== '*';
}

/** The rules that limit a tool, such as `Bash(git diff:*)`. Null where it may be used for anything. */
function scopesOf(agent: Agent | null, tool: string): string[] | null {
  const rules = agent?.tools?.filter((rule) => ruleCovers(rule, tool));
  return rules?.every(isScoped) ? rules : null;
}

/** Tools that one context could use only for some things, and that the other may use for more. */
export function lostScopes([before, old]: Context, [after, current]: Context): LostScope[] {
  const tools = unique((old?.tools ?? []).filter(isScoped).map((rule) => parseToolRule(rule).tool));
  return tools.flatMap((tool) => {
    const [own, now] = [scopesOf(old, tool), scopesOf(current, tool)];
    if (!own || !canUse(before, old, tool) || !canUse(after, current, tool)) return [];
    const extra = now?.filter((rule) => !own.includes(rule));
    if (extra?.length === 0) return [];
    const reach = extra ? `\`${tool}\` also for ${listNames(extra)}` : `unrestricted \`${tool}\``;
    const message = `It was limited to ${listNames(own)}. Its work now runs with ${reach}.`;
    return [{ tool, message, limit: `use \`${tool}\` only for ${listNames(own, Infinity)}` }];
  });
}

/** Denials of part of a tool, such as `Bash(rm:*)`, that no longer bind. */
export function lostDenials([before, old]: Context, [after, current]: Context): string[] {
  const denials = [...(current?.disallowedTools ?? []), ...after.permissions.deny];
  return (old?.disallowedTools ?? []).filter(
    (rule) => isScoped(rule) && !denials.includes(rule) && canUse(before, old, rule) && canUse(after, current, rule),
  );
}
