import { unique } from '../../collections';
import { namesOf } from '../../graph/references';
import { mainModelOf, modelOf, priceOf } from '../../loop/pricing';
import { LoopfoldError } from '../../problem';
import { bodyLine, promptOf } from '../../project/origin';
import { ownersOf } from '../../project/owners';
import { readProject } from '../../project/read-project';
import { applyEdits, realPathOf } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { freeName, slugOf } from '../../text';
import { callerLines, worstFirst } from '../boundary/common-lines';
import { mergeLines } from '../boundary/merge-lines';
import { reachLines, refuseSplitDenial } from '../boundary/reach-lines';
import { rewriteConfigCalls } from '../callers/config-calls';
import { followFiles, repoint } from '../callers/file-references';
import { updateManifests } from '../callers/manifests';
import { routingLines } from '../callers/program-calls';
import { asAgent, asOwnPart } from '../callers/rewrites';
import { rewriteReferences, rewriteTextCalls } from '../callers/text-calls';
import type { ChangeOf, ChangeResult } from '../change';
import { Draft } from '../editing/draft';
import { moveOwnership } from '../editing/owner-edits';
import { findChangeable } from '../find-agent';
import { mergeFields } from './merge-fields';
import { mergePrompts } from './merge-prompts';
import { pathFor, writeMerged } from './write-merged';

function refuse(message: string, nextStep: string): never {
  throw new LoopfoldError({ code: 'bad-merge', message, nextStep });
}

function membersOf(project: Project, change: ChangeOf<'merge'>): [Agent, ...Agent[]] {
  const [first, ...others] = unique(change.agents.map((reference) => findChangeable(project, reference)));
  const homeOf = ({ origin }: Agent): string =>
    origin?.kind === 'code' ? `program ${origin.program}` : (origin?.kind ?? 'file');
  if (first && others.some((other) => homeOf(other) !== homeOf(first)))
    refuse(
      'These agents are defined in different ways, or by different programs.',
      'Merge agents that lie together, or fold them.',
    );
  return first && others.length > 0
    ? [first, ...others]
    : refuse('A merge needs two different subagents.', 'Name another one.');
}

/** Fills in what the user left open: the members' names joined, their dearest model, and all of their owners. */
export function completeMerge(project: Project, change: ChangeOf<'merge'>): ChangeOf<'merge'> {
  const members = membersOf(project, change);
  const isTaken = (name: string): boolean =>
    project.agents.some((agent) => agent.name === name && !members.includes(agent)) ||
    (project.tree.files.has(pathFor(members, name)) && !members.some(({ path }) => path === pathFor(members, name)));
  const name =
    change.name || freeName(slugOf(unique(members.map((member) => member.name)).join('-')) || 'merged', isTaken);
  if (slugOf(name, 64) !== name)
    refuse(`"${name}" is not a valid agent name.`, 'Use up to 64 lowercase letters, digits and hyphens.');
  if (isTaken(name)) refuse(`Another agent or file is already called "${name}".`, 'Choose another name.');
  const priceFor = (member: Agent): number => priceOf(modelOf(member, mainModelOf(project)))?.output ?? Infinity;
  const dearest = members.reduce((best, member) => (priceFor(member) > priceFor(best) ? member : best));
  const owner =
    change.owner || unique(members.flatMap(({ path }) => ownersOf(project.tree, path))).join(' ') || undefined;
  if (owner && !/^[^\s#]*@[^\s#]+( +[^\s#]*@[^\s#]+)*$/.test(owner))
    refuse(`"${owner}" is not a CODEOWNERS owner.`, 'Give @team names or email addresses, separated by spaces.');
  return { ...change, name, model: change.model || (dearest.model ?? 'inherit'), owner };
}

/** Joins subagents into one, where the first of them lay. */
export function merge(project: Project, request: ChangeOf<'merge'>): ChangeResult {
  const members = membersOf(project, request);
  refuseSplitDenial(project, members);
  const [first] = members;
  const { name = '', model, owner } = completeMerge(project, request);
  const callName = first.callName.slice(0, -first.name.length) + name;
  const successor = { kind: 'agent', name: callName } as const;
  const draft = new Draft(project.tree);

  const calls = rewriteTextCalls(project, draft, members, asAgent(callName));
  const { hooks } = rewriteConfigCalls({ project, draft, agents: members, successor });
  const parts = members.map((member) => {
    const others = members.filter((other) => other.name !== member.name).flatMap(namesOf);
    // Blank lines stand for the rest of the file, so that evidence has the file's own line numbers.
    const above = '\n'.repeat(bodyLine(project, member) - 1);
    const { text, rewritten, doubtful } = rewriteReferences(
      promptOf(project, member).path,
      above + member.body,
      others,
      asOwnPart,
    );
    calls.rewritten.push(...rewritten);
    calls.doubtful.push(...doubtful);
    const hasNamesake = members.some((other) => other !== member && other.name === member.name);
    const [body, to] = [text.slice(above.length), pathFor(members, name)];
    return {
      name: hasNamesake ? member.path : member.name,
      prompt: member.origin ? body : repoint(project, body, { from: member.path, to, gone: members, successor: to }),
    };
  });
  const { prompt, sharedPassages } = mergePrompts(parts);
  const { fields, disputed } = mergeFields(project, members);
  const descriptions = unique(members.map((member) => member.description.replace(/(?<=\w)$/, '.'))).join(' ');
  // Examples in a description name the agent, and the model copies them.
  const description =
    rewriteReferences(first.path, descriptions, members.flatMap(namesOf), asAgent(callName)).text.trim() || name;
  const path = writeMerged(draft, members, {
    callName,
    fields: { name, description, ...fields, model: model === 'inherit' ? undefined : model },
    prompt,
  });
  const removed = first.origin ? [] : members.map((member) => member.path);
  updateManifests(project, draft, removed, { kind: 'agent', path });
  if (first.origin?.kind !== 'code')
    moveOwnership(project.tree, draft, { from: removed, to: path, owners: owner?.split(/ +/) ?? [] });
  const fileLines = followFiles(project, draft, members, path);

  const edits = draft.edits();
  const after = readProject(applyEdits(project.tree, edits));
  const agent = after.agents.find(
    (other) => other.name === name && realPathOf(after.tree, other.path) === realPathOf(after.tree, path),
  ) as Agent;
  const merged = { before: project, after, members, agent, sharedPassages, disputed };
  return {
    title: `Merge ${members.map((member) => member.name).join(' + ')}`,
    tree: after.tree,
    edits,
    boundary: worstFirst([
      ...mergeLines(merged),
      ...reachLines(merged, hooks),
      ...routingLines(
        project,
        after.tree,
        members.filter((member) => member.name !== name || member.origin?.kind === 'manifest'),
        `Route to \`${name}\` in their place.`,
      ),
      ...fileLines,
      ...callerLines(calls),
    ]),
    successions: members.map((member) => ({ from: member.callName, to: successor })),
    touches: members.map((member) => member.callName),
    toolsGained: [],
  };
}
