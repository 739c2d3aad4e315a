import ignore, { type Ignore } from 'ignore';
import { memoize } from '../memoize';
import { isRecord, textField } from '../project/frontmatter';
import { readJsonObject } from '../project/json-file';
import { SETTINGS_PATHS } from '../project/settings';
import { READ_TOOLS, ruleCovers } from '../project/tool-names';
import { isWithin, joinPath } from '../project/tree';
import type { Project } from '../project/types';

/** A call whose paths are relative to the project. */
type Subject = { name: string; input: Record<string, unknown> };

export const EDIT_TOOLS = ['Edit', 'Write'];
/** Quoted text is one piece, so that a `;` in a commit message separates nothing. */
const SIMPLE_COMMAND = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|&>|[^;&|\n()`])+/gs;
const SUBSTITUTION = /\$\(([^()]*)\)|`([^`]*)`/g;
const WRAPPERS = /^(?:(?:\w+=\S*|timeout \S+|time|nice|nohup|then|do|else|if|while|[{!])\s+)+/;

function commandsIn(line: string): string[] {
  const inner = [...line.matchAll(SUBSTITUTION)].map(([, first, second]) => first ?? second ?? '');
  return [line, ...inner]
    .flatMap((part) => part.match(SIMPLE_COMMAND) ?? [])
    .map((command) => command.trim().replace(/\s+/g, ' ').replace(WRAPPERS, ''))
    .filter(Boolean);
}

/** `*` stands for anything. At the end, after a space or a colon, it also stands for nothing. */
function matchesWildcard(pattern: string, text: string): boolean {
  const stem = pattern.replace(/[ :]\*$/, '');
  return new RegExp(
    `^${stem
      .split('*')
      .map((part) => RegExp.escape(part))
      .join('.*')}${stem === pattern ? '' : '(?: .*)?'}$`,
    's',
  ).test(text);
}

/** A search asks about every file. */
const pathMatchers = new Map<string, Ignore>();

/** As in `.gitignore`. A pattern for the home folder or the whole disk counts only where it could match anywhere. */
function matchesPath(pattern: string, written: unknown): boolean {
  const path = joinPath(typeof written === 'string' ? written : '');
  const inProject = pattern.replace(/^(\/\/|~\/)(?=\*\*\/)/, '').replace(/^\.\//, '/');
  const matcher = pathMatchers.get(inProject) ?? ignore().add(inProject);
  pathMatchers.set(inProject, matcher);
  return !/^(\/\/|~)/.test(inProject) && ignore.isPathValid(path) && matcher.ignores(path);
}

function matchesOne(rule: string, { name, input }: Subject): boolean {
  const [, tool = rule, specifier] = /^([^(]+)\((.*)\)$/s.exec(rule.trim()) ?? [];
  if (specifier === undefined || specifier === '*')
    return ruleCovers(tool, name) || (tool === 'Edit' && name === 'Write');
  const family = tool === 'Read' ? READ_TOOLS : tool === 'Edit' ? EDIT_TOOLS : [];
  if (!family.includes(name) && !ruleCovers(tool, name)) return false;
  if (READ_TOOLS.includes(name) || EDIT_TOOLS.includes(name))
    return matchesPath(specifier, input.file_path ?? input.path);
  if (name === 'WebFetch') {
    const url = String(input.url);
    return URL.canParse(url) && matchesWildcard(specifier.replace(/^domain:/, ''), new URL(url).hostname);
  }
  const subject = { Bash: input.command, Agent: input.subagent_type, Skill: input.skill }[name];
  return typeof subject === 'string' && matchesWildcard(specifier, subject);
}

function partsOf(call: Subject): Subject[] {
  return call.name === 'Bash'
    ? commandsIn(String(call.input.command)).map((command) => ({ name: 'Bash', input: { command } }))
    : [call];
}

/** The first rule that matches the call, or any one command of a shell line. */
export function ruleFor(rules: readonly string[], call: Subject): string | undefined {
  if (rules.length === 0) return undefined;
  const parts = [call, ...partsOf(call)];
  return rules.find((rule) => parts.some((part) => matchesOne(rule, part)));
}

/** Whether a `Read(…)` rule denies a file, by its own path or by the one that a link leads to. */
export function readDenial({ permissions, tree }: Project): (path: string) => boolean {
  const rules = permissions.deny.filter((rule) => rule.trim().startsWith('Read('));
  if (rules.length === 0) return () => false;
  const links = [...tree.links];
  const realPaths = (path: string): string[] =>
    links.flatMap(([link, real]) =>
      real !== null && isWithin(path, link) ? joinPath(real, path.slice(link.length)) : [],
    );
  return (path) =>
    [path, ...realPaths(path)].some(
      (file_path) => ruleFor(rules, { name: 'Read', input: { file_path } }) !== undefined,
    );
}

/** A shell line is allowed only where each of its commands is. */
export function isAllowed(rules: readonly string[], call: Subject): boolean {
  return partsOf(call).every((part) => rules.some((rule) => matchesOne(rule, part)));
}

export const defaultModeOf = memoize((project: Project): string => {
  const modes = SETTINGS_PATHS.map((path) => readJsonObject(project.tree, path).permissions);
  return (
    modes.map((permissions) => (isRecord(permissions) ? textField(permissions.defaultMode) : null)).findLast(Boolean) ??
    'default'
  );
});
