import { splitLines } from '../../project/frontmatter';
import { codeownersPath, ownerRuleFor, ownersOf } from '../../project/owners';
import type { FileTree } from '../../project/tree';
import { lineEndingOf } from '../../text';
import type { Draft } from './draft';

interface Move {
  from: string[];
  /** A file, or a folder that ends in `/`. */
  to: string;
  owners: string[];
}

/** Drops the CODEOWNERS rules that named only the old files, and gives the new place its owners. */
export function moveOwnership(tree: FileTree, draft: Draft, { from, to, owners }: Move): void {
  const path = codeownersPath(tree);
  if (!path) return;
  const ownLines = from.flatMap((file) => {
    const rule = ownerRuleFor(tree, file);
    return rule?.pattern.replace(/^\/|\\(?= )/g, '') === file ? [rule.line] : [];
  });
  const probe = to.endsWith('/') ? `${to}SKILL.md` : to;
  const needsRule = owners.length > 0 && (ownLines.length > 0 || ownersOf(tree, probe).join() !== owners.join());
  draft.update(path, (text) => {
    const lineEnding = lineEndingOf(text);
    const lines = splitLines(text);
    const comments = ownLines.flatMap((line) => /(?<=\s)#.*/.exec(lines[line] ?? '') ?? []);
    const words = [`/${to.replaceAll(' ', '\\ ')}`, ...owners, ...comments];
    const rule = needsRule ? words.join(' ') + lineEnding : '';
    // The last matching rule wins, so the new one may take an old one's place only below any rival.
    const place = ownLines.find((line) => line >= (ownerRuleFor(tree, probe)?.line ?? 0));
    const kept = lines.map((line, index) => (index === place ? rule : ownLines.includes(index) ? '' : line)).join('');
    if (place !== undefined || rule === '') return kept;
    return `${kept}${kept === '' || kept.endsWith('\n') ? '' : lineEnding}${rule}`;
  });
}
