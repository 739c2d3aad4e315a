import type { McpSdkServerConfigWithInstance } from '@anthropic-ai/claude-agent-sdk';
import { type CallToolResult, Server, type Tool } from '@modelcontextprotocol/server';
import type { McpTool, ToolOutput } from '../../../core/loop/host';
import { parseMcpName, shortToolName } from '../../../core/project/tool-names';

type Dispatch = (name: string, input: Record<string, unknown>, toolUseId: string) => Promise<ToolOutput>;

function resultOf({ text, isError, blocks = [] }: ToolOutput): CallToolResult {
  const images = blocks.flatMap((block) =>
    block.type === 'image' && block.source.type === 'base64'
      ? [{ type: 'image' as const, data: block.source.data, mimeType: block.source.media_type }]
      : [],
  );
  return { content: [{ type: 'text', text }, ...images], isError };
}

/** Stand-ins for the project's servers, inside this process. Claude Code starts no server, and can reach none. */
export function toolServers(
  tools: Iterable<McpTool>,
  dispatch: Dispatch,
): Record<string, McpSdkServerConfigWithInstance> {
  const servers = [...Map.groupBy(tools, ({ name }) => parseMcpName(name)?.server ?? '')].map(([id, own]) => {
    const server = new Server({ name: id, version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({
      tools: own.map(({ name, description, inputSchema, isReadOnly }) => ({
        name: shortToolName(name),
        description,
        inputSchema: { ...inputSchema, type: 'object' } as Tool['inputSchema'],
        annotations: { readOnlyHint: isReadOnly },
      })),
    }));
    server.setRequestHandler('tools/call', async ({ params }) =>
      resultOf(
        await dispatch(
          `mcp__${id}__${params.name}`,
          params.arguments ?? {},
          String(params._meta?.['claudecode/toolUseId']),
        ),
      ),
    );
    // The SDK's types name the first MCP library. All that it calls is `connect`, which both have.
    return [id, { type: 'sdk', name: id, instance: server } as unknown as McpSdkServerConfigWithInstance] as const;
  });
  return Object.fromEntries(servers);
}
