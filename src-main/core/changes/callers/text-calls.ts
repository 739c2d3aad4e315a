import { sourcesOf } from '../../graph/edges';
import { agentNamesIn, findReferences, namesOf, resolveName } from '../../graph/references';
import { splitLines, textField } from '../../project/frontmatter';
import { frontmatterOf } from '../../project/markdown-file';
import { bodyLine, type Prompt, promptOf } from '../../project/origin';
import { realPathOf, type TreeFile } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { oneLine, shorten } from '../../text';
import type { BoundaryLine } from '../change';
import { updateAgent } from '../editing/agent-edits';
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
    // A name that is spelt otherwise and not called may be a title, or the end of a longer name.
    const isDoubtful =
      kind === 'negation' || (kind !== 'syntax' && isCode) || (kind === 'mention' && text.slice(start, end) !== name);
    const edits = isDoubtful
      ? null
      : rewrite({ ...reference, before, after, isReplaced, isAgent: (other) => known.has(other) });
    (edits ? calls.rewritten : calls.doubtful).push({ path, line, text: shorten(lines[line - 1]?.trim() ?? '', 400) });
    return edits ?? [];
  });
  return { ...calls, text: applySplices(text, splices) };
}

/** Rewrites calls to agents in every text that instructs a model, and lists what it leaves, there and in other docs. */
export function rewriteTextCalls(
  project: Project,
  draft: Draft,
  agents: Agent[],
  rewrite: Rewrite,
): TextCalls & { callers: Agent[] } {
  const { tree } = project;
  const calls = { rewritten: [] as Evidence[], doubtful: [] as Evidence[], callers: [] as Agent[] };
  const spellings = agents.map((agent) => ({
    agent,
    pattern: new RegExp(
      agent.name
        .split(/[-_ ]/)
        .map((part) => RegExp.escape(part))
        .join('[-_ ]'),
      'i',
    ),
  }));

  /** Returns the new text, or null where nothing was rewritten. */
  const visit = ({ path, file, skipped }: Prompt, instructs: boolean): string | null => {
    const text = file.text ?? '';
    const present = spellings.filter(({ pattern }) => pattern.test(text)).map(({ agent }) => agent);
    const meanings = present.flatMap(namesOf).map((name) => ({ name, meant: resolveName(project, name, path) }));
    const ours = meanings.filter(({ meant }) => meant.some((agent) => agents.includes(agent)));
    if (ours.length === 0) return null;
    const isCertain = (name: string): boolean =>
      ours.some((entry) => entry.name === name && entry.meant.every((agent) => agents.includes(agent)));
    const result = rewriteReferences(
      path,
      text,
      ours.map(({ name }) => name),
      (site) => (instructs && isCertain(site.name) ? rewrite(site) : null),
      agentNamesIn(project, file),
    );
    for (const kind of ['rewritten', 'doubtful'] as const) {
      for (const { line = 1, ...place } of result[kind]) calls[kind].push({ ...place, line: line + skipped });
    }
    return result.rewritten.length > 0 ? result.text : null;
  };

  /** A description is one YAML value, in whatever style its author chose, so it is listed and not rewritten. */
  const visitDescription = (path: string, file: TreeFile): void => {
    const frontmatter = frontmatterOf(file);
    const text = oneLine(textField(frontmatter?.fields.description) ?? '');
    visit({ path, file: { text }, skipped: frontmatter?.spans.get('description')?.from ?? 0 }, false);
  };

  const sources = new Set(sourcesOf(project).map(({ path }) => realPathOf(tree, path)));
  const holders = new Map(project.agents.map((agent) => [realPathOf(tree, agent.path), agent]));
  for (const [path, file] of [...tree.files, ...(tree.user?.files ?? [])]) {
    if (!/\.md$/i.test(path) || realPathOf(tree, path) !== path) continue;
    const holder = holders.get(path);
    if (holder && (agents.includes(holder) || holder.origin?.kind === 'manifest')) continue;
    const current = draft.text(path) ?? file.text;
    const instructs = tree.files.has(path) && (sources.has(path) || INSTRUCTION_FILE.test(path));
    if (instructs) visitDescription(path, file);
    const text = visit({ path, file: current === file.text ? file : { text: current }, skipped: 0 }, instructs);
    if (text === null) continue;
    draft.write(path, text);
    if (holder) calls.callers.push(holder);
  }
  for (const holder of project.agents.filter(
    (agent) => agent.origin && agent.origin.kind !== 'user' && !agents.includes(agent),
  )) {
    const prompt = {
      path: promptOf(project, holder).path,
      file: { text: holder.body },
      skipped: bodyLine(project, holder) - 1,
    };
    const body = visit(prompt, true);
    if (body === null) continue;
    updateAgent(draft, holder, (text) => text.slice(0, text.length - holder.body.length) + body);
    calls.callers.push(holder);
  }
  return calls;
}
