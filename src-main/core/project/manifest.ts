import { parseDocument } from 'yaml';
import { z } from 'zod';
import { memoize } from '../memoize';
import { lineAt, withoutBom } from '../text';
import { unreadableDiagnostic } from './markdown-file';
import type { FileTree, TreeFile } from './tree';
import type { Diagnostic } from './types';

export const MANIFEST_PATH = 'loopfold.yaml';

const text = z.string().trim().min(1);

const agentSchema = z.strictObject({
  /** It takes over the conversation and talks to the user itself. */
  handoff: z.boolean().optional(),
});

export const manifestSchema = z.strictObject({
  version: z.literal(1),
  /** The user's own program, as its arguments. No shell reads them. */
  command: z
    .array(z.union([text, z.number().transform(String)]))
    .min(1)
    .optional(),
  agents: z.record(z.string(), agentSchema).nullish(),
});

export type Manifest = z.output<typeof manifestSchema>;

function fault(line: number, cause: string): Diagnostic {
  return {
    path: MANIFEST_PATH,
    line,
    code: 'manifest-invalid',
    severity: 'error',
    message: `The manifest was skipped: ${cause}.`,
    nextStep: 'Correct that line. docs/projects.md lists the fields.',
  };
}

const parseManifest = memoize((file: TreeFile): Manifest | Diagnostic => {
  if (file.text === undefined) return unreadableDiagnostic(MANIFEST_PATH, file);
  const source = withoutBom(file.text);
  const document = parseDocument(source, { logLevel: 'silent' });
  const [error] = document.errors;
  if (error) return fault(lineAt(source, error.pos[0]), error.message.replace(/ at line [\s\S]*/, ''));
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: 100 });
  } catch {
    return fault(1, 'a YAML alias is undefined or expands more than 100 times');
  }
  const parsed = manifestSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { path = [], message } = parsed.error.issues[0] ?? {};
  const node = document.getIn(path, true) as { range?: number[] } | undefined;
  return fault(lineAt(source, node?.range?.[0] ?? 0), `\`${path.join('.') || 'the file'}\` is wrong (${message})`);
});

/** Null where the file is absent or broken. A broken one is reported. */
export function readManifest(tree: FileTree, diagnostics: Diagnostic[] = []): Manifest | null {
  const file = tree.files.get(MANIFEST_PATH);
  const parsed = file ? parseManifest(file) : null;
  if (!parsed || 'version' in parsed) return parsed;
  diagnostics.push(parsed);
  return null;
}
