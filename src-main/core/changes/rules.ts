import { oneLine } from '../text';
import { addressOf, agentAt } from '../project/origin';
import { textAt } from '../project/tree';
import type { Project } from '../project/types';
import { ROUTING_LINE } from './callers/program-calls';
import { asAgent, asSkill } from './callers/rewrites';
import { rewriteReferences } from './callers/text-calls';
import type { BoundaryLine, FollowUp, Rule } from './change';
import { appendAt } from './editing/agent-edits';
import { Draft } from './editing/draft';
import { chainOf, type Variant } from './plan';

/** A line's rule as it has to read in a later variant, where the agents that it names may have been merged or folded. */
export function currentRule({ rule }: BoundaryLine, from: Variant, newest: Variant): Rule | null {
  if (!rule) return null;
  let { path, text } = rule;
  for (const { result, previous, project } of chainOf(newest).slice(chainOf(from).length)) {
    for (const { from: name, to } of result?.successions ?? []) {
      text = rewriteReferences(path, text, [name], to.kind === 'skill' ? asSkill(to.name) : asAgent(to.name)).text;
      const movedWithIt = previous?.project.agents.some(
        (agent) => agent.callName === name && addressOf(agent) === path,
      );
      const agent = to.kind === 'agent' && project.agents.find(({ callName }) => callName === to.name);
      if (movedWithIt)
        path = agent ? addressOf(agent) : (project.skills.find(({ callName }) => callName === to.name)?.path ?? path);
    }
  }
  return { path, text };
}

export function isRuleWritten(rule: Rule | null, { project }: Variant): boolean {
  if (rule === null) return false;
  return oneLine(agentAt(project, rule.path)?.body ?? textAt(project.tree, rule.path) ?? '').includes(
    oneLine(rule.text),
  );
}

/** The texts of the files once a rule is written into them. */
export function filesWithRule({ tree }: Project, { path, text }: Rule): FollowUp['files'] {
  const draft = new Draft(tree);
  appendAt(draft, path, text);
  return draft.edits().map((edit) => ({ path: edit.path, text: edit.after }));
}

/** Lines of the user's program that a change listed, and that no later edit has taken out. */
export function routingLeft(newest: Variant): BoundaryLine['evidence'] {
  return chainOf(newest)
    .filter(({ step }) => step?.change.kind !== 'as-tool')
    .flatMap(({ result }) => result?.boundary.find(({ id }) => id === ROUTING_LINE)?.evidence ?? [])
    .filter(({ path, text }) => text && /\w{3}/.test(text) && textAt(newest.project.tree, path)?.includes(text));
}
