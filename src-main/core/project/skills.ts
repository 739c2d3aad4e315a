import { withoutBom } from '../text';
import { isRecord, textField } from './frontmatter';
import type { Location } from './locate';
import { fenceDiagnostics, frontmatterOf, syntaxDiagnostics, unreadableDiagnostic } from './markdown-file';
import { fileNameOf, folderOf, type TreeFile } from './tree';
import type { Diagnostic, Skill } from './types';

function placementDiagnostics({ path, segments, plugin, loose }: Location, skill: Skill): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const written = textField(skill.fields.name);
  if (written && written !== skill.name) {
    diagnostics.push({
      path,
      code: 'skill-name-differs-from-folder',
      severity: 'note',
      message: `The skill is named "${written}" but is called by its folder, "${skill.name}".`,
      nextStep: 'Make the name and the folder the same.',
    });
  }
  if (!loose && !plugin && (segments.length !== 2 || fileNameOf(path) !== 'SKILL.md')) {
    diagnostics.push({
      path,
      code: 'skill-misplaced',
      severity: 'error',
      message: 'Claude Code finds a skill only at `skills/<name>/SKILL.md`, with that letter case.',
      nextStep: `Move it to \`skills/${skill.name}/SKILL.md\`.`,
    });
  }
  return diagnostics;
}

/** Reads a skill or a command. Both are called by their place, and neither needs frontmatter. */
export function readSkill(location: Location, file: TreeFile): { skill: Skill | null; diagnostics: Diagnostic[] } {
  const { path, plugin, segments } = location;
  if (file.text === undefined) return { skill: null, diagnostics: [unreadableDiagnostic(path, file)] };
  const frontmatter = frontmatterOf(file);
  const fields = frontmatter?.fields ?? {};
  const body = frontmatter?.body ?? withoutBom(file.text);
  const isCommand = location.kind === 'command';
  const name = isCommand ? segments.join(':') : fileNameOf(folderOf(path)) || (textField(fields.name) ?? 'skill');
  const skill: Skill = {
    kind: isCommand ? 'command' : 'skill',
    name,
    callName: plugin ? `${plugin.name}:${name}` : name,
    path,
    plugin,
    fields,
    body,
    description: textField(fields.description) ?? /[^\s#].*/.exec(body)?.[0].trim() ?? '',
    forkAgent: fields.context === 'fork' ? (textField(fields.agent) ?? 'general-purpose') : null,
  };
  const syntax = frontmatter
    ? syntaxDiagnostics(path, frontmatter, 'Claude Code drops all of its fields.')
    : fenceDiagnostics(path, file.text, 'ignores its fields');
  return { skill, diagnostics: [...syntax, ...(isCommand ? [] : placementDiagnostics(location, skill))] };
}

export const FOLDED_FROM = 'folded-from';

/** The name of the subagent that a skill used to be. */
export function foldedFrom({ fields }: Skill): string | null {
  return isRecord(fields.metadata) ? textField(fields.metadata[FOLDED_FROM]) : null;
}
