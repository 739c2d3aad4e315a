import { unique } from '../collections';
import { memoize } from '../memoize';
import { subagentsOf } from '../project/access';
import { bodyLine, promptOf } from '../project/origin';
import { parseMcpName } from '../project/tool-names';
import type { Agent, Project } from '../project/types';
import { agentNode, referencesOf } from './edges';
import { resolveName } from './references';
import type { Relation } from './types';

/** What more agents than this use is common ground, and ties no two of them together. */
const MOST_SHARERS = 6;
/** A file in a folder, since a bare `package.json` is any project's. */
const PATH_BEFORE = /(?<![\w./:@-])(?:\.\/)?((?:[\w.-]+\/)+[\w.-]+)$/;
const DATA_EXTENSION = /\.(?:md|jsonl?|ya?ml|csv|txt|db|sqlite|xml)(?![\w/])/g;
const ONLY_AN_ARROW = /^[^→⟶>|\n]{0,40}(→|⟶|[-=]>)[^→⟶>|\n]{0,12}$/;

type Tie = [from: Agent, to: Agent, kind: Relation['kind'], evidence: Relation['evidence'], subject?: string];

interface Use {
  agent: Agent;
  subject: string;
  /** Where the prompt names it. Undefined for a tool. */
  offset?: number;
}

function usesOf(agent: Agent, ownTools: Set<string>): Use[] {
  const tools = unique(agent.tools ?? []).filter((tool) => parseMcpName(tool) || ownTools.has(tool));
  const files = new Map<string, number>();
  for (const { 0: extension, index } of agent.body.matchAll(DATA_EXTENSION)) {
    const [, stem] = PATH_BEFORE.exec(agent.body.slice(Math.max(0, index - 160), index)) ?? [];
    if (stem && !files.has(stem + extension)) files.set(stem + extension, index);
  }
  return [
    ...tools.map((subject) => ({ agent, subject })),
    ...[...files].map(([subject, offset]) => ({ agent, subject, offset })),
  ];
}

function* sharedData(project: Project): Generator<Tie> {
  const ownTools = new Set(project.tools.map(({ name }) => name));
  const cite = ({ agent, offset }: Use): Relation['evidence'][number] =>
    offset === undefined
      ? { path: agent.path }
      : {
          path: promptOf(project, agent).path,
          line: bodyLine(project, agent) + agent.body.slice(0, offset).split('\n').length - 1,
        };
  const uses = subagentsOf(project).flatMap((agent) => usesOf(agent, ownTools));
  // Plugins are installed apart, so the same path in two of them is not the same file.
  for (const sharers of Map.groupBy(uses, ({ agent, subject }) => `${agent.plugin?.name} ${subject}`).values()) {
    if (sharers.length > MOST_SHARERS) continue;
    for (const [index, first] of sharers.entries()) {
      for (const second of sharers.slice(index + 1))
        yield [first.agent, second.agent, 'shares', [cite(first), cite(second)], first.subject];
    }
  }
}

function* chains(project: Project): Generator<Tie> {
  for (const { source, references } of referencesOf(project)) {
    const { path, file } = source;
    for (const [index, next] of references.entries()) {
      const previous = references[index - 1];
      if (previous?.line !== next.line || !ONLY_AN_ARROW.test(file.text?.slice(previous.end, next.start) ?? ''))
        continue;
      const [[from], [to]] = [resolveName(project, previous.name, path), resolveName(project, next.name, path)];
      if (from && to && from !== to) yield [from, to, 'follows', [{ path, line: next.line }]];
    }
  }
}

export const relationsOf = memoize((project: Project): Relation[] => {
  const relations = new Map<string, Relation>();
  for (const [first, second, kind, evidence, subject] of [...chains(project), ...sharedData(project)]) {
    const [from, to] = [agentNode(project, first), agentNode(project, second)];
    const key = `${kind}\n${from}\n${to}`;
    const relation = relations.get(key) ?? { from, to, kind, evidence: [], subjects: [] };
    const isNew = ({ path, line }: Relation['evidence'][number]): boolean =>
      !relation.evidence.some((known) => known.path === path && known.line === line);
    relation.evidence.push(...evidence.filter(isNew));
    if (subject) relation.subjects.push(subject);
    relations.set(key, relation);
  }
  return [...relations.values()];
});
