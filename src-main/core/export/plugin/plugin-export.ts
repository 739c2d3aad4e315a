import { setField } from '../../changes/editing/frontmatter-edits';
import { readJsonObject } from '../../project/json-file';
import { addressOf, markdownOf } from '../../project/origin';
import { PLUGIN_MANIFEST } from '../../project/plugins';
import { MCP_CONFIG } from '../../project/servers';
import { folderOf, isWithin, type TreeFile } from '../../project/tree';
import type { Agent, Project, Skill } from '../../project/types';
import { freeName, listNames, slugOf } from '../../text';
import { type Bundle, type Entry, jsonEntry, rewritten } from '../bundle';
import { citedFiles, entryUnder, programFiles, serverFiles } from '../local-files';
import { filesOfSkill, shareableFiles } from '../shareable';
import { pluginHooks } from './plugin-hooks';
import { LONGEST_TOOL_NAME, namesFor, type PluginNames, Renamer } from './plugin-names';

/** The project's other files keep their layout in here, where Claude Code cannot take them for parts of the plugin. */
const FILES = 'files/';
const ROOT = '${CLAUDE_PLUGIN_ROOT}/';
const IGNORED_AGENT_FIELDS = ['hooks', 'mcpServers', 'permissionMode'];

function* limitsOf(project: Project, names: PluginNames): Generator<string> {
  if (project.memory.length > 0) {
    yield `A plugin cannot carry ${listNames(project.memory.map(({ path }) => path))}. Copy what still applies to the project that installs it.`;
  }
  if (Object.values(project.permissions).flat().length > 0) {
    const rename = new Renamer(project, names, '');
    const rules = Object.entries(project.permissions as unknown as Record<string, string[]>)
      .filter(([, written]) => written.length > 0)
      .map(([kind, written]) => `${kind} ${listNames(written.map((rule) => rename.tools(rule)))}`);
    yield `A plugin cannot carry permission rules. Add them to the settings where it is installed: ${rules.join('; ')}.`;
  }
  const settings = Object.keys(readJsonObject(project.tree, '.claude/settings.json'));
  const lost = settings.filter((key) => !['$schema', 'agent', 'hooks', 'permissions'].includes(key));
  if (lost.length > 0) yield `A plugin cannot carry the settings ${listNames(lost)}.`;
  for (const { name, fields } of names.agents.keys()) {
    const ignored = IGNORED_AGENT_FIELDS.filter((key) => key in fields);
    const servers = ignored.includes('mcpServers') ? ' Its servers now start with the plugin, for every agent.' : '';
    if (ignored.length > 0) yield `In a plugin, the agent \`${name}\` loses ${listNames(ignored)}.${servers}`;
  }
  const skipped = project.agents.filter((agent) => !names.agents.has(agent)).map(addressOf);
  if (skipped.length > 0) yield `Left out, because Claude Code would not load them: ${listNames(skipped)}.`;
  if (project.mainAgent) yield `While the plugin is enabled, \`${project.mainAgent.name}\` is the main loop.`;
  if (project.tools.length > 0) {
    yield `A plugin has tools only through MCP servers, so put ${listNames(project.tools.map(({ name }) => name))} behind one.`;
  }
  if (names.tooLong.length > 0) {
    yield `These tool names pass ${LONGEST_TOOL_NAME} characters. Shorten them in their servers: ${listNames(names.tooLong)}.`;
  }
}

