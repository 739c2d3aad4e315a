import type Anthropic from '@anthropic-ai/sdk';
import pLimit from 'p-limit';
import { baselineOf } from '../src-main/core/changes/plan';
import { contextLookup, describeContext } from '../src-main/core/loop/contexts';
import { runConversation } from '../src-main/core/loop/conversation';
import type { McpTool, ModelReply, ModelRequest } from '../src-main/core/loop/host';
import type { RunSetup } from '../src-main/core/loop/run-state';
import { DEFAULT_SETTINGS, type LoopSettings } from '../src-main/core/loop/settings';
import { scriptedUser } from '../src-main/core/loop/user';
import type { World } from '../src-main/core/loop/world-tools';
import { mainHolder } from '../src-main/core/project/access';
import { treeOf } from '../src-main/core/project/tree';
import { RunCopy } from '../src-main/engine/tools/run-copy';

const TARGETS = { turnMs: 2, cut: 0.85 };
const CALLS_IN_A_TURN = 3;
const TURNS_MEASURED = 6000;
const RESULT = 'Order 4417 left the warehouse on Tuesday and is with the carrier. '.repeat(30);
const VERBS = 'get list search create update cancel approve export archive count'.split(' ');
const NOUNS =
  'order invoice parcel customer refund coupon ticket device warranty address payment subscription review product supplier shipment claim voucher account store'.split(
    ' ',
  );

const { project } = baselineOf(treeOf({ 'CLAUDE.md': 'Answer briefly.' }));

/** Made-up tools with a two-sentence description and three arguments. */
const TOOLS: McpTool[] = NOUNS.flatMap((noun, index) =>
  VERBS.map((verb) => ({
    name: `mcp__server${index % 5}__${verb}_${noun}`,
    description: `Use this to ${verb} a ${noun} of the shop. It returns the ${noun}'s fields as JSON, or an error that says what is missing.`,
    inputSchema: {
      type: 'object',
      properties: {
        id: { type: 'string', description: `The id of the ${noun}.` },
        fields: { type: 'array', items: { type: 'string' }, description: 'The fields to return. By default, all.' },
        locale: { type: 'string', description: 'The language of texts, such as en-GB.' },
      },
      required: ['id'],
    },
    isReadOnly: true,
    isDisposable: false,
  })),
);

function printRow(cells: (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

/** A model and tools that answer at once, so that all the time taken is the loop's own. */
function instantRun(turns: number, tools: McpTool[]): () => RunSetup {
  const settings = { ...DEFAULT_SETTINGS, budgets: { ...DEFAULT_SETTINGS.budgets, turns } };
  const contexts = contextLookup(project, tools, settings);
  let calls = 0;
  const callModel = async ({ messages }: ModelRequest): Promise<ModelReply> => {
    const isLast = messages.length === 2 * turns - 1;
    const batch = tools
      .slice(0, CALLS_IN_A_TURN)
      .map(({ name }) => ({ type: 'tool_use', id: `toolu_${calls++}`, name, input: { id: '4417' } }));
    const content = (isLast ? [{ type: 'text', text: 'Done' }] : batch) as Anthropic.ContentBlock[];
    return { content, stopReason: isLast ? 'end_turn' : 'tool_use', usage: null, costUsd: 0, waitedMs: 0 };
  };
  const world = {
    mcpTools: new Map(tools.map((tool) => [tool.name, tool])),
    programTools: new Map(),
    fixtures: [],
    liveReads: true,
    files: new RunCopy(new Map(), () => ''),
    inTurn: pLimit(1),
    callMcpTool: async () => ({ text: `${calls} ${RESULT}`, isError: false }),
  } satisfies Partial<World> as unknown as World;
  const host = { callModel, contextWindowOf: async () => 1e6, now: () => performance.now() };
  return () => ({
    project,
    contexts,
    settings,
    knowledge: null,
    host,
    world,
    model: 'instant',
    scene: {},
    user: scriptedUser({ turns: ['Where is 4417?'] }),
  });
}

async function printTurnCost(turns: number, toolCount: number): Promise<void> {
  const setUp = instantRun(turns, TOOLS.slice(0, toolCount));
  const before = process.cpuUsage();
  let taken = 0;
  while (taken < TURNS_MEASURED) {
    const events = await runConversation(setUp());
    // Writing the trace out is part of what a turn costs.
    JSON.stringify(events);
    taken += events.filter(({ kind }) => kind === 'model').length;
  }
  const { user, system } = process.cpuUsage(before);
  const ms = (user + system) / 1000 / taken;
  printRow([turns, toolCount, ms.toFixed(3), ms < TARGETS.turnMs ? 'met' : 'missed']);
}

function toolTokens(toolSearch: LoopSettings['toolSearch']): number {
  return describeContext(project, mainHolder(project), TOOLS, true, { ...DEFAULT_SETTINGS, toolSearch }).size.tools;
}

export async function benchLoop(): Promise<void> {
  printRow(['Turns in a run', 'MCP tools', 'CPU ms a turn', `Under ${TARGETS.turnMs} ms`]);
  printRow(Array<string>(4).fill('---'));
  for (const [turns, tools] of [
    [1, 15],
    [6, 15],
    [6, 200],
    [60, 15],
    [300, 15],
  ] as const)
    await printTurnCost(turns, tools);

  console.log();
  printRow([
    `Tool search, ${TOOLS.length} tools`,
    'Estimated tool tokens, first request',
    'Cut',
    `At least ${TARGETS.cut * 100}%`,
  ]);
  printRow(Array<string>(4).fill('---'));
  const all = toolTokens({ above: Infinity, mode: 'local' });
  printRow(['none', all, '', '']);
  for (const mode of ['api', 'local'] as const) {
    const tokens = toolTokens({ ...DEFAULT_SETTINGS.toolSearch, mode });
    printRow([
      mode,
      tokens,
      `${(100 * (1 - tokens / all)).toFixed(1)}%`,
      1 - tokens / all >= TARGETS.cut ? 'met' : 'missed',
    ]);
  }
}

if (process.argv[1] === import.meta.filename) await benchLoop();
