import { unique } from '../../collections';
import { agentNamesIn, findReferences, isCall, resolveName } from '../../graph/references';
import { canUse, listedCallees } from '../../project/access';
import { promptOf } from '../../project/origin';
import { ownersOf } from '../../project/owners';
import { readProject } from '../../project/read-project';
import { FOLDED_FROM } from '../../project/skills';
import { parseMcpName } from '../../project/tool-names';
import { applyEdits, realPathOf, textAt } from '../../project/tree';
import type { Agent, Project, Skill } from '../../project/types';
import { lineEndingOf, listNames, withLineEnding } from '../../text';
import { callerGrantLine } from '../boundary/caller-grant';
import { callerLines, worstFirst } from '../boundary/common-lines';
import { foldLines, lostInSkill } from '../boundary/fold-lines';
import { shortcutLines } from '../boundary/shortcuts';
import { isReplaced, rewriteConfigCalls } from '../callers/config-calls';
import { followFiles } from '../callers/file-references';
import { deniedTo, grantTools, workingTools } from '../callers/grants';
import { updateManifests } from '../callers/manifests';
import { enableSkill, routingLines } from '../callers/program-calls';
import { asSkill } from '../callers/rewrites';
import { rewriteTextCalls } from '../callers/text-calls';
import type { BoundaryLine, ChangeOf, ChangeResult } from '../change';
import { removeAgent } from '../editing/agent-edits';
import { Draft } from '../editing/draft';
import { renderFields } from '../editing/frontmatter-edits';
import { trimBlankLines } from '../editing/markdown';
import { moveOwnership } from '../editing/owner-edits';
import { findChangeable } from '../find-agent';
import { carryBelongings } from './belongings';
import { offerDissolve } from './dissolve';
import { placeSkill, type SkillPlace } from './skill-place';
import { describeSkill, keepLiteral } from './skill-text';
import { splitReferences } from './split-references';

/** Returns whether the skill has files that it must read. */
function writeSkill(project: Project, draft: Draft, agent: Agent, place: SkillPlace, notes: string[]): boolean {
  const { description, overflow } = describeSkill(agent);
  const parts = [...notes, trimBlankLines(agent.body), overflow && `## Full description\n\n${overflow}`];
  const { body, references } = splitReferences(withLineEnding(parts.filter(Boolean).join('\n\n'), '\n'));
  const fields = renderFields({ name: place.name, description, metadata: { [FOLDED_FROM]: agent.name } });
  const lineEnding = lineEndingOf(textAt(project.tree, agent.path) ?? '');
  draft.write(
    place.path,
    withLineEnding(`---\n${fields}---\n\n${keepLiteral(body)}\n`, lineEnding),
    agent.origin ? undefined : agent.path,
  );
  for (const [path, text] of references) draft.write(`${place.folder}/${path}`, withLineEnding(text, lineEnding));
  return references.size > 0;
}

/** The agents that the folded one delegates to, which whoever follows its skill must be able to call. */
function calleesOf(project: Project, agent: Agent): string[] {
  const { file } = promptOf(project, agent);
  if (!canUse(project, agent, 'Agent')) return [];
  const written = findReferences(file, agentNamesIn(project, file)).filter(isCall);
  const names = [...(listedCallees(agent) ?? []), ...written.map(({ name }) => name)];
  const callees = names.flatMap((name) => resolveName(project, name, agent.path));
  return unique(
    callees.filter((callee) => callee !== agent && callee !== project.mainAgent).map(({ callName }) => callName),
  );
}

function callingSubagents(project: Project, agent: Agent, rewritten: Agent[]): Agent[] {
  return project.agents.filter((other) => {
    const isListed = listedCallees(other)?.some((name) => isReplaced({ project, agents: [agent] }, name, other.path));
    const asks = rewritten.includes(other) && canUse(project, other, 'Agent');
    return other !== agent && other !== project.mainAgent && (isListed || asks);
  });
}

