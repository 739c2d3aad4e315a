import type { TraceFacts } from '../audit/facts';
import { sum, unique } from '../collections';
import { nodeName } from '../graph/types';
import { listingEntryOf } from '../loop/built-in-tools';
import type { McpTool } from '../loop/host';
import { canLoad, canUse } from '../project/access';
import { parseMcpName, parseToolRule } from '../project/tool-names';
import type { Agent, Project } from '../project/types';
import { estimateTokens, oneLine, shorten } from '../text';
import type { RunSummary } from '../trace/summary';
import { formerNames, idOf, LONGEST_DESCRIPTION, preloadersOf, skillOwners, skillsNamed } from './catalogue';
import type { Ratio, SkillRow, ToolRow, ToolUse } from './types';

/** A task with its stored runs. Skills go by call name. */
export interface TaskRuns {
  /** The skill whose own evals hold it. */
  owner: string | null;
  expects: string[];
  forbids: string[];
  runs: { passed: boolean; summary: Pick<RunSummary, 'hops' | 'toolCalls'> }[];
}

/** All that is known of a project beyond its files. */
export interface Observations {
  tasks: TaskRuns[];
  traffic: TraceFacts[];
  /** The projects that the runs and the traffic saw. Neither says anything of a skill that came later. */
  seenBy: { runs: Project; traffic: Project };
  /** By server id. Null where the server has not listed its tools. */
  servers: ReadonlyMap<string, Pick<McpTool, 'name' | 'description' | 'inputSchema'>[] | null>;
  contextTokens: number;
}

export function skillsLoadedBy({ hops }: Pick<RunSummary, 'hops'>): string[] {
  return hops.flatMap(([, to]) => (to.startsWith('skill:') ? [nodeName(to)] : []));
}

/** From a name to the places of the lists that hold it. */
function placesByName(lists: readonly string[][]): (names: string[]) => number[] {
  const entries = lists.flatMap((names, place) => unique(names).map((name) => ({ name, place })));
  const index = Map.groupBy(entries, ({ name }) => name);
  return (names) => unique(names.flatMap((name) => index.get(name)?.map(({ place }) => place) ?? []));
}

function ratio(count: number, of: number): Ratio | null {
  return of > 0 ? { count, of } : null;
}

export function skillRows(project: Project, { tasks, traffic, seenBy }: Observations): SkillRow[] {
  const runs = tasks.flatMap((task) => task.runs.map((run) => ({ task, ...run })));
  const runsUsing = placesByName(runs.map(({ summary }) => summary.hops.map(([, to]) => to)));
  const conversationsUsing = placesByName(
    traffic.map(({ skills, calls }) => [
      ...skills.map((name) => `skill:${name}`),
      ...calls.map(({ agent }) => `agent:${agent}`),
    ]),
  );
  const tasksNaming = placesByName(tasks.map(({ expects, forbids }) => [...expects, ...forbids]));
  const ownTasks = Map.groupBy(tasks, ({ owner }) => owner);

  return project.skills.map((skill) => {
    const { callName, kind, path } = skill;
    const preloaders = preloadersOf(project).get(skill) ?? [];
    const nodes = [`skill:${callName}`, ...preloaders.map(({ agent }) => `agent:${agent.callName}`)];
    const former = formerNames(skill).flatMap((name) => [`skill:${name}`, `agent:${name}`]);
    const using = runsUsing([...nodes, ...former]);
    const naming = tasksNaming([callName]).flatMap((place) => tasks[place] ?? []);
    const decisions = naming.flatMap(({ expects, runs: own }) =>
      own.map(({ summary }) => skillsLoadedBy(summary).includes(callName) === expects.includes(callName)),
    );
    const own = ownTasks.get(callName) ?? [];
    const outcomes = own.flatMap((task) => task.runs.map(({ passed }) => passed));
    const covering = [
      ...naming.filter(({ expects }) => expects.includes(callName)),
      ...using.flatMap((place) => runs[place]?.task ?? []),
    ];
    const isIn = (seen: Project): boolean => former.length > 0 || skillsNamed(seen, callName).length > 0;
    // Runs say nothing of how a description triggers once it has been rewritten.
    const isSameAsRun = skillsNamed(seenBy.runs, callName).some(({ description }) => description === skill.description);
    return {
      id: idOf(project, skill),
      kind,
      path,
      plugin: skill.plugin?.name ?? null,
      description: oneLine(
        skill.fields.description ? skill.description : shorten(skill.description, LONGEST_DESCRIPTION),
      ),
      owners: skillOwners(project, skill),
      listingTokens: canLoad(project, null, skill) ? estimateTokens(listingEntryOf(skill)) : 0,
      loadedTokens: estimateTokens(skill.body),
      runs: isIn(seenBy.runs) ? ratio(using.length, runs.length) : null,
      traffic: isIn(seenBy.traffic) ? ratio(conversationsUsing([...nodes, ...former]).length, traffic.length) : null,
      trigger: isSameAsRun ? ratio(decisions.filter(Boolean).length, decisions.length) : null,
      evals: { tasks: own.length, passes: ratio(outcomes.filter(Boolean).length, outcomes.length) },
      sharedTasks: unique(covering).filter(({ owner }) => owner !== callName).length,
    };
  });
}

