import { sumKnown } from '../../collections';
import { canUse } from '../../project/access';
import { shortToolName } from '../../project/tool-names';
import type { Project } from '../../project/types';
import { listNames, oneLine, shorten } from '../../text';
import { freeSkillName } from '../actions/new-skill';
import { isHeld } from '../inventory';
import type { LibraryAction, LibraryFinding, ToolRow } from '../types';

/** Tool choice starts to degrade at the first count, and has by the second. */
const TOOL_COUNT = { many: 30, tooMany: 50 };
const MIRROR = { tools: 8, share: 0.6, verbsPerResource: 3 };
const VERBS = new Set('get list create update delete post put patch add remove retrieve fetch read set'.split(' '));
const ROUTE = /\b(GET|POST|PUT|PATCH|DELETE) +\/|^(get|post|put|patch|delete)_(api|v\d)_/;

/** `get_order`, `listOrders` and `orders_delete` are all about `order`. Null for a name with no plain verb. */
function resourceOf({ name }: ToolRow): string | null {
  const words = shortToolName(name)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[_-]+/);
  const nouns = words.filter((word) => !VERBS.has(word) && !['by', 'id', 'all'].includes(word));
  if (!words.some((word) => VERBS.has(word)) || nouns.length === 0) return null;
  return nouns.map((noun) => noun.replace(/ies$/, 'y').replace(/(?<=ss)es$|(?<!s)s$/, '')).join(' ');
}

function isIdle({ runs, traffic }: ToolRow): boolean {
  return (runs !== null || traffic !== null) && !runs?.calls && !traffic?.calls;
}

/** With no use on record there is nothing to say which should go, so the user chooses. */
function pruneIdle(tools: ToolRow[]): LibraryAction {
  return { kind: 'prune-tools', tools: tools.filter(isIdle).map(({ name }) => name) };
}

function tooMany(project: Project, tools: ToolRow[]): LibraryFinding[] {
  const own = tools.filter(({ server }) => server !== null);
  // An agent with no list of its own has the main loop's tools, and so its finding.
  const holders = [
    project.mainAgent,
    ...project.agents.filter((agent) => agent !== project.mainAgent && (agent.tools || project.mainAgent)),
  ];
  if (own.length <= TOOL_COUNT.many) return [];
  return holders.flatMap((agent): LibraryFinding[] => {
    const held = own.filter((tool) => isHeld(project, agent, tool));
    if (held.length <= TOOL_COUNT.many) return [];
    const isMain = agent === project.mainAgent;
    const tokens = sumKnown(held.map(({ definitionTokens }) => definitionTokens));
    const idle = held.filter(isIdle).length;
    return [
      {
        id: `too-many-tools:${isMain ? 'main' : agent?.id}`,
        kind: 'too-many-tools',
        severity: held.length > TOOL_COUNT.tooMany ? 'warning' : 'note',
        message: `${isMain ? 'The main loop' : `\`${agent?.name}\``} has ${held.length} MCP tools${
          tokens === null ? '' : `, about ${tokens.toLocaleString('en')} tokens of definitions`
        }. Tool choice degrades past 30 to 50, unless the rest wait behind tool search.${
          idle > 0 ? ` No run or conversation called ${idle} of them.` : ''
        }`,
        skills: [],
        evidence: [{ path: agent?.path ?? project.servers[0]?.path ?? '' }],
        actions: [pruneIdle(held)],
      },
    ];
  });
}

function guideTo(project: Project, server: string, resources: Map<string | null, ToolRow[]>): LibraryAction {
  const entry = ({ name, description }: ToolRow): string =>
    `- \`${name}\`${description ? `: ${shorten(oneLine(description), 120)}` : ''}`;
  const sections = [...resources].map(([resource, own]) => `## ${resource ?? 'other'}\n\n${own.map(entry).join('\n')}`);
  return {
    kind: 'create',
    name: freeSkillName(project, `${server} tools`, null),
    description: `Which ${server} tools serve which request, and in what order. Use before calling a ${server} tool.`,
    body: ['Find what the request is about, then call only the tools under it.', ...sections].join('\n\n'),
  };
}

function mirrors(project: Project, tools: ToolRow[]): LibraryFinding[] {
  return project.servers.flatMap(({ id, name, path }): LibraryFinding[] => {
    const own = tools.filter((tool) => tool.server === id && canUse(project, null, tool.name));
    const resources = Map.groupBy(own, resourceOf);
    const inSets = [...resources].flatMap(([resource, set]) =>
      resource !== null && set.length >= MIRROR.verbsPerResource ? set : [],
    );
    const routed = own.filter((tool) => ROUTE.test(shortToolName(tool.name)) || ROUTE.test(tool.description ?? ''));
    const mirrored = routed.length > inSets.length ? routed : inSets;
    if (mirrored.length < MIRROR.tools || mirrored.length < MIRROR.share * own.length) return [];
    const examples = listNames(mirrored.slice(0, 3).map((tool) => shortToolName(tool.name)));
    return [
      {
        id: `tool-per-endpoint:${id}`,
        kind: 'tool-per-endpoint',
        severity: 'warning',
        message: `${mirrored.length} of the ${own.length} tools of \`${name}\` mirror API endpoints, such as ${examples}. Group them in the server by what the user wants. Until then, a skill can say which to call.`,
        skills: [],
        evidence: [{ path }],
        actions: [guideTo(project, name, resources), pruneIdle(own)],
      },
    ];
  });
}

export function toolFindings(project: Project, tools: ToolRow[]): LibraryFinding[] {
  return [...tooMany(project, tools), ...mirrors(project, tools)];
}
