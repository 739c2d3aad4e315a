import { folderOf } from '../project/tree';
import type { Skill } from '../project/types';

/** A skill's text as the model gets it, with arguments filled in as Claude Code does. Shell lines are not run. */
export function expandSkill(skill: Skill, args = ''): string {
  const words = args.split(/\s+/).filter(Boolean);
  let isUsed = false;
  const body = skill.body
    .trim()
    .replaceAll('${CLAUDE_SKILL_DIR}', () => folderOf(skill.path))
    .replaceAll('${CLAUDE_PLUGIN_ROOT}', () => skill.plugin?.root || '.')
    .replace(/(\\?)\$(?:ARGUMENTS(?:\[(\d+)\])?|(\d+))/g, (slot, escape: string, indexed?: string, short?: string) => {
      if (escape) return slot.slice(1);
      const index = indexed ?? short;
      const value = index === undefined ? args : words[Number(index)];
      isUsed ||= value !== undefined;
      return value ?? slot;
    });
  const base = skill.kind === 'skill' ? `Base directory for this skill: ${folderOf(skill.path)}\n\n` : '';
  return `${base}${body}${args !== '' && !isUsed ? `\n\nARGUMENTS: ${args}` : ''}` || '(empty)';
}
