import { createHash } from 'node:crypto';
import { setJsonValue } from '../../core/changes/editing/json-edits';
import { chainOf, type Variant } from '../../core/changes/plan';
import { mask, secretsIn, secretsOf } from '../../core/export/masking';
import { isRecord } from '../../core/project/frontmatter';
import { readJsonObject } from '../../core/project/json-file';
import { maskingNote, type Secret } from '../../core/project/secrets';
import { diffTrees, type FileEdit, type FileTree, textAt } from '../../core/project/tree';
import type { Diagnostic } from '../../core/project/types';
import { isInGitRepository } from '../workspace/git-ignore';
import { repositoryOf } from './repository';

/** Claude Code fills in an MCP entry's `${VARIABLE}` from the `env` of this file. */
const LOCAL_SETTINGS = '.claude/settings.local.json';

/** Null where the file is broken, or gives one of the variables another value. */
function settingsWith(tree: FileTree, secrets: readonly Secret[]): string | null {
  const faults: Diagnostic[] = [];
  const { env = {} } = readJsonObject(tree, LOCAL_SETTINGS, faults);
  if (faults.length > 0 || !isRecord(env) || tree.links.has(LOCAL_SETTINGS)) return null;
  if (secrets.some(({ variable, value }) => (env[variable] ?? value) !== value)) return null;
  return secrets.reduce(
    (text, { variable, value }) => setJsonValue(text, ['env', variable], value),
    textAt(tree, LOCAL_SETTINGS) || '{}\n',
  );
}

function keepSecretsOutOfGit(
  dir: string,
  variant: Variant,
  baseline: FileTree,
): { edits: FileEdit[]; notes: string[] } {
  const planned = diffTrees(baseline, variant.project.tree);
  const secrets = secretsOf(variant);
  if (secrets.length === 0 || !isInGitRepository(dir)) return { edits: planned, notes: [] };
  const { tracks } = repositoryOf(dir);
  const masked = new Map<Secret, string>();
  const edits = planned.map((edit) => {
    if (edit.after === null || !tracks(edit.path)) return edit;
    const settled = secretsIn(edit.before ?? '', secrets);
    const arriving = secretsIn(edit.after, secrets).filter((secret) => !settled.includes(secret));
    for (const secret of arriving) masked.set(secret, edit.path);
    return { ...edit, after: mask(edit.after, arriving) };
  });
  if (masked.size === 0) return { edits, notes: [] };

  const settings = tracks(LOCAL_SETTINGS) ? null : settingsWith(variant.project.tree, [...masked.keys()]);
  const notes = [...masked].map(([secret, path]) => {
    const cause = `Git tracks \`${path}\`, so a secret is written there as \`\${${secret.variable}}\`.`;
    return settings === null
      ? `${cause} ${maskingNote(secret)} Copy its value before you apply.`
      : `${cause} Its value goes to \`${LOCAL_SETTINGS}\`, which git ignores. Everyone else has to set it.`;
  });
  if (settings === null) return { edits, notes };
  const stored = { path: LOCAL_SETTINGS, before: textAt(baseline, LOCAL_SETTINGS) ?? null, after: settings };
  return { edits: [...edits.filter(({ path }) => path !== LOCAL_SETTINGS), stored], notes };
}

/** What applying a variant would write. The edits may hold secrets: mask them before showing them. */
export function prepareApply(
  dir: string,
  variant: Variant,
): { edits: FileEdit[]; notes: string[]; fingerprint: string } {
  const [baseline = variant] = chainOf(variant);
  const { edits: all, notes } = keepSecretsOutOfGit(dir, variant, baseline.project.tree);
  const edits = all
    .filter(({ before, after }) => before !== after)
    .sort((first, second) => (first.path < second.path ? -1 : 1));
  return { edits, notes, fingerprint: createHash('sha256').update(JSON.stringify(edits)).digest('hex') };
}
