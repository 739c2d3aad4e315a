import { unique } from '../../collections';
import { canUse } from '../../project/access';
import { addressOf, agentAt, bodyLine } from '../../project/origin';
import { type FileEdit, folderOf, foldersAbove, realPathOf } from '../../project/tree';
import type { Project } from '../../project/types';
import { listNames, oneLine, plural } from '../../text';
import { workingTools } from '../callers/grants';
import type { BoundaryLine, ChangeResult } from '../change';
import { worstFirst } from './common-lines';
import { countShared, type Statement, statementsOf } from './conflicts';
import { lostDenials, lostScopes } from './scopes';
import { shortcutLines, systemPromptPath } from './shortcuts';

/** Rules of a text that no sentence of its rewrite restates. */
export function droppedRules(path: string, before: string, after: string): Statement[] {
  return rulesMissingFrom(after)(path, before);
}

function rulesMissingFrom(after: string): (path: string, before: string) => Statement[] {
  const kept = oneLine(after);
  const candidates = statementsOf('', after);
  const sentences = new Set(candidates.map(({ text }) => text));
  const isRestated = (rule: Statement): boolean =>
    sentences.has(rule.text) ||
    kept.includes(oneLine(rule.text)) ||
    candidates.some(
      (other) =>
        other.forbids === rule.forbids &&
        other.numbers.includes(rule.numbers) &&
        countShared(rule.terms, other.terms) >= 0.7 * rule.terms.size,
    );
  return (path, before) => statementsOf(path, before).filter((statement) => statement.isRule && !isRestated(statement));
}

/** The Markdown files that were edited, and the edited prompts that lie in other kinds of file. */
function editedTexts(former: Project, current: Project, edits: FileEdit[]): FileEdit[] {
  const prompts = former.agents.flatMap((agent) => {
    if (!agent.origin || agent.path.endsWith('.md')) return [];
    const after = agentAt(current, addressOf(agent))?.body ?? null;
    const before = '\n'.repeat(bodyLine(former, agent) - 1) + agent.body;
    return after === agent.body ? [] : { path: addressOf(agent), before, after };
  });
  return [...edits.filter(({ path }) => path.endsWith('.md')), ...prompts];
}

function* droppedRuleLines(former: Project, after: Project, edits: FileEdit[]): Generator<BoundaryLine> {
  const texts = editedTexts(former, after, edits);
  const everything = unique([...edits, ...texts])
    .map((edit) => edit.after ?? '')
    .join('\n');
  const missing = rulesMissingFrom(everything);
  for (const { path, before, after: text } of texts) {
    const dropped = missing(path, before ?? '');
    if (dropped.length === 0) continue;
    yield {
      id: `dropped:${path}`,
      status: 'lost',
      title: `${plural(dropped.length, 'rule')} no longer stated`,
      message: `The edit drops “${dropped[0]?.text}”${dropped.length > 1 ? ` and ${dropped.length - 1} more` : ''} from \`${path}\`.`,
      evidence: dropped.map(({ line, text: rule }) => ({
        path: agentAt(former, path)?.path ?? path,
        line,
        text: rule,
      })),
      rule: { path: text === null ? systemPromptPath(after) : path, text: dropped.map((rule) => rule.text).join('\n') },
      guard: {},
    };
  }
}

function* widenedLines(before: Project, after: Project): Generator<BoundaryLine> {
  const former = new Map(before.agents.map((agent) => [addressOf(agent), agent]));
  for (const agent of after.agents) {
    const old = former.get(addressOf(agent));
    if (!old || old.fields === agent.fields) continue;
    const evidence = [{ path: agent.path }];
    const gained =
      agent === after.mainAgent ? [] : workingTools(after, agent).filter((tool) => !canUse(before, old, tool));
    if (gained.length > 0) {
      yield {
        id: `tools:${agent.id}`,
        status: 'changed',
        title: `${agent.name} had fewer tools`,
        message: `It gains ${listNames(gained, 20)}.`,
        evidence,
      };
    }
    const undenied = lostDenials([before, old], [after, agent]).map((rule) => ({
      tool: rule,
      message: `It is no longer denied \`${rule}\`.`,
      limit: `never use \`${rule}\``,
    }));
    for (const { tool, message, limit } of [...lostScopes([before, old], [after, agent]), ...undenied]) {
      yield {
        id: `scope:${agent.id}:${tool}`,
        status: 'lost',
        title: `${agent.name}’s use of ${tool} was limited`,
        message,
        evidence,
        rule: { path: addressOf(agent), text: `In all of your work, ${limit}.` },
        guard: { agents: [agent.callName] },
      };
    }
    if (old.model !== agent.model) {
      const message = `It moves from ${old.model ?? 'its caller’s model'} to ${agent.model ?? 'its caller’s model'}.`;
      yield { id: `model:${agent.id}`, status: 'changed', title: `${agent.name} had another model`, message, evidence };
    }
  }
}

/** The report of a change that is known only by its effect: a text edit, or the distance from a git ref. */
export function compareProjects(
  before: Project,
  after: Project,
  edits: FileEdit[],
): Pick<ChangeResult, 'boundary' | 'touches' | 'toolsGained'> {
  const toolsGained = workingTools(after, after.mainAgent).filter((tool) => !canUse(before, before.mainAgent, tool));
  const evidence = edits.map(({ path }) => ({ path }));
  const known = new Set(before.diagnostics.map(({ path, code }) => `${code} ${path}`));
  const faults = after.diagnostics
    .filter(({ path, code, severity }) => severity === 'error' && !known.has(`${code} ${path}`))
    .map(({ path, line, code, message, nextStep }): BoundaryLine => ({
      id: `${code}:${path}`,
      status: 'changed',
      title: `${path} used to load`,
      message: `${message} ${nextStep}`,
      evidence: [{ path, line }],
    }));
  const tools: BoundaryLine =
    toolsGained.length > 0
      ? {
          id: 'tools-gained',
          status: 'changed',
          title: 'The main loop had fewer tools',
          message: `It gains ${listNames(toolsGained, 20)}.`,
          evidence,
        }
      : {
          id: 'tools-gained',
          status: 'kept',
          title: 'The main loop gains no tool',
          message: 'Its tools are the same, or fewer.',
          evidence,
        };

  const edited = new Set(edits.map(({ path }) => path));
  const editedFolders = foldersAbove(edited);
  const isEdited = (project: Project, path: string): boolean => {
    const real = realPathOf(project.tree, path);
    return edited.has(real) || (real.endsWith('/SKILL.md') && editedFolders.has(folderOf(real)));
  };
  const touches = [before, after].flatMap((project) =>
    [...project.agents.filter((agent) => agent !== project.mainAgent), ...project.skills].filter(({ path }) =>
      isEdited(project, path),
    ),
  );
  return {
    boundary: worstFirst([
      ...shortcutLines(after, toolsGained),
      ...droppedRuleLines(before, after, edits),
      ...faults,
      ...widenedLines(before, after),
      tools,
    ]),
    touches: unique(touches.map(({ callName }) => callName)),
    toolsGained,
  };
}
