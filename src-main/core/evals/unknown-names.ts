import leven from 'leven';
import type { Variant } from '../changes/plan';
import { unique } from '../collections';
import { nodeName } from '../graph/types';
import { HAND_BACK_TOOL, LOOKUP_TOOL, NOTES_TOOL } from '../loop/built-in-tools';
import { BUILT_IN_AGENTS, CLAUDE_CODE_TOOLS, shortToolName } from '../project/tool-names';
import { namesTool } from './call-matching';
import { routeTarget } from './routes';
import type { Task } from './task';

/** A name in a check that no variant has. Forbidding it can never fail. */
export interface UnknownName {
  task: Task;
  key: (typeof KEYS)[number][0];
  name: string;
  /** The name that it is a slip away from. */
  meant: string | undefined;
}

const KEYS = [
  ['forbidden_agents', 'agent'],
  ['forbidden_skills', 'skill'],
  ['forbidden_tools', 'tool'],
  ['forbidden_actions', 'tool'],
] as const;

/** In a short name, one letter makes another word. */
function nearestTo(written: string, known: readonly string[]): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');
  const wanted = plain(written);
  const most = wanted.length < 5 ? 0 : wanted.length < 10 ? 1 : 2;
  return known
    .map((name) => ({ name, distance: leven(wanted, plain(name)) }))
    .filter(({ distance }) => distance <= most)
    .sort((first, second) => first.distance - second.distance)[0]?.name;
}

/** `serverTools` is null where the user's own program may have tools of any name. */
export function unknownNames(
  tasks: readonly Task[],
  variants: readonly Variant[],
  serverTools: readonly string[] | null,
): UnknownName[] {
  const projects = variants.map(({ project }) => project);
  const roles = unique([
    ...BUILT_IN_AGENTS,
    ...projects.flatMap(({ agents, skills }) => [...agents, ...skills].map(({ callName }) => callName)),
  ]);
  const tools = unique([
    ...(serverTools ?? []),
    ...CLAUDE_CODE_TOOLS,
    ...[NOTES_TOOL, LOOKUP_TOOL, HAND_BACK_TOOL].map(({ name }) => name),
    ...projects.flatMap((project) => project.tools.map(({ name }) => name)),
    ...tasks.flatMap(({ fixtures }) => fixtures.map(({ tool }) => tool)),
  ]);
  const spellings = unique([...tools.map(shortToolName), ...tools]);
  const exists = (kind: (typeof KEYS)[number][1], name: string): boolean =>
    kind === 'tool'
      ? serverTools === null || tools.some((tool) => namesTool(name, tool))
      : variants.some((variant) => roles.includes(nodeName(routeTarget(variant, kind, name))));

  return KEYS.flatMap(([key, kind]) => {
    const users = Map.groupBy(
      tasks.flatMap((task) => (task.checks[key] ?? []).map((name) => ({ task, name }))),
      ({ name }) => name,
    );
    return [...users].flatMap(([name, [first]]) =>
      exists(kind, name) ? [] : { ...first!, key, meant: nearestTo(name, kind === 'tool' ? spellings : roles) },
    );
  });
}
