import { existsSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isDefinitionPath } from '../../core/project/definition-paths';
import { type FileTree, folderOf, joinPath } from '../../core/project/tree';
import { writeTree } from '../workspace/write-tree';

function foldersOf(tree: FileTree): Set<string> {
  const folders = new Set(['']);
  for (const path of tree.files.keys()) {
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return folders;
}

/**
 * Where a variant's servers run: the project itself while the variant alters only definitions, and otherwise a copy
 * of the variant in `scratch`, with links to what git ignores, such as `node_modules`, builds and `.env`.
 */
export function serverFolder(dir: string, onDisk: FileTree, variant: FileTree, scratch: () => string): string {
  const paths = new Set([...onDisk.files.keys(), ...variant.files.keys()]);
  if ([...paths].every((path) => onDisk.files.get(path) === variant.files.get(path) || isDefinitionPath(path)))
    return dir;

  const copy = mkdtempSync(join(scratch(), 'variant-'));
  writeTree(dir, variant, variant.files.keys(), copy);
  const tracked = foldersOf(onDisk);
  for (const folder of [...new Set([...tracked, ...foldersOf(variant)])].filter((path) =>
    existsSync(join(dir, path)),
  )) {
    for (const name of readdirSync(join(dir, folder))) {
      const path = joinPath(folder, name);
      if (paths.has(path) || tracked.has(path) || existsSync(join(copy, path)) || /^\.(git|loopfold)$/.test(name))
        continue;
      mkdirSync(join(copy, folder), { recursive: true });
      symlinkSync(join(dir, path), join(copy, path));
    }
  }
  return copy;
}
