import { sourcesOf } from '../../graph/edges';
import { agentNamesIn, findReferences, type Reference, resolveName } from '../../graph/references';
import { promptOf } from '../../project/origin';
import { folderOf, isWithin } from '../../project/tree';
import type { Agent, Project, Skill } from '../../project/types';
import { oneLine, plural, sentencesOf } from '../../text';
import { systemPromptPath } from '../boundary/shortcuts';
import type { FollowUp } from '../change';
import { appendAt, updateAgent } from '../editing/agent-edits';
import { Draft } from '../editing/draft';
import { setField } from '../editing/frontmatter-edits';
import { fencedLines, trimBlankLines } from '../editing/markdown';
import { canChange } from '../find-agent';

const DECIDING_ROLE = /\brout(er|es|ing)\b|orchestrat|dispatch|triage|classif|\bplanner\b|coordinator|路由|调度/i;
const ARROW = /\s*(?:→|->|=>)\s*/;
const SKILL_NAMED = /\w[`*]*(?: skill\b| ?技能)/;
const NOTHING_LEFT = 'Choose the agent or skill whose description fits the request.';

/** Cuts a line before each sentence that leads somewhere else, so that a rule goes only to its own destination. */
function rulesIn(project: Project, line: string): string[] {
  const leadsAway = (text: string): boolean => SKILL_NAMED.test(text) || agentNamesIn(project, { text }).length > 0;
  if (/^\s*(\d+\.|#|\|)/.test(line)) return [line];
  const rules: string[] = [];
  for (const sentence of sentencesOf(line)) {
    const last = rules.at(-1);
    if (last === undefined || (leadsAway(last) && leadsAway(sentence))) rules.push(sentence);
    else rules[rules.length - 1] = `${last} ${sentence}`;
  }
  return rules.length > 1 ? rules : [line];
}

/** What a routing line says about when to go there, with the destination taken out. */
function triggerOf(line: string, { start, end }: Reference): string {
  const lead = line
    .slice(0, start)
    .replace(/\b(ask|use|call|(go|goes|route|send|delegate|hand)\w*( \w+){0,2} to|to)\s+(the\s+)?[`*@]*$/i, '');
  const text = `${lead} ${line.slice(end).replace(/^[`*]*\s*((sub)?agent\b)?/i, '')}`;
  return oneLine(text.replace(/^\s*[-*]\s|[`*|<>→]|->/g, ' ')).replace(/^[\s:,.-]+|[\s:,.-]+$/g, '');
}

/** Offered after a router, classifier or planner is folded: in one loop the model does that job itself. */
export function offerDissolve(agent: Agent, after: Project, skill: Skill): FollowUp | undefined {
  if (!DECIDING_ROLE.test(`${agent.name} ${agent.description.slice(0, 160)}`)) return undefined;
  // A procedure too long for one file is too long for the system prompt.
  if ([...after.tree.files.keys()].some((path) => path !== skill.path && isWithin(path, folderOf(skill.path))))
    return undefined;

  const draft = new Draft(after.tree);
  const triggers = new Map<Agent, string[]>();
  const lines = trimBlankLines(skill.body).split(/\r?\n/);
  const fenced = fencedLines(lines);
  /** Takes a routing rule into `triggers`, and returns what stays in the procedure. */
  const sort = (line: string): string[] => {
    const file = { text: line };
    const references = findReferences(file, agentNamesIn(after, file)).filter(({ kind }) => kind !== 'negation');
    const [only] = references;
    if (references.length > 1 && ARROW.test(line)) {
      return line
        .replace(/^\s*[-*]\s+/, '')
        .split(ARROW)
        .map((stage, step) => `${step + 1}. ${stage}`);
    }
    const [target] =
      only && references.length === 1 && !/^\s*(\d+\.|#)/.test(line) ? resolveName(after, only.name, skill.path) : [];
    const trigger = only?.kind === 'prose' && !SKILL_NAMED.test(line) ? triggerOf(line, only) : '';
    if (!target || !canChange(target) || trigger === '')
      return [line.replace(/^#{1,4}(?= )/, '##$&').replace(/\\\$(?=\d|ARGUMENTS)/g, '$')];
    triggers.set(target, [...(triggers.get(target) ?? []), trigger]);
    return [];
  };
  const procedure = lines.flatMap((line, index) => (fenced[index] ? [line] : rulesIn(after, line).flatMap(sort)));
  if (triggers.size === 0 && !procedure.some((line) => /^\s*\d+\./.test(line))) return undefined;

  for (const [target, texts] of triggers) {
    updateAgent(draft, target, (text) =>
      setField(text, 'description', `${target.description.replace(/(?<=\w)$/, '.')} Use for: ${texts.join('; ')}.`),
    );
  }
  const called = new RegExp(`(?<![\\w:-])${RegExp.escape(skill.callName)}([\`*]* ?)(skill\\b|技能)`, 'g');
  const rename = (text: string): string =>
    text.replace(
      called,
      (_, marks: string, noun: string) => skill.name + marks + (noun === 'skill' ? 'procedure' : '流程'),
    );
  const callers = sourcesOf(after).filter(({ path, file }) => path !== skill.path && file.text?.match(called));
  for (const { path, agent: holder } of callers) {
    if (holder && promptOf(after, holder).path === path) updateAgent(draft, holder, rename);
    else draft.update(path, rename);
  }
  const emptyTable = /^\|.*\|\n\|[-:| ]+\|$(?!\n\|)/gm;
  const rest = procedure
    .join('\n')
    .replace(emptyTable, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  const systemPrompt = systemPromptPath(after);
  if (rest !== '' || callers.length > 0)
    appendAt(draft, systemPrompt, `## The \`${skill.name}\` procedure\n\n${rest || NOTHING_LEFT}`);
  draft.remove(skill.path);
  return {
    title: `Dissolve ${skill.name}`,
    reason: `The main loop chooses for itself. Routing rules move into ${plural(triggers.size, 'description')}, and the rest becomes a procedure in \`${systemPrompt}\`.`,
    files: draft.edits().map(({ path, after: text }) => ({ path, text })),
  };
}
