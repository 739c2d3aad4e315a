import { copyFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileTree } from '../../core/project/tree';
import { DiskFile } from './scan';

/** Writes some of a variant's files below `target`. A link becomes a copy of what it leads to. */
export function writeTree(dir: string, tree: FileTree, paths: Iterable<string>, target: string): void {
  for (const path of paths) {
    const file = tree.files.get(path);
    const destination = join(target, path);
    mkdirSync(dirname(destination), { recursive: true });
    if (file instanceof DiskFile) copyFileSync(file.absolute, destination);
    else if (file?.text !== undefined) {
      const mode = file.origin ? statSync(join(dir, file.origin), { throwIfNoEntry: false })?.mode : undefined;
      writeFileSync(destination, file.text, { mode });
    }
  }
}
