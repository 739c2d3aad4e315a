export interface TreeFile {
  /** Undefined for a file that is not UTF-8 text, is too large or cannot be read. */
  readonly text: string | undefined;
  /** Why there is no text. */
  readonly unreadable?: string;
  /** Git ignores it. Such a file is in a tree only because it defines part of the project. */
  readonly ignored?: boolean;
  /** For a file that a change wrote or moved: the path on disk that gives its mode and, without text, its bytes. */
  readonly origin?: string;
}

/** Paths are relative to the project and use `/`. A file behind a link is listed under both paths. */
export interface FileTree {
  files: ReadonlyMap<string, TreeFile>;
  /** From a link to the real path in the project that it leads to, or null where it leads outside. */
  links: ReadonlyMap<string, string | null>;
  /** The user's own definitions, under `~/.claude`. They lie apart, so that nothing can write or export them. */
  user?: FileTree;
}

export interface FileEdit {
  path: string;
  /** Null where the file is new. */
  before: string | null;
  /** Null where the file is deleted. */
  after: string | null;
  movedFrom?: string;
}

export function treeOf(texts: Record<string, string>): FileTree {
  return { files: new Map(Object.entries(texts).map(([path, text]) => [path, { text }])), links: new Map() };
}

export function textAt(tree: FileTree, path: string): string | undefined {
  return tree.files.get(path)?.text;
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** A path and each folder above it, ending with the project's own. */
export function* selfAndFolders(path: string): Generator<string> {
  for (let place = path; place !== ''; place = folderOf(place)) yield place;
  yield '';
}

/** Every folder that holds one of the paths, at any depth. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set(['']);
  for (const path of paths)
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  return folders;
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Joins and normalises. A path that climbs out of the project keeps its leading `..`. */
export function joinPath(...parts: string[]): string {
  const segments: string[] = [];
  for (const segment of parts.join('/').split(/[\\/]/)) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** Where a path's bytes are kept. A link that leaves the project is not followed. */
export function realPathOf(tree: FileTree, path: string): string {
  let deepest = '';
  for (const [link, real] of tree.links) {
    if (real !== null && link.length > deepest.length && isWithin(path, link)) deepest = link;
  }
  return deepest === '' ? path : joinPath(tree.links.get(deepest) ?? '', path.slice(deepest.length));
}

/** Edits name real paths, so each is also shown under every link that leads to it. */
export function applyEdits(tree: FileTree, edits: readonly FileEdit[]): FileTree {
  const files = new Map(tree.files);
  const links = new Map(tree.links);
  for (const { path, after, movedFrom } of edits) {
    links.delete(path);
    const source = tree.files.get(movedFrom ?? path);
    const file: TreeFile = {
      text: after ?? undefined,
      ignored: tree.files.get(path)?.ignored,
      origin: source && (source.origin ?? movedFrom ?? path),
    };
    const aliases = [...links]
      .filter(([, real]) => real !== null && isWithin(path, real))
      .map(([link, real]) => joinPath(link, path.slice(real?.length)));
    for (const place of [path, ...aliases]) {
      if (after === null) files.delete(place);
      else files.set(place, file);
    }
  }
  return { ...tree, files, links };
}

/** The net edits, on real paths, that turn one tree into another. */
export function diffTrees(before: FileTree, after: FileTree): FileEdit[] {
  const edits: FileEdit[] = [];
  for (const path of new Set([...before.files.keys(), ...after.files.keys()])) {
    const [old, current] = [before.files.get(path), after.files.get(path)];
    if (old === current || realPathOf(after, path) !== path) continue;
    const edit: FileEdit = { path, before: old?.text ?? null, after: current?.text ?? null };
    if (!old && current?.origin) edit.movedFrom = current.origin;
    if (edit.before !== edit.after) edits.push(edit);
  }
  return edits;
}
