import ignore from 'ignore';
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { RunFiles } from '../../core/loop/file-tools';
import { folderOf, joinPath, type TreeFile } from '../../core/project/tree';
import type { FileChange } from '../../core/trace/events';
import { MEBIBYTE, readText } from '../workspace/read-text';

const LARGEST_READ = 16 * MEBIBYTE;
const KEPT_TEXT = { each: MEBIBYTE / 4, all: 2 * MEBIBYTE };

/** Links are listed and never followed. */
function* walk(root: string, folder = ''): Generator<string> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
    if (!entry.isDirectory()) yield path;
    else if (entry.name !== '.git') yield* walk(root, path);
  }
}

function stampOf(absolute: string): string {
  const { ino, size, ctimeNs } = lstatSync(absolute, { bigint: true });
  return `${ino} ${size} ${ctimeNs}`;
}

function isOutside(path: string): boolean {
  return /^(\.\.([\\/]|$)|[\\/]|~[\\/]|[a-z]:[\\/])/i.test(path);
}

/** One run's throwaway copy of a variant. It stays in memory until another program needs it on disk. */
export class RunCopy implements RunFiles {
  private readonly original: ReadonlyMap<string, TreeFile>;
  private readonly create: () => string;
  private readonly written = new Map<string, string>();
  private disk: { root: string; stamps: Map<string, string> } | undefined;

  /** `create` writes the original files to a new folder, and returns its real path. */
  constructor(original: ReadonlyMap<string, TreeFile>, create: () => string) {
    this.original = original;
    this.create = create;
  }

  folder(): string {
    if (!this.disk) {
      const root = this.create();
      this.disk = { root, stamps: new Map([...walk(root)].map((path) => [path, stampOf(join(root, path))])) };
      for (const [path, text] of this.written) this.write(path, text);
    }
    return this.disk.root;
  }

  relative(written: string): string {
    const inside = this.disk && isAbsolute(written) ? relative(this.disk.root, written) : null;
    return inside === null || isOutside(inside) ? written : inside.replaceAll(sep, '/');
  }

  absolute(written: string): string {
    return isAbsolute(written) ? written : join(this.folder(), written);
  }

  confine(written: string): string {
    const given = this.relative(written);
    const path = isOutside(given) ? given : joinPath(given);
    const real = isOutside(path) ? path : this.followLinks(path);
    if (real === null || isOutside(real))
      throw new Error(`${written} is outside the project. Give a path relative to its root.`);
    return real;
  }

  paths(): string[] {
    return this.disk ? [...walk(this.disk.root)] : [...new Set([...this.original.keys(), ...this.written.keys()])];
  }

  read(path: string): string | undefined {
    if (!this.disk) return this.written.get(path) ?? this.original.get(path)?.text;
    try {
      return readText(join(this.disk.root, this.confine(path)), LARGEST_READ);
    } catch {
      return undefined;
    }
  }

  write(path: string, text: string): void {
    if (this.isTaken(path))
      throw new Error(`${path || 'The root'} cannot be a file: a folder or another file is in the way.`);
    if (this.disk) {
      mkdirSync(dirname(join(this.disk.root, path)), { recursive: true });
      writeFileSync(join(this.disk.root, path), text);
    }
    this.written.set(path, text);
  }

  /** Nothing is at the path on disk, and only real folders lead to it. */
  isVacant(path: string): boolean {
    const root = this.folder();
    const parts = path.split('/');
    for (let depth = 1; depth <= parts.length; depth++) {
      const stats = lstatSync(join(root, ...parts.slice(0, depth)), { throwIfNoEntry: false });
      if (!stats?.isDirectory()) return stats === undefined;
    }
    return false;
  }

  /** What a command has added counts only where git would see it. */
  changes(): FileChange[] {
    const { disk } = this;
    const present = new Set(disk ? this.paths() : this.written.keys());
    const ignored = disk && ignore().add(this.original.get('.gitignore')?.text ?? '');
    let room = KEPT_TEXT.all;
    return [...new Set([...present, ...(disk?.stamps.keys() ?? [])])].sort().flatMap((path): FileChange | [] => {
      if (!present.has(path)) return { path, change: 'deleted', text: null };
      if (disk && !this.written.has(path) && disk.stamps.get(path) === stampOf(join(disk.root, path))) return [];
      const isNew = !(disk?.stamps ?? this.original).has(path);
      if (isNew && !this.written.has(path) && ignore.isPathValid(path) && ignored?.ignores(path)) return [];
      const text = this.read(path);
      if (text !== undefined && text === this.original.get(path)?.text) return [];
      const isKept = text !== undefined && text.length <= Math.min(KEPT_TEXT.each, room);
      if (isKept) room -= text.length;
      return { path, change: isNew ? 'added' : 'changed', text: isKept ? text : null };
    });
  }

  /** Writing to a pipe would never return. */
  private isTaken(path: string): boolean {
    if (this.disk) return lstatSync(join(this.disk.root, path), { throwIfNoEntry: false })?.isFile() === false;
    return path === '' || this.paths().some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
  }

  /** Null for a link that leads nowhere, since writing through it would create its target. */
  private followLinks(path: string): string | null {
    if (!this.disk) return path;
    const { root } = this.disk;
    let known = path;
    while (known !== '' && !lstatSync(join(root, known), { throwIfNoEntry: false })) known = folderOf(known);
    if (!existsSync(join(root, known))) return null;
    const real = relative(root, realpathSync(join(root, known)));
    return isOutside(real) ? real : joinPath(real, path.slice(known.length));
  }
}
