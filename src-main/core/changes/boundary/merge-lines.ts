import { unique } from '../../collections';
import { mainModelOf, modelOf } from '../../loop/pricing';
import { canUse } from '../../project/access';
import { addressOf } from '../../project/origin';
import { ownersOf } from '../../project/owners';
import { isOwnTool, WRITE_TOOLS } from '../../project/tool-names';
import type { Agent, Project } from '../../project/types';
import { estimateTokens, listNames, listWords, plural } from '../../text';
import { workingTools } from '../callers/grants';
import type { BoundaryLine } from '../change';
import { citeField, isReviewer, priceChange } from './common-lines';
import { findConflicts, statementsIn } from './conflicts';
import { lostDenials, lostScopes } from './scopes';
import { isLookup } from './shortcuts';

export interface Merged {
  before: Project;
  after: Project;
  members: Agent[];
  agent: Agent;
  sharedPassages: number;
  disputed: string[];
}

function lostInAgent(
  agent: Agent,
  line: Omit<BoundaryLine, 'status'>,
  rule: string,
  forbiddenTools?: string[],
): BoundaryLine {
  return {
    ...line,
    status: 'lost',
    rule: { path: addressOf(agent), text: rule },
    guard: { agents: [agent.callName], forbiddenTools },
  };
}

function* memberLines({ before, after, agent }: Merged, member: Agent): Generator<BoundaryLine> {
  const { name } = member;
  const gained = workingTools(after, agent).filter((tool) => !canUse(before, member, tool));
  const writers = gained.filter((tool) => WRITE_TOOLS.includes(tool) || (isOwnTool(tool) && !isLookup(tool)));
  const line = {
    id: `tools:${member.id}`,
    title: `${name} could use only its own tools`,
    message: `Its work now runs beside ${listNames(gained)}.`,
    evidence: citeField(before, member, member.tools ? 'tools' : 'disallowedTools'),
  };
  if (writers.length > 0)
    yield lostInAgent(agent, line, `For the ${name} part alone, do not use ${listNames(writers, 20)}.`, writers);
  else if (gained.length > 0) yield { ...line, status: 'changed' };

  for (const { tool, message, limit } of lostScopes([before, member], [after, agent])) {
    const scope = { id: `scope:${member.id}:${tool}`, title: `${name}’s use of ${tool} was limited`, message };
    yield lostInAgent(agent, { ...scope, evidence: line.evidence }, `For the ${name} part, ${limit}.`);
  }
  const undenied = lostDenials([before, member], [after, agent]);
  if (undenied.length > 0) {
    const denial = {
      id: `deny-list:${member.id}`,
      title: `${name} was denied some uses of its tools`,
      message: `The other members need ${listNames(undenied)}, so the denial no longer binds.`,
      evidence: citeField(before, member, 'disallowedTools'),
    };
    yield lostInAgent(agent, denial, `For the ${name} part, do not use ${listNames(undenied, 20)}.`);
  }

  if (isReviewer(member)) {
    const message = 'It may now review work that the same context has just done.';
    const review = {
      id: `independence:${member.id}`,
      title: `${name} reviewed with fresh eyes`,
      message,
      evidence: [{ path: member.path }],
    };
    yield lostInAgent(
      agent,
      review,
      `In the ${name} part, read the work again from its source, and rely on nothing that you concluded earlier.`,
    );
  }
}

function modelLine({ before, members, agent }: Merged): BoundaryLine {
  const main = mainModelOf(before);
  const model = modelOf(agent, main);
  const moves = members
    .filter((member) => modelOf(member, main) !== model)
    .map(
      (member) =>
        `${member.name} moves from ${modelOf(member, main)} to ${model}. ${priceChange(modelOf(member, main), model)}`,
    );
  return {
    id: 'model',
    status: moves.length > 0 ? 'changed' : 'kept',
    title: moves.length > 0 ? 'Each had its own model' : 'Same model',
    message: moves.join(' ') || `It still runs on ${model}.`,
    evidence: members.flatMap((member) => citeField(before, member, 'model')),
  };
}

function* conflictLines({ before, members, agent }: Merged): Generator<BoundaryLine> {
  const statements = members.map((member) => statementsIn(before, member));
  const conflicts = members.flatMap((one, at) =>
    members.slice(at + 1).flatMap((other, later) =>
      findConflicts(statements[at] ?? [], statements[at + 1 + later] ?? []).map(([first, second]) => ({
        one,
        other,
        first,
        second,
      })),
    ),
  );
  for (const [index, { one, other, first, second }] of conflicts.slice(0, 10).entries()) {
    const message = `${one.name} says “${first.text}” but ${other.name} says “${second.text}” Both are in the merged prompt.`;
    const rule = `“${first.text}” applies only in the ${one.name} part, and “${second.text}” only in the ${other.name} part.`;
    yield lostInAgent(
      agent,
      { id: `conflict:${index + 1}`, title: 'Conflicting rules were kept apart', message, evidence: [first, second] },
      rule,
    );
  }
}

export function* mergeLines(merged: Merged): Generator<BoundaryLine> {
  const { before, after, members, agent, sharedPassages, disputed } = merged;
  const evidence = members.map(({ path }) => ({ path }));
  yield* conflictLines(merged);
  for (const member of members) yield* memberLines(merged, member);
  yield modelLine(merged);
  yield {
    id: 'context',
    status: 'changed',
    title: 'Each had a context of its own',
    message: `One context now carries about ${estimateTokens(agent.body)} tokens of instructions, with ${plural(sharedPassages, 'shared passage')} stated once. No handoff lies between the members.`,
    evidence,
  };
  const reporters = members.filter(({ handoff }) => !handoff).map(({ name }) => name);
  if (agent.handoff && reporters.length > 0) {
    const message = `The merged agent takes over the conversation, also for the work of ${listNames(reporters)}.`;
    yield { id: 'handoff', status: 'changed', title: 'Only some members talked to the user', message, evidence };
  }
  for (const key of disputed) {
    const outcome =
      agent.fields[key] === undefined ? 'has none' : `has \`${JSON.stringify(agent.fields[key])}\` for all of its work`;
    const message = `The members disagreed, and the merged agent ${outcome}.`;
    yield {
      id: key,
      status: 'changed',
      title: `Each had its own ${key}`,
      message,
      evidence: members.flatMap((member) => citeField(before, member, key)),
    };
  }
  const [former, owners] = [
    unique(members.flatMap(({ path }) => ownersOf(before.tree, path))),
    ownersOf(after.tree, agent.path),
  ];
  if (former.length > 0) {
    const isSame = members.every(({ path }) => ownersOf(before.tree, path).join() === owners.join());
    const message = `CODEOWNERS gives the merged agent to ${listWords(owners)}.`;
    yield {
      id: 'owner',
      status: isSame ? 'kept' : 'changed',
      title: `Owned by ${listWords(former)}`,
      message,
      evidence,
    };
  }
  yield {
    id: 'tools-gained',
    status: 'kept',
    title: 'The main loop gains no tool',
    message: 'It still has to delegate this work.',
    evidence,
  };
}
