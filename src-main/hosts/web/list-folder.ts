import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import type { FolderListing } from '../../api/bridge';

export async function listFolder(typed = '.'): Promise<FolderListing> {
  const dir = resolve(typed.replace(/^~(?=$|[\\/])/, homedir));
  const entries = await Promise.all(
    (await readdir(dir, { withFileTypes: true })).map(async (entry) => {
      const path = join(dir, entry.name);
      const target = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
      return { name: entry.name, path, isFolder: target.isDirectory() };
    }),
  );
  entries.sort((left, right) => Number(right.isFolder) - Number(left.isFolder) || left.name.localeCompare(right.name));
  return { dir, parent: dirname(dir) === dir ? null : dirname(dir), separator: sep, entries };
}
