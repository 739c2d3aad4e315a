import { withoutBom } from '../text';
import { frontmatterOf, unreadableDiagnostic } from './markdown-file';
import { type FileTree, folderOf, joinPath, realPathOf } from './tree';
import type { Diagnostic, MemoryFile } from './types';

const MEMORY_PATHS = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const MOST_IMPORT_HOPS = 5;

function importsOf(text: string): string[] {
  const prose = text.replace(/```[\s\S]*?```|`[^`\n]*`/g, '');
  return [...prose.matchAll(/(?:^|\s)@(\S*[^\s.,;:)])/g)].map(([, path = '']) => path);
}

/** `CLAUDE.md` files, what they import with `@path`, and rules files that are not tied to paths. */
export function readMemory(tree: FileTree, paths: string[], diagnostics: Diagnostic[]): MemoryFile[] {
  const memory: MemoryFile[] = [];
  const seen = new Set<string>();
  const visit = (path: string, hops: number): void => {
    const file = tree.files.get(path);
    if (!file || hops > MOST_IMPORT_HOPS || seen.has(realPathOf(tree, path))) return;
    seen.add(realPathOf(tree, path));
    if (file.text === undefined) {
      diagnostics.push(unreadableDiagnostic(path, file));
      return;
    }
    memory.push({ path, text: withoutBom(file.text) });
    for (const imported of importsOf(file.text)) visit(joinPath(folderOf(path), imported), hops + 1);
  };
  const isGeneralRule = (path: string): boolean => {
    const file = path.startsWith('.claude/rules/') && path.endsWith('.md') ? tree.files.get(path) : undefined;
    return file !== undefined && !frontmatterOf(file)?.fields.paths;
  };
  for (const path of [...MEMORY_PATHS, ...paths.filter(isGeneralRule)]) visit(path, 0);
  return memory;
}
