import { unique } from '../../collections';
import { namesOf } from '../../graph/references';
import { mainModelOf, modelOf, priceOf } from '../../loop/pricing';
import { LoopfoldError } from '../../problem';
import { ownersOf } from '../../project/owners';
import { readProject } from '../../project/read-project';
import { applyEdits, folderOf, joinPath, realPathOf, textAt } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { freeName, lineEndingOf, slugOf, withLineEnding } from '../../text';
import { callerLines, worstFirst } from '../boundary/common-lines';
import { mergeLines } from '../boundary/merge-lines';
import { reachLines, refuseSplitDenial } from '../boundary/reach-lines';
import { rewriteConfigCalls } from '../callers/config-calls';
import { updateManifests } from '../callers/manifests';
import { asAgent, asOwnPart } from '../callers/rewrites';
import { rewriteReferences, rewriteTextCalls } from '../callers/text-calls';
import type { ChangeOf, ChangeResult } from '../change';
import { Draft } from '../editing/draft';
import { renderFields } from '../editing/frontmatter-edits';
import { removeFromManifest, setInManifest } from '../editing/manifest-edits';
import { moveOwnership } from '../editing/owner-edits';
import { findSubagent } from '../find-agent';
import { mergeFields } from './merge-fields';
import { mergePrompts } from './merge-prompts';

function refuse(message: string, nextStep: string): never {
  throw new LoopfoldError({ code: 'bad-merge', message, nextStep });
}

function membersOf(project: Project, change: ChangeOf<'merge'>): [Agent, ...Agent[]] {
  const [first, ...others] = unique(change.agents.map((reference) => findSubagent(project, reference)));
  return first && others.length > 0
    ? [first, ...others]
    : refuse('A merge needs two different subagents.', 'Name another one.');
}

function pathFor(members: Agent[], name: string): string {
  return joinPath(folderOf(members[0]?.path ?? ''), `${name}.md`);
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
  const path = pathFor(members, name);
  const draft = new Draft(project.tree);

  const calls = rewriteTextCalls(project, draft, members, asAgent(callName));
  const { hooks } = rewriteConfigCalls({ project, draft, agents: members, successor });
  const parts = members.map((member) => {
    const others = members.filter((other) => other.name !== member.name).flatMap(namesOf);
    const whole = textAt(project.tree, member.path) ?? '';
    const { text, rewritten, doubtful } = rewriteReferences(member.path, whole, others, asOwnPart);
    calls.rewritten.push(...rewritten);
    calls.doubtful.push(...doubtful);
    const hasNamesake = members.some((other) => other !== member && other.name === member.name);
    return { name: hasNamesake ? member.path : member.name, prompt: text.slice(whole.length - member.body.length) };
  });
  const { prompt, sharedPassages } = mergePrompts(parts);
  const { fields, disputed } = mergeFields(project, members);
  const description =
    unique(members.map((member) => member.description.replace(/(?<=\w)$/, '.')))
      .join(' ')
      .trim() || name;
  const frontmatter = renderFields({ name, description, ...fields, model: model === 'inherit' ? undefined : model });

  const paths = members.map((member) => member.path);
  for (const old of paths.filter((other) => other !== path)) draft.remove(old);
  draft.write(
    path,
    withLineEnding(`---\n${frontmatter}---\n\n${prompt}\n`, lineEndingOf(textAt(project.tree, first.path) ?? '')),
  );
  for (const member of members) removeFromManifest(project, draft, member);
  if (members.some(({ handoff }) => handoff)) setInManifest(draft, ['agents', callName], { handoff: true });
  updateManifests(project, draft, paths, { kind: 'agent', path });
  moveOwnership(project.tree, draft, { from: paths, to: path, owners: owner?.split(/ +/) ?? [] });

  const edits = draft.edits();
  const after = readProject(applyEdits(project.tree, edits));
  const agent = after.agents.find(
    (other) => realPathOf(after.tree, other.path) === realPathOf(after.tree, path),
  ) as Agent;
  const merged = { before: project, after, members, agent, sharedPassages, disputed };
  return {
    title: `Merge ${members.map((member) => member.name).join(' + ')}`,
    tree: after.tree,
    edits,
    boundary: worstFirst([...mergeLines(merged), ...reachLines(merged, hooks), ...callerLines(calls)]),
    successions: members.map((member) => ({ from: member.callName, to: successor })),
    touches: members.map((member) => member.callName),
    toolsGained: [],
  };
}
