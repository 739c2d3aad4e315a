import type Anthropic from '@anthropic-ai/sdk';
import { isRecord } from '../project/frontmatter';
import { parseMcpName, shortToolName } from '../project/tool-names';
import { listWords } from '../text';
import { define } from './built-in-tools';
import type { ToolOutput } from './host';
import { searchOver } from './search-index';
import type { LoopSettings } from './settings';

export const SEARCH_TOOL_NAME = 'ToolSearch';
const DEFAULT_HITS = 5;
const MOST_NAMED = 200;
/** The API takes no more deferred definitions than this. */
const MOST_DEFERRED = 10_000;

/** Adding a found tool to the request would void its cache and its thinking blocks, so it is called through this one. */
export const CALL_TOOL = define('CallTool', `Calls a tool that ${SEARCH_TOOL_NAME} has found.`, ['name', 'input'], {
  name: { type: 'string' },
  input: { type: 'object' },
});

export interface Deferral {
  search(query: string, most?: number): ToolOutput;
}

function searchTool(deferred: Anthropic.Tool[]): Anthropic.Tool {
  const servers = Map.groupBy(deferred, ({ name }) => parseMcpName(name)?.server ?? 'other');
  const each = Math.ceil(MOST_NAMED / servers.size);
  const listing = [...servers].map(
    ([server, tools]) =>
      `${server}: ${listWords(
        tools.map(({ name }) => shortToolName(name)),
        each,
      )}`,
  );
  return define(
    SEARCH_TOOL_NAME,
    `Loads tools that you cannot see yet. Give keywords, or "select:" and names separated by commas. Tools, by server:\n${listing.join('\n')}`,
    ['query'],
    { query: { type: 'string' }, max_results: { type: 'integer', minimum: 1, maximum: 25 } },
  );
}

function deferralOf(deferred: Anthropic.Tool[], byApi: boolean): Deferral {
  const search = searchOver(deferred, ({ name, description, input_schema: { properties } }) => ({
    title: name.replace(/^mcp__/, ''),
    text: `${description} ${Object.keys(isRecord(properties) ? properties : {}).join(' ')}`,
  }));
  return {
    search(query, most = DEFAULT_HITS) {
      const wanted = query.replace(/^select:/, '');
      const names = wanted.split(',').map((name) => name.trim());
      const named = deferred.filter(({ name }) => names.includes(name) || names.includes(shortToolName(name)));
      const found = named.length > 0 ? named : search(wanted, most);
      if (found.length === 0)
        return { text: 'No tool matches. Try other words, or select one by name.', isError: false };
      if (byApi)
        return {
          text: `Loaded ${found.map(({ name }) => name).join(', ')}.`,
          isError: false,
          blocks: found.map(({ name }) => ({ type: 'tool_reference', tool_name: name })),
        };
      return {
        text: `Call these through ${CALL_TOOL.name}:\n${found.map((tool) => JSON.stringify(tool)).join('\n')}`,
        isError: false,
      };
    },
  };
}

/** The definitions to send. Past the threshold, the `deferrable` ones wait behind a search. */
export function deferTools(
  all: Anthropic.Tool[],
  deferrable: Anthropic.Tool[],
  { above, mode }: LoopSettings['toolSearch'],
): { tools: Anthropic.Tool[]; deferral: Deferral | null } {
  if (all.length <= above || deferrable.length === 0) return { tools: all, deferral: null };
  const byApi = mode === 'api' && deferrable.length <= MOST_DEFERRED;
  const hidden = new Set(deferrable);
  const rest = byApi ? deferrable.map((tool) => ({ ...tool, defer_loading: true })) : [CALL_TOOL];
  return {
    tools: [...all.filter((tool) => !hidden.has(tool)), searchTool(deferrable), ...rest],
    deferral: deferralOf(deferrable, byApi),
  };
}
