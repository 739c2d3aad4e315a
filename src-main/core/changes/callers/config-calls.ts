import { unique } from '../../collections';
import { namesOf, resolveName } from '../../graph/references';
import { isRecord } from '../../project/frontmatter';
import { readJsonObject } from '../../project/json-file';
import { SETTINGS_PATHS } from '../../project/settings';
import { parseToolRule } from '../../project/tool-names';
import { joinPath } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import type { Succession } from '../change';
import { updateAgent } from '../editing/agent-edits';
import type { Draft } from '../editing/draft';
import { editListField, prependToBody, setField } from '../editing/frontmatter-edits';
import { editJsonList, setJsonValue } from '../editing/json-edits';
import type { Evidence } from './text-calls';

export interface Replacement {
  project: Project;
  draft: Draft;
  agents: Agent[];
  successor: Succession['to'];
}

/** A name that a namesake still answers to is left as it is. */
export function isReplaced(
  { project, agents }: Pick<Replacement, 'project' | 'agents'>,
  name: string,
  path: string,
): boolean {
  if (!agents.some((agent) => namesOf(agent).includes(name))) return false;
  const meant = resolveName(project, name, path);
  return meant.length > 0 && meant.every((agent) => agents.includes(agent));
}

/** `Agent(a, b)` without the replaced agents, followed by what stands for them. */
function rewriteRule(replacement: Replacement, rule: string, path: string, skillRule: string | null): string[] {
  const { tool, args } = parseToolRule(rule);
  if (tool !== 'Agent' || !args?.some((name) => isReplaced(replacement, name, path))) return [rule];
  const { kind, name: successor } = replacement.successor;
  const names = args.flatMap((name) =>
    !isReplaced(replacement, name, path) ? [name] : kind === 'agent' ? [successor] : [],
  );
  const rest = names.length > 0 ? [`${rule.slice(0, rule.indexOf('('))}(${[...new Set(names)].join(', ')})`] : [];
  return kind === 'skill' && skillRule ? [...rest, skillRule] : rest;
}

function updateToolLists(replacement: Replacement): void {
  const { project, draft, agents, successor } = replacement;
  for (const holder of [...project.agents.filter((agent) => !agents.includes(agent)), ...project.skills]) {
    const { path, fields } = holder;
    for (const key of ['tools', 'disallowedTools', 'allowed-tools', 'disallowed-tools']) {
      if (!agents.some(({ name }) => JSON.stringify(fields[key] ?? '').includes(name))) continue;
      const skillRule = key === 'tools' ? null : `Skill(${successor.name})`;
      const rewrite = (text: string): string =>
        editListField(text, key, (rules) => rules.flatMap((rule) => rewriteRule(replacement, rule, path, skillRule)));
      if ('tools' in holder) updateAgent(draft, holder, rewrite);
      else draft.update(path, rewrite);
    }
  }
}

function updateForkedSkills(replacement: Replacement): Evidence[] {
  const { project, draft, successor } = replacement;
  const forked = project.skills.filter(({ forkAgent, path }) => forkAgent && isReplaced(replacement, forkAgent, path));
  for (const { path } of forked) {
    draft.update(path, (text) =>
      successor.kind === 'agent'
        ? setField(text, 'agent', successor.name)
        : prependToBody(
            setField(text, 'agent', undefined),
            `Load the \`${successor.name}\` skill first, and follow it.`,
          ),
    );
  }
  return forked.map(({ path }) => ({ path }));
}

function updatePermissions(replacement: Replacement): void {
  const { project, draft, successor } = replacement;
  for (const path of SETTINGS_PATHS) {
    const { permissions } = readJsonObject(project.tree, path);
    for (const [kind, rules] of Object.entries(isRecord(permissions) ? permissions : {})) {
      if (!Array.isArray(rules)) continue;
      const rewrite = (rule: unknown): unknown[] =>
        typeof rule === 'string' ? rewriteRule(replacement, rule, path, `Skill(${successor.name})`) : [rule];
      draft.update(path, (text) =>
        rules
          .flatMap((rule) => rewrite(rule).slice(1))
          .reduce(
            (json: string, extra) => setJsonValue(json, ['permissions', kind, -1], extra),
            editJsonList<unknown>(text, ['permissions', kind], rules, (rule) => rewrite(rule)[0]),
          ),
      );
    }
  }
}

/** Returns the hooks that named a replaced agent. One left with nothing to match is removed. */
function updateHookMatchers(replacement: Replacement): Evidence[] {
  const { project, draft, successor } = replacement;
  const pluginFiles = project.plugins.flatMap(({ root, manifestPath }) =>
    [joinPath(root, 'hooks/hooks.json'), manifestPath ?? []].flat(),
  );
  const found: Evidence[] = [];
  for (const path of [...SETTINGS_PATHS, ...pluginFiles]) {
    const { hooks } = readJsonObject(project.tree, path);
    for (const event of ['SubagentStart', 'SubagentStop']) {
      const groups: unknown[] = isRecord(hooks) && Array.isArray(hooks[event]) ? hooks[event] : [];
      for (const [index, group] of [...groups.entries()].reverse()) {
        if (!isRecord(group) || typeof group.matcher !== 'string') continue;
        const [, opening = '', list = '', closing = ''] = /^(\^?\(?)(.*?)(\)?\$?)$/.exec(group.matcher) ?? [];
        const names = list.split(/\s*[|,]\s*/);
        if (!names.some((name) => isReplaced(replacement, name, path))) continue;
        const kept = names.filter((name) => !isReplaced(replacement, name, path));
        if (successor.kind === 'agent') kept.push(successor.name);
        draft.update(path, (text) =>
          kept.length > 0
            ? setJsonValue(text, ['hooks', event, index, 'matcher'], opening + unique(kept).join('|') + closing)
            : setJsonValue(text, ['hooks', event, index], undefined),
        );
        found.push({ path, text: `${event}: ${JSON.stringify(group.hooks)}` });
      }
    }
  }
  return found;
}

/** Updates the callers that are settings and not prose. */
export function rewriteConfigCalls(replacement: Replacement): { forkedSkills: Evidence[]; hooks: Evidence[] } {
  updateToolLists(replacement);
  updatePermissions(replacement);
  return { forkedSkills: updateForkedSkills(replacement), hooks: updateHookMatchers(replacement) };
}
