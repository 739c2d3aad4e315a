import { frontmatterOf } from './markdown-file';
import { fileNameOf, type FileTree, folderOf, realPathOf, selfAndFolders } from './tree';
import type { Plugin } from './types';

export interface Location {
  kind: 'agent' | 'skill' | 'command';
  path: string;
  /** The path below the folder that makes it a definition, without `.md`. */
  segments: string[];
  plugin: Plugin | null;
  /** In no place where Claude Code looks. */
  loose: boolean;
}

const KINDS = { agents: 'agent', skills: 'skill', commands: 'command' } as const;

function segmentsBelow(path: string, folder: string): string[] {
  const below = path === folder ? fileNameOf(path) : path.slice(folder === '' ? 0 : folder.length + 1);
  return below.replace(/\.md$/i, '').split('/');
}

function isSkillFile(path: string): boolean {
  return fileNameOf(path).toLowerCase() === 'skill.md';
}

function indexPluginPlaces(plugins: Plugin[]): Map<string, { kind: Location['kind']; plugin: Plugin }> {
  return new Map(
    plugins.flatMap((plugin) => [
      ...plugin.skillPaths.map((path) => [path, { kind: 'skill', plugin }] as const),
      ...plugin.commandPaths.map((path) => [path, { kind: 'command', plugin }] as const),
      ...plugin.agentPaths.map((path) => [path, { kind: 'agent', plugin }] as const),
    ]) as [string, { kind: Location['kind']; plugin: Plugin }][],
  );
}

/** Sorts a project's Markdown files into agents, skills and commands. A file behind a link counts once. */
export function locateDefinitions(tree: FileTree, paths: string[], plugins: Plugin[]): Location[] {
  const pluginPlaces = indexPluginPlaces(plugins);
  const markdown = paths.filter((path) => /\.md$/i.test(path));
  const skillFolders = new Set(markdown.filter(isSkillFile).map(folderOf));

  const inStandardPlace = (path: string): Location | null => {
    const [folder, name] = /^(?:.*?\/)??\.claude\/(agents|skills|commands)(?=\/)/.exec(path) ?? [];
    if (folder) {
      const kind = KINDS[name as keyof typeof KINDS];
      return { kind, path, segments: segmentsBelow(path, folder), plugin: null, loose: false };
    }
    for (const place of selfAndFolders(path)) {
      const found = pluginPlaces.get(place);
      if (found) return { ...found, path, segments: segmentsBelow(path, place), loose: false };
    }
    return null;
  };

  const elsewhere = (path: string): Location | null => {
    const common = { path, segments: segmentsBelow(path, folderOf(path)), plugin: null, loose: true };
    if (isSkillFile(path)) return { kind: 'skill', ...common };
    const belongsToAnother =
      /(^|\/)(\.[^/]+|commands|output-styles)\//.test(path) ||
      [...selfAndFolders(folderOf(path))].some((folder) => skillFolders.has(folder));
    const file = tree.files.get(path);
    const fields = !belongsToAnother && file ? frontmatterOf(file)?.fields : undefined;
    return typeof fields?.name === 'string' && typeof fields.description === 'string'
      ? { kind: 'agent', ...common }
      : null;
  };

  const located = markdown
    .flatMap((path) => inStandardPlace(path) ?? elsewhere(path) ?? [])
    .filter(({ kind, path }) => kind !== 'skill' || isSkillFile(path));
  const rank = ({ loose, plugin }: Location): number => (loose ? 2 : plugin ? 1 : 0);
  const seen = new Set<string>();
  return located
    .toSorted((first, second) => rank(first) - rank(second))
    .filter(({ path }) => {
      const real = realPathOf(tree, path);
      return !seen.has(real) && seen.add(real);
    });
}