function totalsByTool(uses: [string, ToolUse][]): Map<string, ToolUse> {
  return new Map(
    [...Map.groupBy(uses, ([name]) => name)].map(([name, own]) => [
      name,
      { calls: sum(own.map(([, { calls }]) => calls)), errors: sum(own.map(([, { errors }]) => errors)) },
    ]),
  );
}

/** A tool of a server that the project does not define is held only by those who name it. */
export function isHeld(
  project: Project,
  agent: Agent | null,
  { name, server }: Pick<ToolRow, 'name' | 'server'>,
): boolean {
  const isDefined = server === null || project.servers.some(({ id }) => id === server);
  return (isDefined || Boolean(agent?.tools)) && canUse(project, agent, name);
}

/** The tools that servers list, that agents name on servers with no listing, and that were seen in use. */
export function toolRows(
  project: Project,
  { tasks, traffic, servers }: Observations,
  builtIn: readonly { name: string; description?: string }[],
): ToolRow[] {
  const runs = tasks.flatMap((task) => task.runs);
  // A call with no fixture, or to a name that is no tool, says nothing of a tool's own errors.
  const calls = runs.flatMap(({ summary }) => summary.toolCalls).filter(({ source }) => source !== 'refused');
  const inRuns = totalsByTool(
    calls.map(({ name, isError, source }) => [
      name,
      { calls: 1, errors: Number(isError && (source === 'live' || source === 'fixture')) },
    ]),
  );
  const inTraffic = totalsByTool(traffic.flatMap(({ tools }) => Object.entries(tools)));
  const listed = [...servers.values()].flatMap((tools) => tools ?? []);
  const definitions = new Map<string, { description?: string }>([
    ...builtIn.map((tool) => [tool.name, tool] as const),
    ...listed.map(
      ({ name, description, inputSchema: schema }) => [name, { name, description, input_schema: schema }] as const,
    ),
  ]);
  const named = project.agents
    .flatMap(({ tools }) => tools ?? [])
    .map((rule) => parseToolRule(rule).tool)
    .filter((name) => {
      const { server = '', tool } = parseMcpName(name) ?? {};
      return tool && !tool.includes('*') && !servers.get(server);
    });

  return unique([...listed.map(({ name }) => name), ...named, ...inRuns.keys(), ...inTraffic.keys()]).map((name) => {
    const definition = definitions.get(name);
    const server = parseMcpName(name)?.server ?? null;
    const [ofRuns, ofTraffic] = [inRuns, inTraffic].map((uses) => uses.get(name) ?? { calls: 0, errors: 0 }) as [
      ToolUse,
      ToolUse,
    ];
    const total = ofRuns.calls + ofTraffic.calls;
    return {
      name,
      server,
      description: definition?.description ?? null,
      definitionTokens: definition ? estimateTokens(JSON.stringify(definition)) : null,
      inMainLoop: isHeld(project, project.mainAgent, { name, server }),
      runs: runs.length > 0 ? ofRuns : null,
      traffic: traffic.length > 0 ? ofTraffic : null,
      errorRate: total > 0 ? (ofRuns.errors + ofTraffic.errors) / total : null,
    };
  });
}
