import { callableAgents, canCall, canUse, mainHolder } from '../../project/access';
import { addressOf, hasComputedPrompt } from '../../project/origin';
import { isOwnTool, parseMcpName, ruleCovers, shortToolName } from '../../project/tool-names';
import type { Agent, Project } from '../../project/types';
import { listNames, oneLine, sentencesOf, shorten } from '../../text';
import type { BoundaryLine } from '../change';
import { countShared, termsOf } from './conflicts';

const WRITING_VERBS = new Set(
  `add append apply approve archive assign book cancel change charge close commit create delete deploy disable edit
  enable escalate issue merge move notify open page pay post publish push put record refund reject remove rename reply
  reserve reset restart revoke rollback save schedule send set start stop submit transfer update upload write`.split(
    /\s+/,
  ),
);
const READING_VERBS = new Set(
  'get list read find search fetch lookup look up query check show view describe by id'.split(' '),
);

function wordsOf(tool: string): string[] {
  return shortToolName(tool)
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase()
    .split(/[_-]+/);
}

/** Judged by name, since nothing may be started to ask the server. A whole server counts as holding lookups. */
export function isLookup(tool: string): boolean {
  if (!isOwnTool(tool)) return false;
  const words = wordsOf(tool);
  return words.some((word) => READING_VERBS.has(word)) || !words.some((word) => WRITING_VERBS.has(word));
}

function subjectOf(tool: string): Set<string> {
  const words = parseMcpName(tool)?.tool !== null ? wordsOf(tool) : [parseMcpName(tool)?.server ?? ''];
  return termsOf(words.filter((word) => !READING_VERBS.has(word)).join(' '));
}

function overlaps(tool: string, neighbour: Agent, ownSources: string[]): boolean {
  if (neighbour.tools?.some((rule) => ruleCovers(rule, tool) || ruleCovers(tool, rule))) return true;
  const subject = subjectOf(tool);
  const field = termsOf([neighbour.description, ...ownSources.flatMap(wordsOf)].join(' '));
  return subject.size > 0 && countShared(subject, field) === subject.size;
}

/** The file, or the address of the prompt in it, that the main loop sees from the start. */
export function systemPromptPath({ mainAgent, memory }: Project): string {
  return mainAgent && !hasComputedPrompt(mainAgent) ? addressOf(mainAgent) : (memory[0]?.path ?? 'CLAUDE.md');
}

/**
 * The main loop can skip a neighbour when it gains a lookup on that neighbour's subject, while the neighbour has a
 * further source that the main loop lacks. A neighbour whose other tools only write cannot be skipped unnoticed.
 */
export function shortcutLines(after: Project, gained: readonly string[]): BoundaryLine[] {
  const lookups = gained.filter(isLookup);
  if (lookups.length === 0) return [];
  return [...callableAgents(after).values()].flatMap((neighbour): BoundaryLine[] => {
    const { callName, path } = neighbour;
    const ownSources = (neighbour.tools ?? []).filter(
      (tool) => isLookup(tool) && !canUse(after, after.mainAgent, tool),
    );
    const tools = ownSources.length > 0 ? lookups.filter((tool) => overlaps(tool, neighbour, ownSources)) : [];
    if (tools.length === 0 || !canCall(after, mainHolder(after), callName)) return [];
    const covers = shorten(oneLine(sentencesOf(neighbour.description).slice(0, 2).join(' ')), 320);
    return [
      {
        id: `shortcut:${callName}`,
        status: 'lost',
        title: `Some answers had to come from ${callName}`,
        message: `The main loop gains ${listNames(tools.map(shortToolName))}, so it may answer from that alone and skip \`${callName}\`, which also reads ${listNames(ownSources.map(shortToolName))}.`,
        evidence: [{ path, text: `tools: ${neighbour.tools?.join(', ')}` }],
        // A run that takes the shortcut never loads the skill, so the rule has to be in the system prompt.
        rule: {
          path: systemPromptPath(after),
          text: `Always ask the \`${callName}\` subagent for what it covers, even when ${listNames(tools)} seems to hold the answer. Never answer from that alone. It covers: ${covers}`,
        },
        guard: { agents: [callName] },
        shortcut: { agent: callName, tools },
      },
    ];
  });
}
