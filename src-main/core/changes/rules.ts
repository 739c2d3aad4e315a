import { oneLine } from '../text';
import { textAt } from '../project/tree';
import { asAgent, asSkill } from './callers/rewrites';
import { rewriteReferences } from './callers/text-calls';
import type { BoundaryLine, Rule } from './change';
import { chainOf, type Variant } from './plan';

/** A line's rule as it has to read in a later variant, where the agents that it names may have been merged or folded. */
export function currentRule({ rule }: BoundaryLine, from: Variant, newest: Variant): Rule | null {
  if (!rule) return null;
  let { path, text } = rule;
  for (const { result, previous, project } of chainOf(newest).slice(chainOf(from).length)) {
    for (const { from: name, to } of result?.successions ?? []) {
      text = rewriteReferences(path, text, [name], to.kind === 'skill' ? asSkill(to.name) : asAgent(to.name)).text;
      const movedWithIt = previous?.project.agents.some((agent) => agent.callName === name && agent.path === path);
      const successors = to.kind === 'skill' ? project.skills : project.agents;
      if (movedWithIt) path = successors.find(({ callName }) => callName === to.name)?.path ?? path;
    }
  }
  return { path, text };
}

export function isRuleWritten(rule: Rule | null, newest: Variant): boolean {
  return rule !== null && oneLine(textAt(newest.project.tree, rule.path) ?? '').includes(oneLine(rule.text));
}
