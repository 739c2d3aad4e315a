import { grantTools } from '../../changes/callers/grants';
import { keepLiteral } from '../../changes/fold/skill-text';
import { canUse, subagentsOf } from '../../project/access';
import { splitLines } from '../../project/frontmatter';
import { ownersOf } from '../../project/owners';
import { folderOf, textAt } from '../../project/tree';
import type { Project } from '../../project/types';
import { lineEndingOf, listNames, shorten, withLineEnding } from '../../text';
import { agentPrompt, type PromptFile, type PromptSection, sectionsOf, systemPromptFiles } from '../prompts';
import type { ActionOf } from '../types';
import { newSkillPath, writeSkill } from './new-skill';
import { writeOwnerRules } from './owner';
import { repoint } from './skill-files';
import { refuse, type Work } from './work';

const LOOK_AGAIN = 'The file has changed. Look at the findings again.';

export function sectionAt(
  project: Project,
  { path, line }: ActionOf<'move-section'>,
): { file: PromptFile; section: PromptSection } {
  const agent = project.agents.find((candidate) => candidate.path === path);
  const file = agent
    ? agentPrompt(project, agent)
    : systemPromptFiles(project).find((candidate) => candidate.path === path);
  const section = file && sectionsOf(file).find((candidate) => candidate.line === line);
  return file && section
    ? { file, section }
    : refuse('no-such-section', `Line ${line} is not a heading of a prompt.`, LOOK_AGAIN, path);
}

export function moveSection(work: Work, action: ActionOf<'move-section'>): string {
  const { project, draft, notes } = work;
  const { tree } = project;
  const { path, line, name } = action;
  const {
    file: { agent },
    section,
  } = sectionAt(project, action);
  if (tree.files.get(path)?.ignored)
    refuse(
      'private-file',
      'Git ignores this file, and would track a skill made from it.',
      'Move the section yourself.',
      path,
    );
  const text = withLineEnding(section.lines.join('\n'), '\n');
  const body = keepLiteral(repoint(tree, text, { from: path, to: newSkillPath(name, agent) }));
  const skillPath = writeSkill(work, { ...action, body }, agent);
  const callName = agent?.plugin ? `${agent.plugin.name}:${name}` : name;
  const pointer = /\p{Script=Han}/u.test(section.title)
    ? `需要这部分内容时，加载 \`${callName}\` 技能。`
    : `Load the \`${callName}\` skill when you need this.`;
  draft.update(path, (whole) => {
    const lines = splitLines(whole);
    const isLast = line - 1 + section.lines.length >= lines.length;
    lines.splice(
      line,
      section.lines.length - 1,
      withLineEnding(`\n${pointer}\n${isLast ? '' : '\n'}`, lineEndingOf(whole)),
    );
    return lines.join('');
  });

  const reader = agent ?? project.mainAgent;
  if (grantTools(draft, reader, ['Skill']).length > 0)
    notes.push(`\`${reader?.name}\` gains the \`Skill\` tool, and with it every other skill.`);
  const cutOff = agent ? [] : subagentsOf(project).filter((other) => !canUse(project, other, 'Skill'));
  if (cutOff.length > 0)
    notes.push(
      `Without the \`Skill\` tool, ${listNames(
        cutOff.map((other) => other.name),
        4,
      )} will no longer see this section.`,
    );
  if (!agent && /(^|\s)@\S+\.\w+/.test(text))
    notes.push('An `@path` in the section is no longer imported at the start.');
  const owners = ownersOf(tree, path);
  if (owners.length > 0 && ownersOf(tree, skillPath).length === 0)
    writeOwnerRules(work, [`${folderOf(skillPath)}/`], owners);
  return `Move “${shorten(section.title, 40)}” into the ${name} skill`;
}

/** Takes one sentence out, and its line where nothing else is on it. */
export function dropRule({ project, draft, notes }: Work, { path, line, text }: ActionOf<'drop-rule'>): string {
  const lines = splitLines(textAt(project.tree, path) ?? '');
  const written = lines[line - 1] ?? '';
  const at = written.lastIndexOf(text);
  if (at === -1) refuse('no-such-rule', `Line ${line} does not hold that sentence.`, LOOK_AGAIN, path);
  const [before, after] = [written.slice(0, at), written.slice(at + text.length)];
  const rest = after.trim() === '' ? before.trimEnd() + after : before + after.trimStart();
  const isEmptied = /^\s*([-*]|\d+\.)?\s*$/.test(rest);
  const leavesGap = isEmptied && lines[line - 2]?.trim() === '' && lines[line]?.trim() === '';
  lines.splice(line - 1, leavesGap ? 2 : 1, isEmptied ? '' : rest);
  draft.write(path, lines.join(''));
  if (project.mainAgent && project.memory.some((file) => file.path === path))
    notes.push(
      `Subagents read \`${path}\` but not the main agent’s prompt, so they lose this rule unless it stays there.`,
    );
  return `Drop the rule “${shorten(text, 40)}”`;
}
