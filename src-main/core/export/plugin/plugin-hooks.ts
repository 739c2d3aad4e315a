import { isRecord } from '../../project/frontmatter';
import { readJsonObject } from '../../project/json-file';
import { joinPath } from '../../project/tree';
import type { Project } from '../../project/types';
import { pathNamedBy } from '../local-files';
import { shareableFiles } from '../shareable';
import { type PluginNames, Renamer } from './plugin-names';

const WORD = /(?:"?\$\{?CLAUDE_\w+\}?"?)?[^\s"';|&<>()]+/g;

/** The hooks of the shared settings and of the project's own plugins, as one plugin's. `carry` gives a file's new path. */
export function pluginHooks(
  project: Project,
  names: PluginNames,
  carry: (path: string) => string,
): Record<string, unknown[]> {
  const sources = [
    { path: '.claude/settings.json', root: '' },
    ...project.plugins.map(({ root }) => ({ path: joinPath(root, 'hooks/hooks.json'), root })),
  ];
  const merged: Record<string, unknown[]> = {};
  for (const { path, root } of sources.filter((source) => shareableFiles(project).has(source.path))) {
    const rename = new Renamer(project, names, path);
    const relocate = (word: string): string => {
      const file = pathNamedBy(word, root);
      // A hook may also read the user's own files, which have to stay where they are.
      const isOwn =
        file && /PLUGIN_ROOT|\.claude\/|hooks\/|\.(sh|py|[cm]?[jt]s)$/.test(word) && shareableFiles(project).has(file);
      if (!isOwn) return word;
      const isInQuotes = word.startsWith('"') && !word.includes('"', 1);
      return `"\${CLAUDE_PLUGIN_ROOT}${isInQuotes ? '' : '"'}/${carry(file)}`;
    };
    const { hooks } = readJsonObject(project.tree, path);
    for (const [event, groups] of Object.entries(isRecord(hooks) ? hooks : {})) {
      const rewritten: unknown = JSON.parse(JSON.stringify(groups), (key, value: unknown) => {
        if (typeof value !== 'string') return value;
        if (key === 'command') return rename.tools(value).replace(WORD, relocate);
        if (key !== 'matcher' || !event.startsWith('Subagent')) return rename.tools(value);
        return value.replace(/[^|^$()]+/g, (name) => rename.agent(name));
      });
      merged[event] = [...(merged[event] ?? []), ...[rewritten].flat()];
    }
  }
  return merged;
}
