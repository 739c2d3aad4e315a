import { appendParagraph } from '../../changes/editing/draft';
import { renderFields, setField } from '../../changes/editing/frontmatter-edits';
import { validName } from '../../changes/fold/skill-place';
import { describeSkill } from '../../changes/fold/skill-text';
import { splitReferences } from '../../changes/fold/split-references';
import { GENERAL_PURPOSE } from '../../loop/contexts';
import { isRecord, parseFrontmatter } from '../../project/frontmatter';
import { folderOf, joinPath, textAt } from '../../project/tree';
import type { Project, Skill } from '../../project/types';
import { freeName, lineEndingOf, listNames, oneLine, withLineEnding } from '../../text';
import { LONGEST_DESCRIPTION, ownFolder, requireSkill, skillOwners } from '../catalogue';
import type { ActionOf } from '../types';
import { withFrontmatter } from './describe';
import { updateMentions } from './mentions';
import { freeSkillName } from './new-skill';
import { writeOwnerRules } from './owner';
import { refuseLinked } from './prune';
import { updateReferrers } from './referrers';
import { canMove, relativePath, repoint, supportingFiles } from './skill-files';
import { refuse, type Work } from './work';

/** Filled in when a skill loads, but not in a file that it links to. */
const LOAD_TIME_SYNTAX = /(?<!\\)\$ARGUMENTS|(^|\s)!`/;

/** A command has no folder, and any Markdown file beside it would be read as another command. */
function referencesHome(skill: Skill): string {
  if (skill.kind === 'skill') return folderOf(skill.path);
  const base = skill.path.slice(0, Math.max(0, skill.path.lastIndexOf('commands/')));
  return joinPath(base, 'command-files', skill.name.replaceAll(':', '-'));
}

export function split({ project, draft, notes }: Work, action: ActionOf<'split'>): string {
  const { tree } = project;
  const skill = requireSkill(project, action.skill);
  const text = textAt(tree, skill.path) ?? '';
  const parts = splitReferences(withLineEnding(skill.body, '\n'));
  if (parts.references.size === 0)
    refuse(
      'no-change',
      `\`${skill.callName}\` is within the advised size already.`,
      'Edit it yourself to shorten it further.',
    );
  const home = referencesHome(skill);
  const paths = new Map<string, string>();
  for (const [name, moved] of parts.references) {
    const isTaken = (stem: string): boolean => tree.files.has(`${stem}.md`) || draft.text(`${stem}.md`) !== undefined;
    const path = `${freeName(joinPath(home, name.replace(/\.md$/, '')), isTaken)}.md`;
    paths.set(name, path);
    draft.write(path, moved);
  }
  const cite = (from: string, path: string): string => {
    if (skill.kind === 'skill') return relativePath(from, path);
    return skill.plugin ? `\${CLAUDE_PLUGIN_ROOT}/${relativePath(joinPath(skill.plugin.root, 'file'), path)}` : path;
  };
  // Only the pointers that the split wrote: the skill's own links to older references keep their targets.
  const link = (own: string, from: string): string =>
    own.replace(
      /\[(references\/[^\]]+)\]\(\1\)(?= when you need this\.|\. Read it before you start\.)/g,
      (whole, name: string) => {
        const path = paths.get(name);
        return path && !skill.body.includes(`${whole} when you need this.`)
          ? `[${cite(from, path)}](${cite(from, path)})`
          : whole;
      },
    );
  for (const path of paths.values()) {
    const moved = link(repoint(tree, draft.text(path) ?? '', { from: skill.path, to: path }), path);
    draft.write(path, withLineEnding(moved, lineEndingOf(text)));
    if (LOAD_TIME_SYNTAX.test(moved))
      notes.push(
        `\`${path}\` holds \`$ARGUMENTS\` or a shell command, which is filled in only in the skill’s own file.`,
      );
  }
  draft.write(skill.path, `${text.slice(0, text.length - skill.body.length)}${link(parts.body, skill.path)}\n`);
  return `Split ${skill.name} into references`;
}