/** One plugin that holds the whole variant. `fallbackName` is used unless the project is a plugin already. */
export function pluginBundle(
  project: Project,
  fallbackName: string,
  listed: Record<string, { name: string }[]>,
): Bundle {
  const [own] = project.plugins.length === 1 ? project.plugins : [];
  const names = namesFor(project, own?.name ?? fallbackName, listed);
  const entries = new Map<string, Entry>();
  const carry = (path: string): string => {
    entries.set(FILES + path, { file: shareableFiles(project).get(path) as TreeFile });
    return FILES + path;
  };
  const placeOf = (skill: Skill): string => `skills/${names.skills.get(skill)}`;
  const skillHolding = (path: string): Skill | undefined =>
    project.skills.find(
      (skill) => skill.kind === 'skill' && folderOf(skill.path) !== '' && isWithin(path, folderOf(skill.path)),
    );

  const definitionText = (definition: Agent | Skill): string => {
    const { path, plugin } = definition;
    let text = new Renamer(project, names, path).markdown(
      'tools' in definition ? markdownOf(project, definition) : (project.tree.files.get(path)?.text ?? ''),
    );
    for (const cited of citedFiles(project, path, definition.body, plugin?.root)) {
      const holder = skillHolding(cited.path);
      // A file at the top, such as README.md, is more likely the user's own than this project's.
      const staysPut = cited.isRelative
        ? holder === definition
        : !cited.written.includes('/') || cited.written.includes('PROJECT_DIR');
      if (staysPut) continue;
      const place = holder ? placeOf(holder) + cited.path.slice(folderOf(holder.path).length) : carry(cited.path);
      text = text.replace(new RegExp(`(?<![\\w./-])${RegExp.escape(cited.written)}(?!\\w)`, 'g'), () => ROOT + place);
    }
    return text;
  };
  const put = (place: string, { path }: Agent | Skill, text: string): void =>
    void entries.set(place, { file: rewritten(project.tree.files.get(path) as TreeFile, path, text) });

  for (const [agent, name] of names.agents) {
    const dropped = IGNORED_AGENT_FIELDS.reduce((text, key) => setField(text, key, undefined), definitionText(agent));
    const stem = freeName(slugOf(name) || 'agent', (candidate) => entries.has(`agents/${candidate}.md`));
    put(`agents/${stem}.md`, agent, agent.fields.name === name ? dropped : setField(dropped, 'name', name));
  }
  for (const [skill, name] of names.skills) {
    const text = definitionText(skill);
    if (skill.kind === 'command') {
      put(`commands/${name}.md`, skill, text);
      continue;
    }
    const rename = new Renamer(project, names, skill.path);
    for (const [path, file] of filesOfSkill(project, skill)) {
      const renamed = path.endsWith('.md') && file.text ? rename.markdown(file.text) : undefined;
      const source = `${folderOf(skill.path)}/${path}`;
      entries.set(`${placeOf(skill)}/${path}`, { file: renamed ? rewritten(file, source, renamed) : file });
    }
    put(`${placeOf(skill)}/SKILL.md`, skill, name === skill.name ? text : setField(text, 'name', name));
  }

  const hooks = pluginHooks(project, names, (path) => {
    for (const needed of programFiles(project, [path])) carry(needed);
    return FILES + path;
  });
  if (Object.keys(hooks).length > 0) entries.set('hooks/hooks.json', jsonEntry({ hooks }));
  for (const path of serverFiles(project, [...names.servers.keys()])) carry(path);
  const servers = [...names.servers].map(([server, name]) => [name, entryUnder(project, server, ROOT + FILES)]);
  if (servers.length > 0) entries.set(MCP_CONFIG, jsonEntry({ mcpServers: Object.fromEntries(servers) }));
  const main = project.mainAgent && names.agents.get(project.mainAgent);
  if (main) entries.set('settings.json', jsonEntry({ agent: `${names.plugin}:${main}` }));

  const manifest = own?.manifestPath ? readJsonObject(project.tree, own.manifestPath) : {};
  const about = Object.entries(manifest).filter(
    ([key]) => !/^(name|agents|skills|commands|hooks|mcpServers)$/.test(key),
  );
  const description = `The agents, skills and tools of ${fallbackName}.`;
  entries.set(
    PLUGIN_MANIFEST,
    jsonEntry({ name: names.plugin, version: '0.1.0', description, ...Object.fromEntries(about) }),
  );
  return { entries, notes: [...limitsOf(project, names)] };
}
