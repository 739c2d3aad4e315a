import { listingsOf } from '../../changes/callers/manifests';
import { editListField } from '../../changes/editing/frontmatter-edits';
import { editJsonList } from '../../changes/editing/json-edits';
import { isRecord, splitLines } from '../../project/frontmatter';
import { readJsonObject } from '../../project/json-file';
import { codeownersPath } from '../../project/owners';
import { SETTINGS_PATHS } from '../../project/settings';
import { parseToolRule } from '../../project/tool-names';
import { joinPath } from '../../project/tree';
import type { Agent, Skill } from '../../project/types';
import { ownFolder, skillsNamed } from '../catalogue';
import type { Work } from './work';

function updatePreloads({ project, draft }: Work, gone: Set<Skill>, heir: Skill | null): void {
  const isGone = (name: string, agent: Agent): boolean => {
    const meant = skillsNamed(project, name, agent);
    return meant.length > 0 && meant.every((skill) => gone.has(skill));
  };
  for (const agent of project.agents) {
    if (!agent.skills.some((name) => isGone(name, agent))) continue;
    const successor = heir ? [heir.plugin === agent.plugin ? heir.name : heir.callName] : [];
    draft.update(agent.path, (text) =>
      editListField(text, 'skills', (names) => names.flatMap((name) => (isGone(name, agent) ? successor : [name]))),
    );
  }
}

/** An approval is not handed on, since it would cover more than it did. A refusal is. */
function updatePermissions({ project, draft, notes }: Work, gone: Set<Skill>, heir: Skill | null): void {
  const staying = new Set(project.skills.filter((skill) => !gone.has(skill)).map(({ callName }) => callName));
  const names = new Set([...gone].map(({ callName }) => callName).filter((name) => !staying.has(name)));
  const namesOne = (rule: unknown): boolean => {
    const { tool, args } = parseToolRule(String(rule));
    return tool === 'Skill' && args?.length === 1 && names.has(args[0]?.replace(/[ :]\*$/, '') ?? '');
  };
  for (const path of SETTINGS_PATHS) {
    const { permissions } = readJsonObject(project.tree, path);
    for (const kind of ['allow', 'ask', 'deny']) {
      const rules: unknown = isRecord(permissions) && permissions[kind];
      if (!Array.isArray(rules) || !rules.some(namesOne)) continue;
      const successor = heir && kind !== 'allow' ? `Skill(${heir.callName})` : undefined;
      if (successor) notes.push(`The \`${kind}\` rule in \`${path}\` now covers all of \`${heir?.callName}\`.`);
      draft.update(path, (text) =>
        editJsonList<unknown>(text, ['permissions', kind], rules, (rule) => (namesOne(rule) ? successor : rule)),
      );
    }
  }
}

function updateManifests({ project, draft }: Work, places: Set<string>): void {
  for (const { path, at, root, entry } of listingsOf(project)) {
    for (const key of ['skills', 'commands']) {
      const listed: unknown = entry[key];
      const isGone = (place: unknown): boolean => places.has(joinPath(root, String(place)));
      if (!Array.isArray(listed) || !listed.some(isGone)) continue;
      draft.update(path, (text) =>
        editJsonList<unknown>(text, [...at, key], listed, (place) => (isGone(place) ? undefined : place)),
      );
    }
  }
}

function dropOwnerRules({ project, draft }: Work, places: Set<string>): void {
  const patternOf = (line: string): string =>
    (/^(?:\\.|\S)+/.exec(line)?.[0] ?? '').replace(/^\/|\/(\*\*)?$|\\(?= )/g, '');
  draft.update(codeownersPath(project.tree) ?? '', (text) =>
    splitLines(text)
      .filter((line) => !places.has(patternOf(line)))
      .join(''),
  );
}

/** Takes skills that are gone out of agents' lists, permission rules, manifests and CODEOWNERS. `heir` has their work now. */
export function updateReferrers(work: Work, skills: Skill[], heir: Skill | null): void {
  const places = new Set(skills.flatMap((skill) => [skill.path, ownFolder(skill) ?? skill.path]));
  updatePreloads(work, new Set(skills), heir);
  updatePermissions(work, new Set(skills), heir);
  updateManifests(work, places);
  dropOwnerRules(work, places);
}
