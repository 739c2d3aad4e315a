import { chainOf, type Variant } from '../changes/plan';
import { LoopfoldError } from '../problem';
import { serversOf } from '../project/access';
import { MCP_CONFIG } from '../project/servers';
import { foldedFrom } from '../project/skills';
import { folderOf, isWithin, joinPath, type TreeFile } from '../project/tree';
import type { McpServer, Project, Skill } from '../project/types';
import { freeName, listNames, listWords } from '../text';
import { type Bundle, jsonEntry, rewritten } from './bundle';
import { citedFiles, entryUnder, serverFiles } from './local-files';
import { filesOfSkill, shareableFiles } from './shareable';
import { specFaults } from './skill-spec';

/** Each skill under a folder name of its own, since two plugins may use the same one. */
export function skillsByFolder(skills: readonly Skill[]): Map<string, Skill> {
  const folders = new Map<string, Skill>();
  for (const skill of skills) {
    const name = freeName(skill.name.replaceAll(':', '-'), (candidate) => folders.has(candidate));
    folders.set(name, skill);
  }
  return folders;
}

/** A skill that stands alone: its own files, and the project's files that it cites at the paths that it gives. */
export function packSkill(project: Project, skill: Skill, folder: string): Map<string, TreeFile> {
  const source = project.tree.files.get(skill.path) as TreeFile;
  const files = skill.kind === 'skill' ? filesOfSkill(project, skill) : new Map<string, TreeFile>();
  let text = source.text ?? '';
  if (folder !== skill.name) text = text.replace(/^name:[^\r\n]*/m, `name: ${folder}`);
  for (const [own, file] of [['SKILL.md', source] as const, ...files].filter(([path]) => path.endsWith('.md'))) {
    const from = joinPath(folderOf(skill.path), own);
    for (const { written, path } of citedFiles(project, from, file.text ?? '', skill.plugin?.root)) {
      // An upload takes exactly one SKILL.md.
      if (/(^|\/)SKILL\.md$/i.test(path) || (skill.kind === 'skill' && isWithin(path, folderOf(skill.path)))) continue;
      if (!files.has(path)) files.set(path, project.tree.files.get(path) as TreeFile);
      if (/^(\.\.|\$)/.test(written)) text = text.replaceAll(written, () => path);
    }
  }
  return files.set('SKILL.md', rewritten(source, skill.path, text));
}

/** The servers that a skill names or, if it was folded, that its agent could use. */
export function serversNeededBy(variant: Variant, skill: Skill): McpServer[] {
  const fold = chainOf(variant).findLast(({ result }) =>
    result?.successions.some(({ to }) => to.kind === 'skill' && to.name === skill.callName),
  );
  const before = fold?.previous?.project;
  const agent = before?.agents.find(({ callName }) => callName === fold?.result?.successions[0]?.from);
  const { project } = variant;
  // Once a fold is applied its agent is gone, and the main loop holds what it needed.
  const earlier =
    before && agent ? serversOf(before, agent) : foldedFrom(skill) ? serversOf(project, project.mainAgent) : [];
  const text = [...filesOfSkill(project, skill)].map(([path, file]) => (path.endsWith('.md') ? file.text : '')).join();
  const isSame = (old: McpServer, server: McpServer): boolean =>
    old.inlineIn ? JSON.stringify(old.entry) === JSON.stringify(server.entry) : old.id === server.id;
  return project.servers.filter(
    (server) =>
      server.loads &&
      !server.inlineIn &&
      (new RegExp(`mcp__${server.id}(__|(?![\\w-]))`).test(text) || earlier.some((old) => isSame(old, server))),
  );
}

export function skillsBundle(variant: Variant): Bundle & { servers: McpServer[] } {
  const { project } = variant;
  const skills = skillsByFolder(project.skills.filter(({ kind }) => kind === 'skill'));
  if (skills.size === 0) {
    throw new LoopfoldError({
      code: 'no-skills',
      message: `"${variant.title}" has no skills to export.`,
      nextStep: 'Fold a subagent first, or export the project.',
    });
  }
  const { entries, notes }: Bundle = { entries: new Map(), notes: [] };
  const needed = new Set([...skills.values()].flatMap((skill) => serversNeededBy(variant, skill)));
  const servers = project.servers.filter((server) => needed.has(server));
  for (const path of serverFiles(project, servers)) {
    entries.set(path, { file: shareableFiles(project).get(path) as TreeFile });
  }
  for (const [folder, skill] of skills) {
    const files = packSkill(project, skill, folder);
    const zip = new Map([...files].map(([path, file]) => [`${folder}/${path}`, file]));
    for (const [path, file] of zip) entries.set(path, { file });
    entries.set(`${folder}.zip`, { zip });
    const faults = specFaults(folder, files.get('SKILL.md')?.text ?? '');
    if (Array.from(files.keys()).some((path) => path.endsWith('/SKILL.md'))) faults.push('it holds a second SKILL.md');
    if (faults.length > 0) notes.push(`An upload would reject \`${folder}\`: ${listWords(faults)}.`);
  }
  if (servers.length > 0) {
    const mcpServers = servers.map((server) => [
      server.plugin ? server.id : server.name,
      entryUnder(project, server, ''),
    ]);
    entries.set(MCP_CONFIG, jsonEntry({ mcpServers: Object.fromEntries(mcpServers) }));
    notes.push(
      `The skills need ${listNames(servers.map(({ name }) => name))} from \`${MCP_CONFIG}\`, which no zip holds.`,
    );
  }
  return { entries, notes, servers };
}
