export const READ_TOOLS = ['Read', 'Glob', 'Grep'];
export const WRITE_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Bash', 'PowerShell'];

/** Claude Code's tools, past and present, so that a typo can be told from a name that it knows. */
export const CLAUDE_CODE_TOOLS = new Set([
  ...READ_TOOLS,
  ...WRITE_TOOLS,
  ...`Agent AskUserQuestion BashOutput CronCreate CronDelete CronList EnterPlanMode EnterWorktree ExitPlanMode
    ExitWorktree KillBash KillShell ListMcpResourcesTool LS LSP Monitor NotebookRead ReadMcpResourceTool SendMessage
    Skill SlashCommand TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoRead
    TodoWrite ToolSearch WebFetch WebSearch`.split(/\s+/),
]);

export const BUILT_IN_AGENTS = ['general-purpose', 'Explore', 'Plan', 'claude-code-guide', 'statusline-setup'];

/** `Task(a, b)` is the tool `Agent` with the arguments `a` and `b`. */
export function parseToolRule(rule: string): { tool: string; args: string[] | null } {
  const [, name = rule, inner] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? [];
  const args = inner?.split(',').map((arg) => arg.trim());
  return { tool: name.trim() === 'Task' ? 'Agent' : name.trim(), args: args?.filter(Boolean) ?? null };
}

export function safeToolNamePart(name: string): string {
  return name.replace(/[^a-zA-Z0-9_-]/g, '_');
}

export function mcpToolName(serverId: string, tool: string): string {
  return `mcp__${serverId}__${safeToolNamePart(tool)}`;
}

/** `tool` is null where the name stands for a whole server. */
export function parseMcpName(name: string): { server: string; tool: string | null } | null {
  const [, server, tool] = /^mcp__(.+?)(?:__(.*))?$/.exec(name) ?? [];
  return server === undefined ? null : { server, tool: !tool || tool === '*' ? null : tool };
}

/** `mcp__shop__get_order` as people say it: `get_order`. */
export function shortToolName(name: string): string {
  return parseMcpName(name)?.tool ?? name;
}

/** Whether an entry of a tool list covers a tool, or another entry. Arguments are not compared. */
export function ruleCovers(rule: string, name: string): boolean {
  const [pattern, tool] = [parseToolRule(rule).tool, parseToolRule(name).tool];
  if (pattern === tool) return true;
  if (pattern.includes('*')) {
    const wanted = parseMcpName(tool)?.tool === null ? `${tool.replace(/__\*$/, '')}__*` : tool;
    return new RegExp(
      `^${pattern
        .split('*')
        .map((part) => RegExp.escape(part))
        .join('.*')}$`,
    ).test(wanted);
  }
  return parseMcpName(pattern)?.tool === null && tool.startsWith(`${pattern}__`);
}

/** A tool of an MCP server or of the user's own program, as opposed to one of Claude Code's. */
export function isOwnTool(rule: string): boolean {
  // A capital marks a built-in tool, known or misspelt.
  return /^[a-z]/.test(rule);
}
