import { unique } from '../../collections';
import { codePaths } from '../../project/code/programs';
import { optionIn } from '../../project/code/sdk-agents';
import { readManifest } from '../../project/manifest';
import { parsePointer } from '../../project/manifest-values';
import { fileNameOf, type FileTree, textAt } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { listNames, shorten } from '../../text';
import type { BoundaryLine } from '../change';
import { placeInCode } from '../editing/agent-edits';
import { setEntry } from '../editing/code-edits';
import type { Draft } from '../editing/draft';
import type { Evidence } from './text-calls';

export const ROUTING_LINE = 'routing-code';
/** Past this many code files, only those that the manifest or the definition names are searched. */
const MOST_SEARCHED = 2000;

/** The strings on a line that ask for an agent in words. */
function quotedCalls(line: string, { name }: Agent): string[] {
  const call = new RegExp(`(?<![\\w-])${RegExp.escape(name)} (sub-?)?agent\\b`, 'i');
  return (line.match(/"[^"]*"|'[^']*'|`[^`]*`/g) ?? []).filter((text) => call.test(text));
}

function patternFor(tree: FileTree, agent: Agent): RegExp {
  const { path, name } = parsePointer(readManifest(tree)?.agents?.[agent.name]?.prompt ?? '');
  const constant = name && !name.includes('.') ? name : null;
  const words = [constant ?? (name === null && fileNameOf(path))].flatMap((word) =>
    word ? `\\b${RegExp.escape(word)}\\b` : [],
  );
  const own = RegExp.escape(agent.name);
  return new RegExp(
    [`["'\`]${own}["'\`]`, `\\b(?i:${own}) (sub-?)?agent\\b`, `\\bimport\\b.*\\b${own}\\b`, ...words].join('|'),
  );
}

/** The lines that the manifest gives as an agent's callers, and those of `tree` that name it or its prompt. */
export function linesNaming(project: Project, tree: FileTree, agent: Agent): Evidence[] {
  if (!agent.origin) return [];
  const sites = agent.origin.kind === 'manifest' ? agent.origin.callers : [];
  const all = codePaths(tree);
  const pattern = patternFor(project.tree, agent);
  const paths = unique([
    ...sites.flatMap(({ path }) => path ?? []),
    ...(all.length <= MOST_SEARCHED ? all : all.filter((path) => path === agent.path)),
  ]);
  return paths.flatMap((path) => {
    const [text = '', old] = [textAt(tree, path), textAt(project.tree, path)?.split('\n')];
    const declared = sites.flatMap(({ path: own, lines }) => (own === path && lines ? [lines] : []));
    if (declared.length === 0 && !pattern.test(text)) return [];
    const now = text.split('\n');
    // A line that the change itself wrote, such as the `skills` option, is not the user's to edit.
    const isUsersOwn = (line: string): boolean =>
      (!/\bskills\s*[:=]/.test(line) && (old?.includes(line) ?? false)) ||
      // The user's words may share a line with what the change wrote.
      quotedCalls(line, agent).some((call) => old?.some((other) => other.includes(call)));
    // A prompt in the same file may have grown or shrunk above the caller.
    const isDeclared = (line: string, at: number): boolean =>
      [at, at - now.length + (old?.length ?? 0)].some(
        (was) => old?.[was] === line && declared.some(([first, last]) => was >= first - 1 && was < last),
      );
    return now.flatMap((line, at) =>
      line.trim() && (isDeclared(line, at) || (pattern.test(line) && isUsersOwn(line)))
        ? { path, line: at + 1, text: shorten(line.trim(), 200) }
        : [],
    );
  });
}

/** Routing code is never rewritten: the user edits these lines in the variant. */
export function routingLines(
  project: Project,
  after: FileTree,
  agents: Agent[],
  task: string,
  removed = agents,
): BoundaryLine[] {
  const found = agents.flatMap((agent) => linesNaming(project, after, agent));
  const evidence = [...new Map(found.map((place) => [`${place.path}:${place.line}`, place])).values()];
  const prompts = unique(
    removed.flatMap(({ origin, path }) =>
      origin?.kind === 'manifest' && !origin.promptAt && after.files.has(path) ? path : [],
    ),
  );
  if (evidence.length === 0 && prompts.length === 0) return [];
  const sentences = [
    evidence.length > 0 &&
      `Loopfold does not rewrite routing code. ${task} See ${listNames(
        evidence.map(({ path, line }) => `${path}:${line}`),
        12,
      )}.`,
    prompts.length > 0 &&
      `The program may still read ${listNames(prompts)}. Delete an old prompt file once nothing reads it.`,
  ];
  return [
    {
      id: ROUTING_LINE,
      status: 'changed',
      title: 'Your program still names it',
      message: sentences.filter(Boolean).join(' '),
      evidence: evidence.length > 0 ? evidence : prompts.map((path) => ({ path })),
    },
  ];
}

/** Lets an SDK program find and use a skill, and says what else that lets in. */
export function enableSkill(draft: Draft, agent: Agent, skill: string): BoundaryLine[] {
  const evidence = [{ path: agent.path }];
  const line = (id: string, title: string, message: string): BoundaryLine => ({
    id,
    status: 'changed',
    title,
    message,
    evidence,
  });
  if (agent.origin?.kind === 'manifest') {
    const message =
      'Your program has to offer a `Skill` tool that returns the skill’s text, and the tools that the skill needs. The `api` export has a loop that does.';
    return [line('skill-tool', 'Your program called it directly', message)];
  }
  if (agent.origin?.kind !== 'code') return [];
  const [edited, byHand]: [string[], string[]] = [[], []];
  const extend = (key: string, item: string, whenAbsent?: unknown): void => {
    const { options } = placeInCode(draft, agent);
    const old = options ? optionIn(draft.result(), options, key) : Symbol(key);
    if (typeof old === 'symbol' || (options?.isOpen && old === undefined))
      return void byHand.push(`\`${item}\` in \`${key}\``);
    const value = Array.isArray(old) ? !old.includes(item) && [...old, item] : !old && whenAbsent;
    if (!options || !value) return;
    setEntry(draft, options, key, value);
    edited.push(key);
  };
  extend('settingSources', 'project');
  extend('skills', skill, edited.length > 0 ? [skill] : 'all');
  extend('tools', 'Skill');
  const widened =
    'The SDK finds skills only through `settingSources`, which now includes `project`. So the program also loads the project’s `CLAUDE.md`, agents, hooks and `.mcp.json`, without asking.';
  const check =
    byHand.length > 0
      ? ` Its options are built as it runs, so where they set these lists, put ${byHand.join(', ')}.`
      : '';
  return [
    ...(edited.includes('settingSources')
      ? [line('setting-sources', 'The program ignored the project’s settings', widened)]
      : []),
    line(
      'sdk-options',
      'It was defined in the program',
      `The skill is a file, which the program finds when its \`cwd\` is the project’s folder.${check}`,
    ),
  ];
}
