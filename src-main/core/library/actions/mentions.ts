import { unique } from '../../collections';
import { splitLines } from '../../project/frontmatter';
import { isWithin, realPathOf } from '../../project/tree';
import type { Project, Skill } from '../../project/types';
import { listNames, plural } from '../../text';
import { skillsNamed } from '../catalogue';
import type { Work } from './work';

const MAY_MENTION = /\.md$|(^|\/)\.claude\/.*\.(json|ya?ml|sh|[cm]?[jt]s|py)$/i;
const INSTRUCTS = /(^|\/)(CLAUDE(\.local)?|AGENTS)\.md$|(^|\/)(skills|commands|agents|rules)\/.*\.md$/;
const CALL_BEFORE = /(^|[\s`("'*，。：])\/$|\bSkill\(["']?$|(\bskill["']?\s*[:=]?|技能)\s*["'`*「“]*$/i;
const NOUN_AFTER = /^["'`*」”]*\s*(skill\b|技能)/i;

interface Mention {
  /** A slash command, a `Skill(…)` call, or a name that the text calls a skill or marks as a name. */
  isCertain: boolean;
}

function classify(project: Project, name: string, before: string, after: string): Mention | null {
  const isWord = /^[a-z]+$/i.test(name);
  const isMarked = /(`|\*\*)$/.test(before) && /^(`|\*\*)/.test(after);
  if (after.startsWith('/') || /[\w.]\/$/.test(before))
    return isWord && !before.endsWith('skills/') ? null : { isCertain: false };
  if (CALL_BEFORE.test(before) || NOUN_AFTER.test(after)) return { isCertain: true };
  if (isWord && !isMarked) return null;
  return { isCertain: isMarked && !isWord && !project.agents.some((agent) => agent.name === name) };
}

/** A name means these skills only if it can mean no other in that file. */
function meansOnly(project: Project, gone: Set<Skill>, name: string, path: string): boolean {
  const plugin = project.plugins.find(({ root }) => root !== '' && isWithin(path, root)) ?? null;
  const meant = skillsNamed(project, name, { plugin });
  return meant.length > 0 && meant.every((skill) => gone.has(skill));
}

/**
 * Renames the mentions of skills that are gone, or drops their lines, in the files that instruct a model.
 * Every other mention is listed for the user.
 */
export function updateMentions(
  { project, draft, notes }: Work,
  skills: Skill[],
  treatment: Skill | 'drop' | 'list',
): void {
  const { tree } = project;
  const gone = new Set(skills);
  const names = unique(skills.flatMap(({ callName, name }) => [callName, name])).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(
    `(?<!\\w|\\w[-:.])(?:${names.map((part) => RegExp.escape(part)).join('|')})(?!\\w|[-:.]\\w)`,
    'g',
  );
  const prompts = new Set([...project.memory, ...project.agents].map(({ path }) => realPathOf(tree, path)));
  const left: string[] = [];

  for (const path of tree.files.keys()) {
    const text = MAY_MENTION.test(path) && realPathOf(tree, path) === path ? draft.text(path) : undefined;
    if (text === undefined || text.search(pattern) === -1) continue;
    const instructs = prompts.has(path) || INSTRUCTS.test(path);
    const lines = splitLines(text).map((line, index) => {
      // The lines that record where a skill came from keep the old names, and a description is never dropped.
      if (/^\s*(merged|folded)-from:|^# From /.test(line)) return line;
      const mayAlter = instructs && treatment !== 'list' && !(treatment === 'drop' && line.startsWith('description:'));
      let isDropped = false;
      const rewritten = line.replace(pattern, (name, at: number) => {
        const [before, after] = [
          line.slice(Math.max(0, at - 40), at),
          line.slice(at + name.length, at + name.length + 40),
        ];
        const mention = meansOnly(project, gone, name, path) ? classify(project, name, before, after) : null;
        if (!mention) return name;
        if (!mention.isCertain || !mayAlter) left.push(`${path}:${index + 1}`);
        else if (treatment === 'drop') isDropped = true;
        else return treatment.callName;
        return name;
      });
      return isDropped ? '' : rewritten;
    });
    draft.write(path, lines.join(''));
  }
  const places = unique(left);
  if (places.length > 0)
    notes.push(`The old name is left on ${plural(places.length, 'line')}, for you to read: ${listNames(places, 10)}.`);
}