/** Where Claude Code would find it, under a name that the spec allows. */
function properPath(project: Project, skill: Skill): string {
  const folder = ownFolder(skill);
  if (folder === null) return skill.path;
  const parent = (!skill.plugin && /^(?:.*?\/)??\.claude\/skills(?=\/)/.exec(folder)?.[0]) || folderOf(folder);
  const isFree =
    joinPath(parent, skill.name) === folder || !project.tree.files.has(joinPath(parent, skill.name, 'SKILL.md'));
  const name =
    validName(skill.name) === skill.name && isFree
      ? skill.name
      : freeSkillName(project, validName(skill.name) || validName(String(skill.fields.name)) || 'skill', {
          ...GENERAL_PURPOSE,
          plugin: skill.plugin,
        });
  return joinPath(parent, name, 'SKILL.md');
}

function repairedText(written: string, skill: Skill, name: string): string {
  let text = withFrontmatter(written, skill);
  const frontmatter = parseFrontmatter(text);
  if (frontmatter?.error)
    text = withLineEnding(`---\n${renderFields(frontmatter.fields)}---\n`, lineEndingOf(text)) + frontmatter.body;
  if (skill.kind === 'command') return text;
  if (skill.fields.name !== name) text = setField(text, 'name', name);
  const { description: old, metadata } = skill.fields;
  if (typeof old !== 'string' || old.trim() === '' || old.length > LONGEST_DESCRIPTION || /[<>]/.test(old)) {
    const { description, overflow } = describeSkill({ ...GENERAL_PURPOSE, name, description: skill.description });
    text = setField(text, 'description', description);
    const isWhole = oneLine(skill.description).length <= description.length;
    if (overflow && !isWhole) text = appendParagraph(text, `## When this applies\n\n${overflow}`);
  }
  if (isRecord(metadata) && Object.values(metadata).some((value) => typeof value !== 'string')) {
    const entries = Object.entries(metadata).map(([key, value]) => [
      key,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
    text = setField(text, 'metadata', Object.fromEntries(entries));
  }
  return text;
}

export function repair(work: Work, action: ActionOf<'repair'>): string {
  const { project, draft, notes } = work;
  const { tree } = project;
  const skill = requireSkill(project, action.skill);
  const path = properPath(project, skill);
  const name = path === skill.path ? skill.name : (folderOf(path).split('/').at(-1) ?? '');
  const text = repairedText(textAt(tree, skill.path) ?? '', skill, name);
  if (path === skill.path) {
    draft.write(path, text);
    return `Repair ${skill.name}`;
  }
  refuseLinked(project, skill);
  const files = folderOf(path) === folderOf(skill.path) ? [] : supportingFiles(project, skill);
  const fixed = files.filter((file) => !canMove(tree, file));
  if (fixed.length > 0 || path.toLowerCase() === skill.path.toLowerCase())
    refuse(
      'cannot-move',
      fixed.length > 0
        ? `A plan cannot move ${listNames(fixed, 3)}.`
        : 'A plan cannot change only the letter case of a path.',
      `Move \`${skill.path}\` to \`${path}\` yourself, with the rest of its folder.`,
    );
  const moves = new Map([
    [skill.path, path],
    ...files.map((file) => [file, joinPath(folderOf(path), relativePath(skill.path, file))] as const),
  ]);
  for (const [from, to] of moves) {
    const own = from === skill.path ? text : (textAt(tree, from) ?? '');
    draft.write(to, to.endsWith('.md') ? repoint(tree, own, { from, to, moves }) : own);
    draft.remove(from);
  }
  const moved = { ...skill, name, path, callName: skill.plugin ? `${skill.plugin.name}:${name}` : name };
  if (name !== skill.name) {
    updateReferrers(work, [skill], moved);
    updateMentions(work, [skill], moved);
    notes.push(`The skill is now called \`${moved.callName}\`.`);
  }
  const owners = skillOwners(project, skill);
  if (owners.join() !== skillOwners(project, moved).join()) writeOwnerRules(work, [`${folderOf(path)}/`], owners);
  return `Repair ${skill.name}`;
}
