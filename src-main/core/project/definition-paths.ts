const DEFINITION =
  /(^|\/)(\.claude-plugin\/|\.claude\/settings[^/]*$|\.mcp\.json$|CODEOWNERS$|loopfold\.yaml$|(CLAUDE[^/]*|AGENTS)\.md$|(agents|skills|commands|rules)\/.*\.md$|hooks\/hooks\.json$|evals\/evals\.json$)/;

/** A file that instructs the model or Claude Code, and so cannot be part of a server's program or data. */
export function isDefinitionPath(path: string): boolean {
  return DEFINITION.test(path);
}
