import { sum, unique } from '../../collections';
import { canUse, listedCallees } from '../../project/access';
import { isRecord } from '../../project/frontmatter';
import { parseToolRule, ruleCovers } from '../../project/tool-names';
import type { Agent, Project } from '../../project/types';
import { isReplaced } from '../callers/config-calls';

const JOINED_KEYS = [
  'name',
  'description',
  'tools',
  'disallowedTools',
  'model',
  'skills',
  'mcpServers',
  'hooks',
  'maxTurns',
  'permissionMode',
];
/** From the mode that allows least. */
const PERMISSION_MODES = ['plan', 'dontAsk', 'default', 'acceptEdits', 'auto', 'bypassPermissions'];

function joinTools(project: Project, members: Agent[]): string[] | null {
  if (members.some(({ tools }) => tools === null)) return null;
  const rules = unique(members.flatMap(({ tools }) => tools ?? []));
  const isDelegation = (rule: string): boolean => parseToolRule(rule).tool === 'Agent';
  const isCovered = (rule: string): boolean =>
    rules.some((other) => parseToolRule(other).args === null && ruleCovers(other, rule) && !ruleCovers(rule, other));
  const lists = members.map(listedCallees);
  const callees = unique(lists.flatMap((list) => list ?? [])).filter(
    (name) => !isReplaced({ project, agents: members }, name, members[0]?.path ?? ''),
  );
  const delegation = lists.includes(null) ? ['Agent'] : callees.length > 0 ? [`Agent(${callees.join(', ')})`] : [];
  return [...rules.filter((rule) => !isDelegation(rule) && !isCovered(rule)), ...delegation];
}

function distinct(values: unknown[]): unknown[] {
  return [
    ...new Map(values.filter((value) => value !== undefined).map((value) => [JSON.stringify(value), value])).values(),
  ];
}

function joinHooks(members: Agent[]): Record<string, unknown[]> | undefined {
  const maps = members.map(({ fields }) => fields.hooks).filter(isRecord);
  const events = unique(maps.flatMap(Object.keys));
  return events.length > 0
    ? Object.fromEntries(events.map((event) => [event, distinct(maps.flatMap((map) => map[event]))]))
    : undefined;
}

/** The merged frontmatter apart from name, description and model, and the keys on which the members disagreed. */
export function mergeFields(
  project: Project,
  members: Agent[],
): { fields: Record<string, unknown>; disputed: string[] } {
  const valuesOf = (key: string): unknown[] => members.map(({ fields }) => fields[key]);
  const orNothing = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  const tools = joinTools(project, members);
  const denials = unique(members.flatMap(({ disallowedTools }) => disallowedTools)).filter((rule) =>
    members.every((member) => member.disallowedTools.includes(rule) || !canUse(project, member, rule)),
  );
  const turnLimits = valuesOf('maxTurns');
  const strictestMode = PERMISSION_MODES.find((mode) =>
    valuesOf('permissionMode').some((value) => (value ?? 'default') === mode),
  );
  const otherKeys = unique(members.flatMap(({ fields }) => Object.keys(fields))).filter(
    (key) => !JOINED_KEYS.includes(key),
  );
  return {
    fields: {
      tools: tools === null ? undefined : tools.join(', ') || [],
      disallowedTools: orNothing(denials)?.join(', '),
      skills: orNothing(unique(members.flatMap(({ skills }) => skills))),
      mcpServers: orNothing(distinct(valuesOf('mcpServers').flat())),
      hooks: joinHooks(members),
      maxTurns: turnLimits.every((limit) => typeof limit === 'number') ? sum(turnLimits) : undefined,
      permissionMode: strictestMode === 'default' ? undefined : strictestMode,
      ...Object.fromEntries(otherKeys.map((key) => [key, distinct(valuesOf(key))[0]])),
    },
    disputed: [...otherKeys, 'hooks', 'maxTurns', 'permissionMode'].filter(
      (key) => key !== 'color' && new Set(valuesOf(key).map((value) => JSON.stringify(value))).size > 1,
    ),
  };
}
