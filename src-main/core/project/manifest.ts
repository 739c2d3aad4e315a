import { type Document, isNode, parseDocument } from 'yaml';
import { z } from 'zod';
import { memoize } from '../memoize';
import { lineAt, withoutBom } from '../text';
import { unreadableDiagnostic } from './markdown-file';
import type { FileTree, TreeFile } from './tree';
import type { Diagnostic } from './types';
import { parseYaml } from './yaml-text';

export const MANIFEST_PATH = 'loopfold.yaml';

const text = z.string().trim().min(1);

const callerSchema = z.strictObject({
  /** `main`, or another agent. */
  from: text.transform((name) => (/^main$/i.test(name) ? 'main' : name)),
  file: text.optional(),
  lines: z.union([z.int().positive(), z.string().regex(/^[1-9]\d*( ?- ?[1-9]\d*)?$/)], 'write 12 or 12-14').optional(),
  /** The text of the first of those lines, by which they are found again after they move. */
  code: text.optional(),
});

const contextSchema = z.strictObject({
  /** A file, or `file#name` for one constant or key in it. */
  prompt: text.optional(),
  model: text.optional(),
  /** Names, and files of definitions. */
  tools: z.array(text).optional(),
});

const agentSchema = contextSchema.extend({
  description: text.optional(),
  /** It takes over the conversation and talks to the user itself. */
  handoff: z.boolean().optional(),
  callers: z.array(callerSchema).optional(),
});

export const manifestSchema = z.strictObject({
  version: z.literal([1, '1'], 'this Loopfold reads version 1'),
  /** The user's own program, as its arguments. No shell reads them. */
  command: z
    .array(z.union([z.string(), z.number().transform(String)]), 'write a list, such as [python, app.py]')
    .min(1)
    .optional(),
  /** Files of tool definitions. */
  tools: z.array(text).optional(),
  main: contextSchema.nullish(),
  /** An entry with no prompt only adds to an agent that is defined elsewhere. */
  agents: z.record(z.string().regex(/^[^\s(),][^(),\n]*$/), agentSchema).nullish(),
});

export type Manifest = z.output<typeof manifestSchema>;
export type ManifestAgent = z.output<typeof agentSchema>;
export type ManifestCaller = z.output<typeof callerSchema>;

const documentOf = memoize((file: TreeFile): Document =>
  parseDocument(withoutBom(file.text ?? ''), { logLevel: 'silent' }),
);

/** The line of a YAML file that holds a value or, where that is absent, the nearest value above it. */
export function yamlLine(file: TreeFile, path: readonly PropertyKey[]): number {
  const node: unknown = documentOf(file).getIn(path, true);
  if (!isNode(node)) return path.length > 0 ? yamlLine(file, path.slice(0, -1)) : 1;
  return lineAt(withoutBom(file.text ?? ''), node.range?.[0] ?? 0);
}

const parseManifest = memoize((file: TreeFile): Manifest | Diagnostic => {
  if (file.text === undefined) return unreadableDiagnostic(MANIFEST_PATH, file);
  const fault = (line: number, cause: string): Diagnostic => ({
    path: MANIFEST_PATH,
    line,
    code: 'manifest-invalid',
    severity: 'error',
    message: `The manifest was skipped: ${cause}.`,
    nextStep: 'Correct that line. docs/projects.md lists the fields.',
  });
  const yaml = parseYaml(withoutBom(file.text), true);
  if (!('value' in yaml)) return fault(yaml.line, yaml.message);
  const parsed = manifestSchema.safeParse(yaml.value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const path = issue?.path ?? [];
  const line = yamlLine(file, issue?.code === 'unrecognized_keys' ? [...path, ...issue.keys.slice(0, 1)] : path);
  return fault(line, `\`${path.join('.') || MANIFEST_PATH}\` is wrong (${issue?.message})`);
});

/** Null where the file is absent or broken. A broken one is reported. */
export function readManifest(tree: FileTree, diagnostics: Diagnostic[] = []): Manifest | null {
  const file = tree.files.get(MANIFEST_PATH);
  const parsed = file ? parseManifest(file) : null;
  if (!parsed || 'version' in parsed) return parsed;
  diagnostics.push(parsed);
  return null;
}
