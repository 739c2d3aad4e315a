import { unique } from '../collections';
import { citationsIn } from '../project/citations';
import { folderOf, isWithin, joinPath } from '../project/tree';
import type { McpServer, Project, ServerEntry } from '../project/types';
import { pythonImports, type PythonModule, pythonModules } from './python-modules';
import { shareableFiles } from './shareable';

const ROOT_VARIABLE = /^"?\$\{?CLAUDE_(PLUGIN_ROOT|PROJECT_DIR)(?::-\.)?\}?"?(?:\/|$)/;
const WITH_DEFAULT = /^\$\{(?!CLAUDE_)\w+:-([^}]+)\}/;
const MANIFESTS = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'pyproject.toml',
  'requirements.txt',
  'uv.lock',
];
/** Code whose imports are followed in full, so that the programs beside it can stay behind. */
const CODE = /\.[cm]?[jt]s$/;
const RELATIVE_IMPORT = /(?:from|import|require)\s*\(?\s*["'](\.{1,2}\/[^"'\n]{1,200})["']/g;

/** The path in the project that a word of a command would name. Null for a flag, a URL or an absolute path. */
export function pathNamedBy(word: string, pluginRoot = ''): string | null {
  const [variable = '', kind] = ROOT_VARIABLE.exec(word) ?? [];
  const rest = word.slice(variable.length).replace(WITH_DEFAULT, '$1');
  if (/^[-/~@]|[:$\n]/.test(rest)) return null;
  return joinPath(kind === 'PLUGIN_ROOT' ? pluginRoot : '', rest) || null;
}

/** The files that may be exported at or below a path. */
export function filesAt(project: Project, path: string): string[] {
  return [...shareableFiles(project).keys()].filter((candidate) => isWithin(candidate, path));
}

/** Passes each word of a server's command that could be a path, and puts the result in its place. */
function mapWords(entry: ServerEntry, rewrite: (word: string) => string): ServerEntry {
  const { command, args, env } = entry;
  const value = (word: string): string => (/[./]/.test(word) ? rewrite(word) : word);
  const argument = (word: string, index: number): string =>
    /^--(directory|project|prefix|cwd)$/.test(args?.[index - 1] ?? '')
      ? rewrite(word)
      : word.replace(/^(--[\w-]+=)?(.*)$/s, (_, flag = '', rest: string) => flag + value(rest));
  return {
    ...entry,
    ...(command && { command: value(command) }),
    ...(args && { args: args.map(argument) }),
    ...(env && { env: Object.fromEntries(Object.entries(env).map(([name, word]) => [name, value(word)])) }),
  };
}

export function pathsNamedBy({ entry, plugin }: McpServer): string[] {
  const paths: string[] = [];
  mapWords(entry, (word) => {
    const path = pathNamedBy(word, plugin?.root);
    if (path) paths.push(path);
    return word;
  });
  return unique(paths);
}

/** `PYTHONPATH` as its entries. A colon inside `${VAR:-default}` separates nothing. */
function searchPath({ env }: ServerEntry): string[] {
  return env?.PYTHONPATH?.split(/[:;](?![^{]*\})/) ?? [];
}

function modulesOf(project: Project, server: McpServer): PythonModule[] {
  const searched = searchPath(server.entry).flatMap((word) => pathNamedBy(word, server.plugin?.root) ?? []);
  return pythonModules(project, server, [...searched, ...pathsNamedBy(server)]);
}

/** A server's entry with the project's files found below `root`. */
export function entryUnder(project: Project, server: McpServer, root: string): ServerEntry {
  const moved = (word: string): string => {
    const path = pathNamedBy(word, server.plugin?.root);
    // Below a relative root, a variable's default still leads to the right place.
    if (WITH_DEFAULT.test(word) && !root.startsWith('$')) return word;
    return path && filesAt(project, path).length > 0 ? `${root}${path}` : word;
  };
  const entry = mapWords(server.entry, moved);
  const roots = modulesOf(project, server).map((module) => `${root}${module.root}`.replace(/\/$/, ''));
  if (roots.length === 0) return entry;
  // A plugin's server starts in the user's own folder, where Python would not find the module.
  return {
    ...entry,
    env: { ...entry.env, PYTHONPATH: unique([...roots, ...searchPath(server.entry).map(moved)]).join(':') },
  };
}

/** What programs need to run: their imports, the other kinds of file in their folders, and the manifests above them. */
export function programFiles(project: Project, paths: readonly string[]): string[] {
  const files = shareableFiles(project);
  const dataBeside = (path: string): string[] =>
    files.has(path) && !['', '.claude'].includes(folderOf(path))
      ? filesAt(project, folderOf(path)).filter((other) => !(CODE.test(path) && CODE.test(other)))
      : [];
  const found = new Set(paths.flatMap((path) => [...filesAt(project, path), ...dataBeside(path)]));
  for (const path of found) {
    const text = path.endsWith('.py') || CODE.test(path) ? (files.get(path)?.text ?? '') : '';
    const candidates = path.endsWith('.py')
      ? pythonImports(path, text)
      : [...text.matchAll(RELATIVE_IMPORT)]
          .map(([, name = '']) => joinPath(folderOf(path), name))
          .flatMap((base) => ['', '.ts', '.js', '/index.ts', '/index.js'].map((end) => base + end))
          .flatMap((candidate) => [candidate, candidate.replace(/\.js$/, '.ts')]);
    for (let folder = path; text !== '' && folder !== '';) {
      folder = folderOf(folder);
      candidates.push(...MANIFESTS.map((name) => joinPath(folder, name)));
    }
    for (const candidate of candidates) if (files.has(candidate)) found.add(candidate);
  }
  return [...found];
}

export function serverFiles(project: Project, servers: readonly McpServer[]): string[] {
  return programFiles(
    project,
    servers.flatMap((server) => [...pathsNamedBy(server), ...modulesOf(project, server).map(({ path }) => path)]),
  );
}

/** The files that a text names and that may be exported. */
export function citedFiles(
  project: Project,
  path: string,
  text: string,
  pluginRoot?: string,
): ReturnType<typeof citationsIn> {
  return citationsIn(project.tree, path, text, pluginRoot).filter((cited) => shareableFiles(project).has(cited.path));
}
