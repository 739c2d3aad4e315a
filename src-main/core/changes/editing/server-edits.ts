import { readJsonObject } from '../../project/json-file';
import { MCP_CONFIG } from '../../project/servers';
import { LoopfoldError } from '../../problem';
import type { Diagnostic, Project, ServerEntry } from '../../project/types';
import { freeName } from '../../text';
import type { Draft } from './draft';
import { setJsonValue } from './json-edits';

/** Adds a server to `.mcp.json` and returns its name there, which differs where another server has it. */
export function addServer(project: Project, draft: Draft, wanted: string, entry: ServerEntry): string {
  const faults: Diagnostic[] = [];
  readJsonObject(project.tree, MCP_CONFIG, faults);
  if (faults[0]) {
    const { code, message, line, nextStep } = faults[0];
    throw new LoopfoldError({ code, message, file: MCP_CONFIG, line, nextStep });
  }
  const shared = project.servers.filter((server) => server.path === MCP_CONFIG);
  const name = freeName(wanted, (candidate) =>
    shared.some((server) => server.name === candidate && JSON.stringify(server.entry) !== JSON.stringify(entry)),
  );
  if (!shared.some((server) => server.name === name)) {
    draft.write(MCP_CONFIG, setJsonValue(draft.text(MCP_CONFIG) || '{}\n', ['mcpServers', name], entry));
  }
  return name;
}
