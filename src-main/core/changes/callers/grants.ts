import { canUse, listedCallees, serversOf } from '../../project/access';
import { parseToolRule, READ_TOOLS, ruleCovers } from '../../project/tool-names';
import type { Agent, Project } from '../../project/types';
import { updateAgent } from '../editing/agent-edits';
import type { Draft } from '../editing/draft';
import { editListField } from '../editing/frontmatter-edits';

const EVERYDAY_TOOLS = [...READ_TOOLS, 'Write', 'Edit', 'Bash', 'WebFetch', 'WebSearch'];

/** The tools that an agent really has, apart from delegation. One that inherits has the everyday ones and every server. */
export function workingTools(project: Project, agent: Agent | null): string[] {
  const inherits = !agent?.tools || agent.tools.includes('*');
  const listed = inherits
    ? [...EVERYDAY_TOOLS, ...serversOf(project, agent).map(({ id }) => `mcp__${id}`)]
    : agent.tools;
  return (listed ?? []).filter((rule) => parseToolRule(rule).tool !== 'Agent' && canUse(project, agent, rule));
}

function isHeld(rules: readonly string[], tool: string): boolean {
  return rules.some((rule) => rule === tool || (parseToolRule(rule).args === null && ruleCovers(rule, tool)));
}

/** The tools that an agent's `disallowedTools` takes away whole, whatever its `tools` lists. */
export function deniedTo({ disallowedTools }: Agent, tools: readonly string[]): string[] {
  return tools.filter((tool) => isHeld(disallowedTools, tool));
}

export function lacking(holder: Agent | null, tools: readonly string[]): string[] {
  const held = holder?.tools;
  return held ? tools.filter((tool) => !isHeld(held, tool)) : [];
}

/** Adds to an agent's `tools` what it lacks, and lets it call the given agents. Returns the tools added. */
export function grantTools(
  draft: Draft,
  holder: Agent | null,
  tools: readonly string[],
  callees: readonly string[] = [],
): string[] {
  if (!holder?.tools || holder.origin?.kind === 'user') return [];
  const added = lacking(holder, tools);
  const newCallees = listedCallees(holder) === null ? [] : callees.filter((name) => name !== holder.callName);
  updateAgent(draft, holder, (text) =>
    editListField(text, 'tools', (rules) => {
      const list = rules.find((rule) => parseToolRule(rule).tool === 'Agent');
      const names = [...new Set([...((list && parseToolRule(list).args) || []), ...newCallees])];
      if (newCallees.length === 0) return [...rules, ...added];
      const widened = `Agent(${names.join(', ')})`;
      return [...(list ? rules.map((rule) => (rule === list ? widened : rule)) : [...rules, widened]), ...added];
    }),
  );
  return added;
}
