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
      const taken = new Set<string>();
      const listed = listingOf(server)?.filter(({ leftOut }) => !leftOut);
      const tools = listed?.map(({ name: ownName, description, inputSchema, readOnlyHint }) => {
        const fullName = mcpToolName(server.id, ownName);
        // The API refuses longer names and repeated ones, such as those of `a.b` and `a_b`. The digest keeps them apart.
        const name =
          fullName.length > LONGEST_TOOL_NAME || taken.has(fullName)
            ? `${fullName.slice(0, LONGEST_TOOL_NAME - 7)}_${digest([server.id, ownName]).slice(0, 6)}`
            : fullName;
        taken.add(name);
        const isReadOnly = readOnlyHint || [ownName, name].some((written) => marks?.readOnlyTools.includes(written));
        const alwaysLoad = server.entry.alwaysLoad === true;
        return {
          name,
          ownName,
          description,
          inputSchema,
          isReadOnly,
          isDisposable: marks?.disposable ?? false,
          alwaysLoad,
        };
      });
      return [server, tools ?? null];
    }),
  );
}
