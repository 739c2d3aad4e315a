import { unique } from '../collections';
import { folderOf, joinPath, selfAndFolders } from '../project/tree';
import type { McpServer, Project } from '../project/types';
import { shareableFiles } from './shareable';

/** Code that a command names by module and not by path. */
export interface PythonModule {
  /** The folder that has to be on `PYTHONPATH`. */
  root: string;
  /** Its top package's folder, or its one file. */
  path: string;
}

const DOTTED = '[A-Za-z_]\\w*(?:\\.\\w+)*';

/** `python -m pkg.server`, `uvicorn pkg.app:app`, and `uv run name` where `pyproject.toml` declares that script. */
function moduleNames(words: string[], pyprojects: string): string[] {
  return words.flatMap((word, index) => {
    const [, flagged] =
      new RegExp(`^-[A-Za-z]*?m ?(${DOTTED})$`).exec(`${word} ${words[index + 1]}`) ??
      new RegExp(`^-m(${DOTTED})$`).exec(word) ??
      [];
    const [, application] = new RegExp(`^(${DOTTED}):[A-Za-z_]\\w*$`).exec(word) ?? [];
    const [, script] = new RegExp(`^"?${RegExp.escape(word)}"?\\s*=\\s*["'](${DOTTED}):`, 'm').exec(pyprojects) ?? [];
    return flagged ?? application ?? script ?? [];
  });
}

/** `folders` are those of the project that the entry names, as with `--directory` or `PYTHONPATH`. */
export function pythonModules(project: Project, { entry, plugin }: McpServer, folders: string[]): PythonModule[] {
  const files = shareableFiles(project);
  const bases = unique([...folders, plugin?.root ?? '', '']);
  const pyprojects = bases.map((base) => files.get(joinPath(base, 'pyproject.toml'))?.text ?? '').join('\n');
  // A shell's `-c` holds a whole command in one argument.
  const words = [entry.command ?? '', ...(entry.args ?? [])].flatMap((word) => word.split(/\s+/)).filter(Boolean);
  const roots = bases.flatMap((base) => [base, joinPath(base, 'src')]);
  return moduleNames(words, pyprojects).flatMap((name) => {
    const place = name.replaceAll('.', '/');
    const [top = ''] = name.split('.');
    const root = roots.find((candidate) =>
      ['.py', '/__main__.py', '/__init__.py'].some((end) => files.has(joinPath(candidate, place + end))),
    );
    if (root === undefined) return [];
    return [{ root, path: joinPath(root, files.has(joinPath(root, `${top}.py`)) ? `${top}.py` : top) }];
  });
}

/** The paths that a file's imports could mean, from its own folder and from each one above. */
export function pythonImports(path: string, text: string): string[] {
  const statements = text.matchAll(/^[ \t]*(?:from[ \t]+\.*([\w.]*)[ \t]+)?import[ \t]+(\([^)]{0,2000}|.*)/gm);
  const modules = [...statements].flatMap(([, from = '', names = '']) =>
    (names.match(/[\w.]+/g) ?? []).map((name) => `${from}.${name}`.split('.').filter(Boolean)),
  );
  // Importing `a.b.c` also runs `a` and `a.b`.
  const places = unique(modules.flatMap((parts) => parts.map((_, index) => parts.slice(0, index + 1).join('/'))));
  return [...selfAndFolders(folderOf(path))].flatMap((folder) =>
    places.flatMap((place) => [`${place}.py`, `${place}/__init__.py`].map((file) => joinPath(folder, file))),
  );
}
