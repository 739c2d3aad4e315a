import {
  chmodSync,
  rmSync,
  constants,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDefinitionPath } from '../../core/project/definition-paths';
import { type FileTree, folderOf, joinPath } from '../../core/project/tree';
import { MEBIBYTE } from '../workspace/read-text';
import { writeTree } from '../workspace/write-tree';

const DEPENDENCIES = /^(node_modules|\.?venv)$/;
const MOST_COPIED = { files: 2000, bytes: 64 * MEBIBYTE };

function foldersOf(tree: FileTree): Set<string> {
  const folders = new Set(['']);
  for (const path of tree.files.keys()) {
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return folders;
}

/** Only plain files and folders, and not too many of them. */
function isCopyable(absolute: string, room = { ...MOST_COPIED }): boolean {
  const stats = lstatSync(absolute);
  room.bytes -= stats.size;
  if (--room.files < 0 || room.bytes < 0) return false;
  return stats.isDirectory()
    ? readdirSync(absolute).every((name) => isCopyable(join(absolute, name), room))
    : stats.isFile();
}

/** Windows lets only an administrator link to a file. */
export function linkTo(source: string, target: string): void {
  if (process.platform === 'win32' && lstatSync(source).isFile()) cpSync(source, target);
  else symlinkSync(source, target, 'junction');
}

function nearestModules(dir: string): string | null {
  if (existsSync(join(dir, 'node_modules'))) return join(dir, 'node_modules');
  return dirname(dir) === dir ? null : nearestModules(dirname(dir));
}

/** None for a folder that only a variant has, or that cannot be read. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** What lies in the folders of a project or its variant and is no part of the project, such as what git ignores. */
export function entriesOutside(dir: string, onDisk: FileTree, variant = onDisk): string[] {
  const tracked = foldersOf(onDisk);
  return [...new Set([...tracked, ...foldersOf(variant)])]
    .flatMap((folder) =>
      namesIn(join(dir, folder))
        .filter((name) => !/^\.(git|loopfold)$/.test(name))
        .map((name) => joinPath(folder, name)),
    )
    .filter((path) => !onDisk.files.has(path) && !tracked.has(path));
}

/**
 * A new folder in `scratch` with a variant and what git ignores, such as builds, `.env` and local data. Dependencies
 * and whatever is too large to copy are linked.
 */
export function linkedCopy(dir: string, onDisk: FileTree, variant: FileTree, scratch: string): string {
  const copy = mkdtempSync(join(scratch, 'variant-'));
  writeTree(dir, variant, variant.files.keys(), copy);
  for (const path of entriesOutside(dir, onDisk, variant).filter((other) => !existsSync(join(copy, other)))) {
    const [source, target] = [join(dir, path), join(copy, path)];
    mkdirSync(dirname(target), { recursive: true });
    if (DEPENDENCIES.test(basename(path)) || !isCopyable(source)) linkTo(source, target);
    else cpSync(source, target, { recursive: true, mode: constants.COPYFILE_FICLONE });
  }
  const modules = nearestModules(dir);
  if (modules && !existsSync(join(copy, 'node_modules'))) linkTo(modules, join(copy, 'node_modules'));
  return copy;
}

/** Where a variant's servers run: the project itself while the variant alters only definitions, and otherwise a copy. */
export function serverFolder(dir: string, onDisk: FileTree, variant: FileTree, scratch: () => string): string {
  const paths = new Set([...onDisk.files.keys(), ...variant.files.keys()]);
  const isSame = [...paths].every(
    (path) => onDisk.files.get(path) === variant.files.get(path) || isDefinitionPath(path),
  );
  return isSame ? dir : linkedCopy(dir, onDisk, variant, scratch());
}

/** A command may have left folders that cannot be written, as Go's module cache is. Links are not followed. */
export function removeFolder(folder: string): void {
  const unlock = (path: string): void => {
    chmodSync(path, 0o700);
    for (const entry of readdirSync(path, { withFileTypes: true }))
      if (entry.isDirectory()) unlock(join(path, entry.name));
  };
  if (existsSync(folder)) unlock(folder);
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
