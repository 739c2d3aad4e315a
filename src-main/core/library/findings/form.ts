import { specFaults } from '../../export/skill-spec';
import { memoize } from '../../memoize';
import { textField } from '../../project/frontmatter';
import { frontmatterOf } from '../../project/markdown-file';
import { textAt } from '../../project/tree';
import type { Diagnostic, Project, Skill } from '../../project/types';
import { estimateTokens, listNames, listWords, oneLine } from '../../text';
import { idOf, LONGEST_DESCRIPTION, skillsNamed } from '../catalogue';
import type { LibraryAction, LibraryFinding } from '../types';

/** What the Agent Skills spec advises for a body. */
const ADVISED = { lines: 500, tokens: 5000 };

/** Claude Code's own fields are no fault in a project that runs there. */
function uploadFaults(project: Project, skill: Skill): string[] {
  if (skill.kind === 'command') return [];
  return specFaults(skill.name, textAt(project.tree, skill.path) ?? '').filter(
    (fault) => !fault.startsWith('only Claude Code knows'),
  );
}

function invalid(project: Project, skill: Skill, errors: Diagnostic[]): LibraryFinding[] {
  const faults = uploadFaults(project, skill);
  if (errors.length === 0 && faults.length === 0) return [];
  const id = idOf(project, skill);
  const description = oneLine(textField(skill.fields.description) ?? '');
  const isUndescribed = skill.kind === 'skill' && description === '';
  const file = project.tree.files.get(skill.path);
  const cause =
    errors.length > 0
      ? `does not load as written. ${errors.map(({ message }) => message).join(' ')}`
      : isUndescribed
        ? `has no ${file && frontmatterOf(file) ? 'description' : 'frontmatter'}, so the model cannot tell when to load it.`
        : `loads in Claude Code, but breaks the Agent Skills spec: ${listWords(faults)}.`;
  const describe: LibraryAction = { kind: 'describe', descriptions: [{ skill: id, description }] };
  const repair: LibraryAction = { kind: 'repair', skill: id };
  const isTooLong = description.length > LONGEST_DESCRIPTION;
  return [
    {
      id: `invalid:${id}`,
      kind: 'invalid',
      severity: errors.length > 0 ? 'error' : isUndescribed || isTooLong ? 'warning' : 'note',
      message: `\`${id}\` ${cause}`,
      skills: [id],
      evidence: [{ path: skill.path, line: errors[0]?.line }],
      actions: isUndescribed && errors.length === 0 ? [describe, repair] : isTooLong ? [repair, describe] : [repair],
    },
  ];
}

function bloated(project: Project, skill: Skill): LibraryFinding[] {
  const lines = skill.body.trim().split('\n').length;
  const tokens = estimateTokens(skill.body);
  // A command is a script that the user starts, so only its size in tokens counts against it.
  if (tokens <= ADVISED.tokens && (lines <= ADVISED.lines || skill.kind === 'command')) return [];
  const id = idOf(project, skill);
  const isCut = tokens > ADVISED.tokens;
  return [
    {
      id: `bloated:${id}`,
      kind: 'bloated',
      severity: skill.kind === 'skill' ? 'warning' : 'note',
      message: `\`${id}\` loads ${lines.toLocaleString('en')} lines, about ${tokens.toLocaleString('en')} tokens. ${
        isCut ? 'Compaction keeps only the first 5,000 tokens of a skill.' : 'The spec advises under 500 lines.'
      }`,
      skills: [id],
      evidence: [{ path: skill.path }],
      actions: [{ kind: 'split', skill: id }],
    },
  ];
}

function missing(project: Project): LibraryFinding[] {
  const wanted = project.agents.flatMap((agent) =>
    // A name with a prefix may belong to a plugin that is installed elsewhere.
    agent.skills
      .filter((name) => !name.includes(':') && skillsNamed(project, name, agent).length === 0)
      .map((name) => ({ name, agent })),
  );
  return [...Map.groupBy(wanted, ({ name }) => name)].map(([name, wishes]) => ({
    id: `missing:${name}`,
    kind: 'missing',
    severity: 'warning',
    message: `\`${name}\` is preloaded by ${listNames(
      wishes.map(({ agent }) => agent.name),
      3,
    )}, but the project has no such skill.`,
    skills: [],
    evidence: wishes.map(({ agent }) => ({ path: agent.path })),
    actions: [{ kind: 'create', name, description: '', body: '' }],
  }));
}

/** Skills that are invalid, bloated or missing. */
export const formFindings = memoize((project: Project): LibraryFinding[] => {
  const errors = Map.groupBy(
    project.diagnostics.filter(({ severity }) => severity === 'error'),
    ({ path }) => path,
  );
  return [
    ...project.skills.flatMap((skill) => invalid(project, skill, errors.get(skill.path) ?? [])),
    ...missing(project),
    ...project.skills.flatMap((skill) => bloated(project, skill)),
  ];
});
