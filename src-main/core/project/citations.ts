import { unique } from '../collections';
import { type FileTree, folderOf, joinPath } from './tree';

export interface Citation {
  written: string;
  path: string;
  /** Found from the citing file's folder, so it breaks when that file moves. */
  isRelative: boolean;
}

const PATH_LIKE =
  /(?:\$\{?CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\}?\/)?[\p{L}\p{N}_./-]{1,200}\.[A-Za-z][A-Za-z0-9]{0,7}(?![\w/])/gu;

/** The project's files that a text names. `pluginRoot` stands for `${CLAUDE_PLUGIN_ROOT}`. */
export function citationsIn(tree: FileTree, fromPath: string, text: string, pluginRoot = ''): Citation[] {
  const candidates = text
    .split(/[\s`'"()[\]<>,;:@，。：（）]+/)
    .filter((word) => word.includes('.') && word.length < 300);
  return unique(candidates.flatMap((word) => word.match(PATH_LIKE) ?? [])).flatMap((written): Citation[] => {
    const [variable = ''] = /^\$[^/]+\//.exec(written) ?? [];
    const fromRoot = joinPath(variable.includes('PLUGIN') ? pluginRoot : '', written.slice(variable.length));
    const fromFile = joinPath(folderOf(fromPath), written);
    if (tree.files.has(fromRoot)) return fromRoot === fromPath ? [] : [{ written, path: fromRoot, isRelative: false }];
    return tree.files.has(fromFile) && fromFile !== fromPath ? [{ written, path: fromFile, isRelative: true }] : [];
  });
}
