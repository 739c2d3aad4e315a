// The Node entry declares its own `require`, which clashes with the bundler's.
import { strToU8 } from 'fflate/browser';
import { chainOf, type Variant } from '../changes/plan';
import { LoopfoldError } from '../problem';
import { isPrivatePath } from '../project/private-paths';
import { mask, secretsIn, maskingNote, type Secret } from '../project/secrets';
import { diffTrees, type FileEdit, isWithin, joinPath } from '../project/tree';
import { oneLine, slugOf } from '../text';
import { type Blob, textDiff, wholeFileDiff } from './git-diff';

/** What a patch has to know about the project on disk. */
export interface Checkout {
  /** From the repository's root to the project. */
  prefix: string;
  tracks: (path: string) => boolean;
  /** Null for anything but a link. */
  linkTarget: (path: string) => string | null;
  isExecutable: (path: string) => boolean;
  blobId: (text: string) => string;
}

/** The fixed line by which git knows its own mail format. */
const MAIL_OPENING = `From ${'0'.repeat(40)} Mon Sep 17 00:00:00 2001`;

function hexEscaped(text: string): string {
  return [...strToU8(text)].map((byte) => `=${byte.toString(16).toUpperCase().padStart(2, '0')}`).join('');
}

function messageOf({ result }: Variant): string {
  const lines = (result?.boundary ?? []).filter(({ status }) => status !== 'kept');
  return lines.map(({ status, title, message }) => `* ${oneLine(`${title} (${status}). ${message}`)}\n`).join('');
}

function mail(counter: string, title: string, body: string): string {
  const subject =
    /^[ -~]*$/.test(title) && !title.includes('=?')
      ? title
      : `=?UTF-8?q?${title.replace(/[^a-z0-9]/giu, hexEscaped)}?=`;
  // `git am` drops carriage returns unless they are encoded.
  const isEncoded = body.includes('\r');
  return [
    MAIL_OPENING,
    'From: Loopfold <loopfold@localhost>',
    `Subject: [PATCH ${counter}] ${subject}`,
    'MIME-Version: 1.0',
    'Content-Type: text/plain; charset=UTF-8',
    `Content-Transfer-Encoding: ${isEncoded ? 'quoted-printable' : '8bit'}`,
    '',
    isEncoded ? body.replace(/[=\r]/g, hexEscaped) : body,
  ].join('\n');
}

/** One mail for each change that alters a tracked file, by file name, with secrets masked. */
export function patchSeries(
  variant: Variant,
  checkout: Checkout,
  secrets: readonly Secret[],
): { mails: Map<string, string>; notes: string[] } {
  const notes = new Set<string>();
  /** What the earlier commits have made of each file. With secrets masked, it differs from the variant. */
  const committed = new Map<string, Blob | null>();
  const modeAt = (path: string): Blob['mode'] => (checkout.isExecutable(path) ? '100755' : '100644');

  const blobBefore = ({ path, before }: FileEdit): Blob | null => {
    if (committed.has(path)) return committed.get(path) ?? null;
    const target = checkout.linkTarget(path);
    return before === null ? null : { mode: target === null ? modeAt(path) : '120000', text: target ?? before };
  };

  const diffOf = (edit: FileEdit): string => {
    const before = blobBefore(edit);
    const mode = before && before.mode !== '120000' ? before.mode : modeAt(edit.movedFrom ?? edit.path);
    const after = edit.after === null ? null : { mode, text: mask(edit.after, secrets) };
    committed.set(edit.path, after);
    for (const secret of secretsIn(edit.after ?? '', secrets)) notes.add(maskingNote(secret));
    const path = joinPath(checkout.prefix, edit.path);
    if (before?.mode === '120000' && after) return textDiff(path, before, null) + textDiff(path, null, after);
    if (before?.text === after?.text) return '';
    if (!before || secretsIn(before.text, secrets).length === 0) return textDiff(path, before, after);
    notes.add(`\`${edit.path}\` holds a secret, so its patch is in git’s binary form, which quotes no old line.`);
    return wholeFileDiff(path, before, after, checkout.blobId);
  };

  const commits = chainOf(variant).flatMap((step) => {
    const { tree } = (step.previous ?? step).project;
    const isOutside = ({ path }: FileEdit): boolean =>
      [...tree.links].some(([link, real]) => real === null && path !== link && isWithin(path, link));
    const edits = diffTrees(tree, step.project.tree).filter((edit) => {
      const isShared = !isPrivatePath(edit.path) && checkout.tracks(edit.path) && !isOutside(edit);
      if (!isShared)
        notes.add(`The change to \`${edit.path}\` is left out: the file is private or not tracked by git.`);
      return isShared;
    });
    const diff = edits.map(diffOf).join('');
    if (diff === '' && step.result) notes.add(`"${step.title}" changes no tracked file, so it has no commit.`);
    const [title, message] = [mask(oneLine(step.title), secrets), mask(messageOf(step), secrets)];
    return diff === '' ? [] : [{ title, body: `${message}---\n${diff}\n` }];
  });
  if (commits.length === 0) {
    throw new LoopfoldError({
      code: 'empty-patch',
      message: `"${variant.title}" changes no file that git tracks.`,
      nextStep: 'Add a change to the plan, or export the project.',
    });
  }
  const mails = commits.map(({ title, body }, index): [string, string] => [
    `${String(index + 1).padStart(4, '0')}-${slugOf(title) || 'change'}.patch`,
    mail(`${index + 1}/${commits.length}`, title, body),
  ]);
  return { mails: new Map(mails), notes: [...notes] };
}
