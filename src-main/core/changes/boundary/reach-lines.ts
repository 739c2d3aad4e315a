import { LoopfoldError } from '../../problem';
import { canCall, holderOf, mainHolder, subagentsOf } from '../../project/access';
import { addressOf } from '../../project/origin';
import { SETTINGS_PATHS } from '../../project/settings';
import { parseToolRule } from '../../project/tool-names';
import { textAt } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { listNames } from '../../text';
import type { Evidence } from '../callers/text-calls';
import type { BoundaryLine } from '../change';
import type { Merged } from './merge-lines';
import { systemPromptPath } from './shortcuts';

function listAgents(agents: Agent[]): string {
  return listNames(agents.map(({ name }) => name));
}

function rulesNaming(project: Project, kind: 'allow' | 'ask' | 'deny', agent: Agent): string[] {
  return project.permissions[kind].filter((rule) => {
    const { tool, args } = parseToolRule(rule);
    return tool === 'Agent' && args?.some((name) => name === agent.callName || name === agent.name);
  });
}

function settingsHolding(project: Project, rule = ''): string | undefined {
  return SETTINGS_PATHS.find((path) => textAt(project.tree, path)?.includes(rule));
}

/** One agent cannot be both denied and open, and either choice would change what the user decided. */
export function refuseSplitDenial(project: Project, members: Agent[]): void {
  const denied = members.filter((member) => rulesNaming(project, 'deny', member).length > 0);
  const open = members.filter((member) => !denied.includes(member));
  if (!denied[0] || open.length === 0) return;
  const [rule] = rulesNaming(project, 'deny', denied[0]);
  throw new LoopfoldError({
    code: 'merge-denied-member',
    file: settingsHolding(project, rule),
    message: `The settings deny ${listAgents(denied)} but not ${listAgents(open)}. One merged agent would either shut out the second or let in the first.`,
    nextStep: `Remove \`${rule}\` from \`permissions.deny\` with an edit, or leave ${listAgents(denied)} out of the merge.`,
  });
}

/** Whoever could call only some of the members can now call all of their work, or none. */
export function* reachLines({ before, after, members, agent }: Merged, hooks: Evidence[]): Generator<BoundaryLine> {
  const successors = new Map(after.agents.map((other) => [other.id, other]));
  const callers = subagentsOf(before).filter((other) => !members.includes(other));
  for (const holder of [mainHolder(before), ...callers.map((caller) => holderOf(before, caller))]) {
    const reached = members.filter(({ callName }) => canCall(before, holder, callName));
    if (reached.length === 0) continue;
    const now = holder.isMain
      ? mainHolder(after)
      : { ...holder, agent: successors.get(holder.agent?.id ?? '') ?? null };
    const stillReaches = canCall(after, now, agent.callName);
    if (stillReaches && reached.length === members.length) continue;
    const [caller, path] = [
      holder.isMain ? 'The main loop' : holder.agent?.name,
      holder.agent && !holder.isMain ? addressOf(holder.agent) : systemPromptPath(after),
    ];
    const barred = listAgents(members.filter((member) => !reached.includes(member)));
    yield {
      id: `reach:${holder.agent?.id ?? 'main'}`,
      status: 'lost',
      title: `${caller} could call ${reached.map(({ name }) => name).join(' and ')}${barred && ' only'}`,
      message: stillReaches
        ? `Through \`${agent.name}\` it now also reaches the work of ${barred}.`
        : `A deny rule now covers \`${agent.name}\`, so it can no longer reach the work of ${listAgents(reached)}.`,
      evidence: [{ path: holder.agent?.path ?? path }],
      rule: {
        path,
        text: stillReaches
          ? `Never ask \`${agent.callName}\` for the work of its ${barred} part.`
          : `You cannot call \`${agent.callName}\`. Where a step needs it, say so and stop.`,
      },
      guard: {},
    };
  }
  for (const [kind, effect] of [
    ['ask', 'asks first for'],
    ['allow', 'approves'],
  ] as const) {
    const named = members.filter((member) => rulesNaming(before, kind, member).length > 0);
    if (!named[0] || named.length === members.length) continue;
    const [rule] = rulesNaming(before, kind, named[0]);
    yield {
      id: `permission:${kind}`,
      status: 'changed',
      title: `An ${kind} rule named only some members`,
      message: `\`${rule}\` now ${effect} all of the work of \`${agent.name}\`.`,
      evidence: [{ path: settingsHolding(before, rule) ?? agent.path, text: rule }],
    };
  }
  if (hooks.length > 0) {
    const message = `Hooks that matched a member now fire for all of the work of \`${agent.name}\`.`;
    yield { id: 'hook-matchers', status: 'changed', title: 'Hooks ran for one member', message, evidence: hooks };
  }
}
