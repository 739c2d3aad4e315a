import { sourcesOf } from '../../graph/edges';
import { findReferences, namesOf, type Reference, resolveName } from '../../graph/references';
import { splitLines } from '../../project/frontmatter';
import { realPathOf } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import type { BoundaryLine } from '../change';
import type { Draft } from '../editing/draft';
import { fencedLines } from '../editing/markdown';

export type Evidence = BoundaryLine['evidence'][number];

/** Rewrites the text round one reference, or returns null to leave it to the user. */
export type Rewrite = (text: string, reference: Reference) => string | null;

export interface TextCalls {
  rewritten: Evidence[];
  doubtful: Evidence[];
}

/** Model-facing files beyond the definitions themselves. */
const INSTRUCTION_FILE = /(^|\/)(CLAUDE|AGENTS)\.md$|(^|\/)(skills|\.claude\/rules)\/.*(?<!README)\.md$/;

/** Works from the end of the text, so that earlier offsets stay true. */
export function rewriteReferences(
  path: string,
  text: string,
  names: string[],
  rewrite: Rewrite,
): TextCalls & { text: string } {
  const lines = splitLines(text);
  const fenced = fencedLines(lines);
  const result = { text, rewritten: [] as Evidence[], doubtful: [] as Evidence[] };
  for (const reference of findReferences({ text }, names).reverse()) {
    const { kind, line } = reference;
    // Prose in a code block is a diagram or an example, and a negation may mean something else afterwards.
    const isDoubtful = kind === 'negation' || (kind !== 'syntax' && fenced[line - 1]);
    const rewritten = isDoubtful ? null : rewrite(result.text, reference);
    result.text = rewritten ?? result.text;
    (rewritten === null ? result.doubtful : result.rewritten).unshift({ path, line, text: lines[line - 1]?.trim() });
  }
  return result;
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
      (current, reference) => (instructs && isCertain(reference.name) ? rewrite(current, reference) : null),
    );
    draft.write(path, result.text);
    calls.rewritten.push(...result.rewritten);
    calls.doubtful.push(...result.doubtful);
  }
  return calls;
}
