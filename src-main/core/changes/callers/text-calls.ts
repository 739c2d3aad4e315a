import { sourcesOf } from '../../graph/edges';
import { agentNamesIn, findReferences, namesOf, resolveName } from '../../graph/references';
import { splitLines } from '../../project/frontmatter';
import { realPathOf } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { shorten } from '../../text';
import type { BoundaryLine } from '../change';
import type { Draft } from '../editing/draft';
import { applySplices } from '../editing/splices';
import type { Rewrite } from './rewrites';

export type Evidence = BoundaryLine['evidence'][number];

export interface TextCalls {
  rewritten: Evidence[];
  doubtful: Evidence[];
}

/** Model-facing files beyond the definitions themselves. */
const INSTRUCTION_FILE = /(^|\/)(CLAUDE|AGENTS)\.md$|(^|\/)(skills|\.claude\/rules)\/.*(?<!README)\.md$/;

/** The most text on either side of a name that can belong to its call. */
const CALL_LENGTH = 600;

/** `neighbours` are the other agents that the text may name, which give lists and chains their meaning. */
export function rewriteReferences(
  path: string,
  text: string,
  names: string[],
  rewrite: Rewrite,
  neighbours: string[] = [],
): TextCalls & { text: string } {
  const lines = splitLines(text);
  const known = new Set([...names, ...neighbours]);
  const isReplaced = (name: string): boolean => names.includes(name);
  const calls: TextCalls = { rewritten: [], doubtful: [] };
  const splices = findReferences({ text }, [...known]).flatMap((reference) => {
    const { name, kind, line, start, end, isCode } = reference;
    if (!isReplaced(name)) return [];
    const [before, after] = [text.slice(Math.max(0, start - CALL_LENGTH), start), text.slice(end, end + CALL_LENGTH)];
    // Prose in code is a diagram or an example, and a negation may mean something else afterwards.
    const isDoubtful = kind === 'negation' || (kind !== 'syntax' && isCode);
    const edits = isDoubtful
      ? null
      : rewrite({ ...reference, before, after, isReplaced, isAgent: (other) => known.has(other) });
    (edits ? calls.rewritten : calls.doubtful).push({ path, line, text: shorten(lines[line - 1]?.trim() ?? '', 400) });
    return edits ?? [];
  });
  return { ...calls, text: applySplices(text, splices) };
}

/** Rewrites calls to agents in every file that instructs a model, and lists what it leaves, there and in other docs. */
export function rewriteTextCalls(project: Project, draft: Draft, agents: Agent[], rewrite: Rewrite): TextCalls {
  const { tree } = project;
  const sources = new Set(sourcesOf(project).map(({ path }) => realPathOf(tree, path)));
  const own = new Set(agents.map(({ path }) => realPathOf(tree, path)));
  const calls: TextCalls = { rewritten: [], doubtful: [] };
  for (const path of tree.files.keys()) {
    if (!/\.md$/i.test(path) || own.has(path) || realPathOf(tree, path) !== path) continue;
    const text = draft.text(path) ?? '';
    const present = agents.filter(({ name }) => text.includes(name));
    const meanings = present.flatMap(namesOf).map((name) => ({ name, meant: resolveName(project, name, path) }));
    const ours = meanings.filter(({ meant }) => meant.some((agent) => agents.includes(agent)));
    if (ours.length === 0) continue;
    const instructs = sources.has(path) || INSTRUCTION_FILE.test(path);
    const isCertain = (name: string): boolean =>
      ours.some((entry) => entry.name === name && entry.meant.every((agent) => agents.includes(agent)));
    const result = rewriteReferences(
      path,
      text,
      ours.map(({ name }) => name),
      (site) => (instructs && isCertain(site.name) ? rewrite(site) : null),
      agentNamesIn(project, { text }),
    );
    draft.write(path, result.text);
    calls.rewritten.push(...result.rewritten);
    calls.doubtful.push(...result.doubtful);
  }
  return calls;
}
