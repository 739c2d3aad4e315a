import type { FileTree } from './tree';

export interface Diagnostic {
  path: string;
  line?: number;
  code: string;
  /** An error means that Claude Code would skip the file or entry. */
  severity: 'error' | 'warning' | 'note';
  message: string;
  nextStep: string;
}

export interface Plugin {
  name: string;
  /** The plugin's folder, empty for the project's own. */
  root: string;
  manifestPath: string | null;
  agentPaths: string[];
  skillPaths: string[];
  commandPaths: string[];
  /** Files that hold an `mcpServers` map. */
  serverPaths: string[];
}

/** A place in the user's program that calls an agent. */
export interface CallSite {
  from: string;
  path?: string;
  /** The first and last line, as they stand now. */
  lines?: [number, number];
}

export type Origin =
  /** From the user's own `~/.claude`, and read-only. */
  | { kind: 'user' }
  | {
      kind: 'code';
      line: number;
      /** Which of the project's SDK programs defines it. */
      program: number;
      /** The fields that only running the program would give. */
      computed: string[];
      promptAt: { path: string; line: number };
    }
  | {
      kind: 'manifest';
      /** In the manifest. */
      line: number;
      callers: CallSite[];
      /** Null where the prompt is a whole file. */
      promptAt: { path: string; line: number } | null;
    };

interface Definition {
  /** Absent for a Markdown definition of the project. */
  origin?: Origin;
  name: string;
  /** What a caller writes: the name, prefixed with its plugin's where it comes from one. */
  callName: string;
  path: string;
  description: string;
  body: string;
  /** Every frontmatter field, as the author meant it. */
  fields: Record<string, unknown>;
  /** Set when the file is reached through a plugin and not through a `.claude` folder. */
  plugin: Plugin | null;
}

export interface Agent extends Definition {
  /** The call name or, where two agents share one, the path. */
  id: string;
  /** As written. Null inherits every tool, while an empty list gives none. */
  tools: string[] | null;
  disallowedTools: string[];
  model: string | null;
  skills: string[];
  /** Whether Claude Code would load this file, judged alone. */
  loads: boolean;
  /** It lies where Claude Code does not look, as in a plain collection of agent files. */
  loose: boolean;
  /** It takes over the conversation and talks to the user itself, where others report to their caller. */
  handoff: boolean;
}

export interface Skill extends Definition {
  kind: 'skill' | 'command';
  /** The subagent that a `context: fork` skill runs in. */
  forkAgent: string | null;
}

export interface ServerEntry {
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
  [key: string]: unknown;
}

export interface McpServer {
  name: string;
  /** The middle of its tools' names: `mcp__<id>__<tool>`. */
  id: string;
  path: string;
  entry: ServerEntry;
  plugin: Plugin | null;
  /** The address of the agent that defines it inline, and alone can use it. */
  inlineIn: string | null;
  loads: boolean;
}

export interface Permissions {
  allow: string[];
  ask: string[];
  deny: string[];
}

export interface MemoryFile {
  path: string;
  text: string;
}

/** A tool that the user's own program answers, as the manifest defines it. Tool lists hold its plain name. */
export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  path: string;
}

export interface Project {
  tree: FileTree;
  /** The `CLAUDE.md` files that every context starts with, imports included. */
  memory: MemoryFile[];
  agents: Agent[];
  /** Skills and commands. */
  skills: Skill[];
  servers: McpServer[];
  tools: ToolDefinition[];
  /** The arguments that start the user's own program, from the manifest. */
  command: string[] | null;
  plugins: Plugin[];
  /** The agent that the `agent` setting makes the main loop. */
  mainAgent: Agent | null;
  model: string | null;
  permissions: Permissions;
  diagnostics: Diagnostic[];
}
