import { z } from 'zod';
import type { FileEdit, FileTree } from '../project/tree';

export const KEEP_REASONS = ['context-bloat', 'parallel-work', 'tool-confusion'] as const;

const agent = z.string().min(1);

/** One generated MCP tool: the API operations that serve one intent. */
export const toolGroupSchema = z.strictObject({
  name: z.string(),
  description: z.string(),
  operations: z.array(z.string()),
});

export const changeSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('fold'), agent }),
  z.strictObject({
    kind: z.literal('merge'),
    agents: z.array(agent).min(2),
    name: z.string().optional(),
    model: z.string().optional(),
    owner: z.string().optional(),
  }),
  z.strictObject({ kind: z.literal('as-tool'), agent, inputs: z.array(z.string()).optional() }),
  z.strictObject({ kind: z.literal('keep'), agent, reason: z.enum(KEEP_REASONS), evidence: z.string().optional() }),
  z.strictObject({ kind: z.literal('make-tools'), agent, groups: z.array(toolGroupSchema).optional() }),
  /** Unified diffs, so that an edit still fits after other lines of the file change. */
  z.strictObject({
    kind: z.literal('edit'),
    title: z.string().optional(),
    files: z.array(
      z.strictObject({ path: z.string(), action: z.enum(['create', 'patch', 'delete']), patch: z.string() }),
    ),
  }),
]);

export type Change = z.output<typeof changeSchema>;
export type ChangeOf<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>;
export type KeepReason = (typeof KEEP_REASONS)[number];
export type ToolGroup = z.output<typeof toolGroupSchema>;

/** A sentence that puts back in words what the boundary enforced, and the file where the model sees it in time. */
export interface Rule {
  path: string;
  text: string;
}

/** What a task would have to check to guard a boundary line. */
export interface Guard {
  agents?: string[];
  skills?: string[];
  forbiddenTools?: string[];
}

export interface BoundaryLine {
  /** Unique within its report, and stable while the change is. */
  id: string;
  status: 'kept' | 'changed' | 'lost';
  title: string;
  /** Plain text, in which `backticks` mark names. */
  message: string;
  evidence: { path: string; line?: number; text?: string }[];
  rule?: Rule;
  guard?: Guard;
  /** The main loop may now answer from `tools` and skip `agent`. */
  shortcut?: { agent: string; tools: string[] };
}

/** What an agent became, by call name. Route checks and node figures follow it. */
export interface Succession {
  from: string;
  to: { kind: 'agent' | 'skill'; name: string };
}

/** A further edit that a change offers, such as dissolving a folded router. */
export interface FollowUp {
  title: string;
  reason: string;
  files: { path: string; text: string | null }[];
}

export interface ChangeResult {
  title: string;
  edits: FileEdit[];
  /** The project's files with the edits made. */
  tree: FileTree;
  boundary: BoundaryLine[];
  successions: Succession[];
  /** Agents and skills, by call name before the change, whose tasks are checked first. */
  touches: string[];
  /** Tools that the main loop did not have before. */
  toolsGained: string[];
  followUp?: FollowUp;
}
