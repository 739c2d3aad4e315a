import { z } from 'zod';
import type { Evidence } from '../changes/callers/text-calls';

const skill = z.string().min(1);
const skills = z.array(skill).min(1);
const place = { path: z.string().min(1), line: z.int().min(1) };

/** What can be done about a finding. Each becomes one `edit` change. A skill is named by its id or its path. */
export const actionSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('create'), name: z.string(), description: z.string(), body: z.string() }),
  /** The others are merged into the first. */
  z.strictObject({ kind: z.literal('merge'), skills: skills.min(2), description: z.string().optional() }),
  z.strictObject({ kind: z.literal('split'), skill }),
  z.strictObject({ kind: z.literal('prune'), skills, dropMentions: z.boolean().optional() }),
  z.strictObject({ kind: z.literal('assign-owner'), skills, owner: z.string() }),
  z.strictObject({
    kind: z.literal('describe'),
    descriptions: z.array(z.strictObject({ skill, description: z.string() })).min(1),
  }),
  z.strictObject({ kind: z.literal('move-section'), ...place, name: z.string(), description: z.string() }),
  z.strictObject({ kind: z.literal('repair'), skill }),
  z.strictObject({
    kind: z.literal('add-triggers'),
    skill,
    shouldLoad: z.array(z.string()),
    shouldNotLoad: z.array(z.string()),
  }),
  z.strictObject({ kind: z.literal('drop-rule'), ...place, text: z.string().min(1) }),
  z.strictObject({ kind: z.literal('prune-tools'), tools: z.array(z.string().min(1)).min(1) }),
]);

export type LibraryAction = z.output<typeof actionSchema>;
export type ActionOf<Kind extends LibraryAction['kind']> = Extract<LibraryAction, { kind: Kind }>;

export const SEVERITIES = ['error', 'warning', 'note'] as const;
export type Severity = (typeof SEVERITIES)[number];

export type FindingKind =
  | 'invalid'
  | 'missing'
  | 'unused'
  | 'duplicate'
  | 'bloated'
  | 'ownerless'
  | 'untested'
  | 'competing'
  | 'listing-budget'
  | 'too-many-tools'
  | 'tool-per-endpoint'
  | 'pasted-reference'
  | 'repeated-rule'
  | 'conflicting-rules';

export interface LibraryFinding {
  /** Stable while the finding is. */
  id: string;
  kind: FindingKind;
  severity: Severity;
  /** Plain text, in which `backticks` mark names. */
  message: string;
  /** The ids of the skills that it is about. */
  skills: string[];
  evidence: Evidence[];
  /** The best comes first. A text that the user must write is empty. */
  actions: LibraryAction[];
}

export interface Ratio {
  count: number;
  of: number;
}

/** In every row, null is unknown. */
export interface SkillRow {
  /** The call name or, where two skills share one, the path. */
  id: string;
  kind: 'skill' | 'command';
  path: string;
  plugin: string | null;
  description: string;
  owners: string[];
  /** Estimated tokens in every request. Zero for a skill that is not listed. */
  listingTokens: number;
  /** Estimated tokens once it is loaded, without its reference files. */
  loadedTokens: number;
  /** The stored runs, and the imported conversations, that loaded it. */
  runs: Ratio | null;
  traffic: Ratio | null;
  /** The runs that loaded it when their task expects it, or left it when their task forbids it. */
  trigger: Ratio | null;
  evals: { tasks: number; passes: Ratio | null };
  /** Tasks outside its own evals that expect it, or whose runs loaded it. */
  sharedTasks: number;
}

export interface ToolUse {
  calls: number;
  errors: number;
}

export interface ToolRow {
  name: string;
  /** Null for a built-in tool. */
  server: string | null;
  description: string | null;
  definitionTokens: number | null;
  inMainLoop: boolean;
  runs: ToolUse | null;
  traffic: ToolUse | null;
  errorRate: number | null;
}

export interface Library {
  skills: SkillRow[];
  tools: ToolRow[];
  /** Servers that have not listed their tools since their source last changed. */
  unlistedServers: string[];
  findings: LibraryFinding[];
  listing: { tokens: number; budget: number };
  runs: number;
  conversations: number;
}
