import { citationsIn } from '../../project/citations';
import { codePaths } from '../../project/code/programs';
import { fileNameOf, folderOf, realPathOf } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { listNames } from '../../text';
import type { BoundaryLine } from '../change';
import type { Draft } from '../editing/draft';
import type { Evidence } from './text-calls';

const MARKDOWN = /\.md$/i;
/** It tells of the past, in which the old path was right. */
const HISTORY = /(^|\/)(change(log|s)|history|news)[^/]*\.md$/i;
const AUTOMATION =
  /\.(sh|bash|ps1|ya?ml|toml)$|(^|\/)(Makefile|justfile|Dockerfile|package\.json|\.claude\/[^/]+\.json)$/i;
/** Past this many code files, only scripts and configuration are searched. */
const MOST_SEARCHED = 300;

function relativePath(folder: string, path: string): string {
  const [from, to] = [folder.split('/').filter(Boolean), path.split('/')];
  const parting = from.findIndex((segment, at) => segment !== to[at]);
  const shared = parting === -1 ? from.length : parting;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/');
}

interface Move {
  /** Where the text lay, and where it lies now. */
  from: string;
  to: string;
  gone: Agent[];
  /** The file that takes the place of those that are gone. */
  successor: string;
}

/** Keeps a Markdown text's links, imports and paths leading somewhere once files have moved. */
export function repoint({ tree }: Project, text: string, { from, to, gone, successor }: Move): string {
  const root = gone[0]?.plugin?.root ?? '';
  const targets = new Map(
    citationsIn(tree, from, text, root).flatMap(({ written, path, isRelative }): [string, string][] => {
      const isGone = gone.some((agent) => agent.path === path);
      if (!isGone && (!isRelative || folderOf(from) === folderOf(to))) return [];
      const [opening = ''] = /^(\$[^/]+\/|\.?\/)/.exec(written) ?? [];
      const base = isRelative ? folderOf(to) : opening.includes('PLUGIN') ? root : '';
      const target = relativePath(base, isGone ? successor : path);
      return [[written, target.startsWith('../') ? target : opening + target]];
    }),
  );
  if (targets.size === 0) return text;
  // A bare file name, outside a link or import, may as well be a file that the agent is to write.
  const spellings = [...targets.keys()].map(
    (written) => (written.includes('/') ? '(?<![\\w./-])' : '(?<=\\]\\(|@)') + RegExp.escape(written),
  );
  const pattern = new RegExp(`(?:${spellings.join('|')})(?![\\w/-]|\\.\\w)`, 'g');
  return text.replace(pattern, (written) => targets.get(written) ?? written);
}

/**
 * Follows agent files that a change removes: paths to them in Markdown are rewritten, and scripts that read them or
 * start a session as one of them are listed. It comes last, so that it sees only what other edits have left.
 */
export function followFiles(project: Project, draft: Draft, agents: Agent[], successor: string): BoundaryLine[] {
  const { tree } = project;
  const gone = agents.filter(({ origin, path }) => !origin && path !== successor);
  if (gone.length === 0) return [];
  const names = gone.flatMap(({ name, callName }) => [name, callName].map((part) => RegExp.escape(part))).join('|');
  const paths = gone.map(({ path }) => RegExp.escape(path)).join('|');
  const use = new RegExp(`--agent[= ]+["']?(?:${names})(?![\\w:-])|(?<![\\w-])(?:${paths})(?![\\w-])`);
  const code = codePaths(tree);
  const searched = new Set(code.length <= MOST_SEARCHED ? code : []);
  const [repointed, left]: [Evidence[], Evidence[]] = [[], []];
  for (const path of tree.files.keys()) {
    const isMarkdown = MARKDOWN.test(path) && !HISTORY.test(path);
    if (!isMarkdown && !AUTOMATION.test(path) && !searched.has(path)) continue;
    const text = realPathOf(tree, path) === path && path !== successor ? draft.text(path) : undefined;
    if (text === undefined) continue;
    if (!isMarkdown) {
      if (!use.test(text)) continue;
      // Only the words found are quoted, since a script's line may also hold a secret.
      for (const [at, line] of text.split('\n').entries())
        for (const found of use.exec(line) ?? []) left.push({ path, line: at + 1, text: found });
    } else if (gone.some((agent) => text.includes(fileNameOf(agent.path)))) {
      const next = repoint(project, text, { from: path, to: path, gone, successor });
      if (next !== text) repointed.push({ path });
      draft.write(path, next);
    }
  }
  const lines: BoundaryLine[] = [
    {
      id: 'scripts',
      status: 'changed',
      title: 'Scripts still need it',
      message: `These lines read its file or start a session as it, and will fail until you edit them: ${listNames(left.map(({ path, line }) => `${path}:${line}`))}.`,
      evidence: left,
    },
    {
      id: 'file-links',
      status: 'kept',
      title: 'Links to its file',
      message: `Paths in ${listNames(
        repointed.map(({ path }) => path),
        4,
      )} now lead to \`${successor}\`.`,
      evidence: repointed,
    },
  ];
  return lines.filter(({ evidence }) => evidence.length > 0);
}
