import { applyEdits, type FileEdit, type FileTree, realPathOf, textAt } from '../../project/tree';
import { lineEndingOf, withLineEnding } from '../../text';

/** Collects a change's edits. Each file keeps one edit, however often it is rewritten. */
export class Draft {
  readonly tree: FileTree;
  private readonly pending = new Map<string, FileEdit>();
  private latest: FileTree | null;

  constructor(tree: FileTree) {
    this.tree = tree;
    this.latest = tree;
  }

  text(path: string): string | undefined {
    const edit = this.pending.get(realPathOf(this.tree, path));
    return edit ? (edit.after ?? undefined) : textAt(this.tree, path);
  }

  write(path: string, text: string, movedFrom?: string): void {
    this.record(realPathOf(this.tree, path), text, movedFrom);
  }

  /** Does nothing where the file has no text. */
  update(path: string, rewrite: (text: string) => string): void {
    const text = this.text(path);
    if (text !== undefined) this.write(path, rewrite(text));
  }

  /** Removing a link leaves its target alone. Removing a file takes the links to it along. */
  remove(path: string): void {
    const real = this.tree.links.has(path) ? path : realPathOf(this.tree, path);
    for (const [link, target] of this.tree.links) if (target === real) this.record(link, null);
    this.record(real, null);
  }

  edits(): FileEdit[] {
    return [...this.pending.values()].filter(({ before, after }) => before !== after);
  }

  /** The files with the edits so far. */
  result(): FileTree {
    return (this.latest ??= applyEdits(this.tree, this.edits()));
  }

  private record(path: string, after: string | null, movedFrom = this.pending.get(path)?.movedFrom): void {
    if (after !== this.text(path)) this.latest = null;
    this.pending.set(path, { path, before: textAt(this.tree, path) ?? null, after, ...(movedFrom && { movedFrom }) });
  }
}

/** Adds a paragraph at the end, in the file's own line ending. */
export function appendParagraph(text: string, paragraph: string): string {
  const gap = text.trim() === '' || /\n\r?\n$/.test(text) ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return text + withLineEnding(`${gap}${paragraph}\n`, lineEndingOf(text));
}
