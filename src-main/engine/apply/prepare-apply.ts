import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chainOf, type Variant } from '../../core/changes/plan';
import { secretsOf } from '../../core/changes/variant-secrets';
import { mask, secretsIn, maskingNote, type Secret } from '../../core/project/secrets';
import { diffTrees, type FileEdit, type FileTree } from '../../core/project/tree';
import { isInGitRepository } from '../workspace/git-ignore';
import { STATE_FOLDER } from '../workspace/state-folder';
import { repositoryOf } from './repository';

/** Claude Code fills in `${VARIABLE}` from the shell that starts it, and not from the `env` of its settings. */
const SECRETS_FILE = `${STATE_FOLDER}/undo/secrets.env`;

function storeSecrets(dir: string, secrets: readonly Secret[]): FileEdit {
  const file = join(dir, SECRETS_FILE);
  const before = existsSync(file) ? readFileSync(file, 'utf8') : null;
  const lines = secrets.map(({ variable, value }) => `export ${variable}='${value.replaceAll("'", "'\\''")}'\n`);
  return { path: SECRETS_FILE, before, after: (before ?? '') + lines.join('') };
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

  const notes = [...masked].map(
    ([secret, path]) =>
      `Git would track the secret in \`${path}\`, so it is masked there. ${maskingNote(secret)} To set it, run \`source ${SECRETS_FILE}\` before you start Claude Code. Git ignores that file.`,
  );
  return { edits: [...edits, storeSecrets(dir, [...masked.keys()])], notes };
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