function* wiringLines(
  place: SkillPlace,
  { forkedSkills, hooks }: ReturnType<typeof rewriteConfigCalls>,
): Generator<BoundaryLine> {
  if (forkedSkills.length > 0) {
    const message = `${listNames(forkedSkills.map(({ path }) => path))} now forks into a general-purpose context, with every tool, and loads the skill there.`;
    yield {
      id: 'forked-skills',
      status: 'changed',
      title: 'Other skills ran inside it',
      message,
      evidence: forkedSkills,
    };
  }
  if (hooks.length > 0) {
    const message =
      'A skill has no start or stop event, so these hooks no longer fire for this work. It is taken out of their matchers, and a hook that matched nothing else is removed.';
    const rule = 'No hook runs when you start or finish this skill. Check your own result before you report it.';
    yield lostInSkill(
      place,
      { id: 'hook-matchers', title: 'Hooks ran when it started or stopped', message, evidence: hooks },
      rule,
    );
  }
}

/** Turns a subagent into a skill of the main loop. */
export function fold(project: Project, change: ChangeOf<'fold'>): ChangeResult {
  const agent = findChangeable(project, change.agent);
  const place = placeSkill(project, agent);
  const successor = { kind: 'skill', name: place.callName } as const;
  const draft = new Draft(project.tree);

  const belongings = carryBelongings({ project, draft, agent, place });
  const readsFiles = writeSkill(project, draft, agent, place, belongings.notes);
  const calls = rewriteTextCalls(project, draft, [agent], asSkill(place.callName));
  const wiring = rewriteConfigCalls({ project, draft, agents: [agent], successor });
  const programLines = enableSkill(draft, agent, place.name);

  const ownTools = workingTools(project, agent).map((tool) => {
    const server = parseMcpName(tool)?.server ?? '';
    return tool.replace(`mcp__${server}`, `mcp__${belongings.renamedServers.get(server) ?? server}`);
  });
  const needed = unique(['Skill', ...ownTools, ...(readsFiles ? ['Read'] : [])]);
  const callees = calleesOf(project, agent);
  const granted = grantTools(draft, project.mainAgent, needed, callees).filter((tool) => tool !== 'Skill');
  const callerGrants = callingSubagents(project, agent, calls.callers).map((caller): BoundaryLine => {
    const denied = deniedTo(caller, needed);
    const allowed = needed.filter((tool) => !denied.includes(tool));
    return callerGrantLine(caller, place.callName, grantTools(draft, caller, allowed, callees), denied);
  });
  removeAgent(draft, agent);
  const removed = agent.origin ? [] : [agent.path];
  updateManifests(project, draft, removed, { kind: 'skill', path: place.folder });
  moveOwnership(project.tree, draft, {
    from: removed,
    to: `${place.folder}/`,
    owners: ownersOf(project.tree, agent.path),
  });
  const fileLines = followFiles(project, draft, [agent], place.path);

  const edits = draft.edits();
  const after = readProject(applyEdits(project.tree, edits));
  const skill = after.skills.find(
    ({ path }) => realPathOf(after.tree, path) === realPathOf(after.tree, place.path),
  ) as Skill;
  // A main loop without a tool list gains the servers that were inline, with no edit to show for it.
  const reached = ownTools.filter((tool) => !canUse(project, project.mainAgent, tool));
  const gained = unique([...granted, ...reached]).filter((tool) => canUse(after, after.mainAgent, tool));
  return {
    title: `Fold ${agent.name}`,
    tree: after.tree,
    edits,
    boundary: worstFirst([
      ...shortcutLines(after, gained),
      ...foldLines({
        before: project,
        after,
        agent,
        skill,
        needed,
        gained,
        calls: [...calls.rewritten, ...calls.doubtful],
      }),
      ...routingLines(project, after.tree, [agent], 'Remove what routes to it.'),
      ...programLines,
      ...belongings.lines,
      ...wiringLines(place, wiring),
      ...callerGrants,
      ...fileLines,
      ...callerLines(calls),
    ]),
    successions: [{ from: agent.callName, to: successor }],
    touches: [agent.callName],
    toolsGained: gained,
    followUp: offerDissolve(agent, after, skill),
  };
}
