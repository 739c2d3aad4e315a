import type { McpTool } from '../../core/loop/host';
import { mcpToolName } from '../../core/project/tool-names';
import type { McpServer, Project } from '../../core/project/types';
import { digest } from '../digest';
import type { TrustMarks } from '../settings/project-record';
import { fingerprintOf, serversInUse } from './launch';
import type { ListedTool } from './mcp-connection';

const LONGEST_TOOL_NAME = 64;

export type OfferedTool = McpTool & { ownName: string };

/** Each server's tools as the model sees them. Null for a server with no listing. */
export function offeredTools(
  project: Project,
  trusted: Record<string, TrustMarks>,
  listingOf: (server: McpServer) => ListedTool[] | undefined,
): Map<McpServer, OfferedTool[] | null> {
  return new Map(
    serversInUse(project).map((server) => {
      const marks = trusted[fingerprintOf(server)];
      const listed = listingOf(server);
      const tools = listed?.map(({ name: ownName, description, inputSchema, readOnlyHint }) => {
        const fullName = mcpToolName(server.id, ownName);
        // The API refuses longer names, and the digest keeps cut ones apart.
        const name =
          fullName.length > LONGEST_TOOL_NAME
            ? `${fullName.slice(0, LONGEST_TOOL_NAME - 7)}_${digest(fullName).slice(0, 6)}`
            : fullName;
        const isReadOnly =
          readOnlyHint || [ownName, fullName].some((written) => marks?.readOnlyTools.includes(written));
        return { name, ownName, description, inputSchema, isReadOnly, isDisposable: marks?.disposable ?? false };
      });
      return [server, tools ?? null];
    }),
  );
}
