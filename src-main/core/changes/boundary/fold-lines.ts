import { mainModelOf, modelOf } from '../../loop/pricing';
import { canUse } from '../../project/access';
import { textField } from '../../project/frontmatter';
import { ownersOf } from '../../project/owners';
import { parseMcpName, ruleCovers, shortToolName } from '../../project/tool-names';
import { textAt } from '../../project/tree';
import type { Agent, Project, Skill } from '../../project/types';
import { estimateTokens, listNames, listWords } from '../../text';
import { workingTools } from '../callers/grants';
import type { Evidence } from '../callers/text-calls';
import type { BoundaryLine } from '../change';
import { canWrite } from './caller-grant';
import { citeField, isReviewer, priceChange } from './common-lines';
import { findConflicts, statementsIn, statementsOf } from './conflicts';
import { lostScopes } from './scopes';
import { isLookup, systemPromptPath } from './shortcuts';

export interface Folded {
  before: Project;
  after: Project;
  agent: Agent;
  skill: Skill;
  needed: string[];
  gained: string[];
  /** Every line that calls or names the agent. */
  calls: Evidence[];
}

const TOOL_CHOICE_DEGRADES_AT = 30;
const SEVERAL_COPIES = /\b(\d+|two|three|four|five|several|multiple) \S+ (sub-?)?agents\b/i;

/** A lost line whose rule belongs in the skill, since it matters only while the skill is followed. */
export function lostInSkill(
  skill: Pick<Skill, 'path' | 'callName'>,
  line: Pick<BoundaryLine, 'id' | 'title' | 'message' | 'evidence'>,
  rule: string,
  forbiddenTools?: string[],
): BoundaryLine {
  return {
    ...line,
    status: 'lost',
    rule: { path: skill.path, text: rule },
    guard: { skills: [skill.callName], forbiddenTools },
  };
}

function* toolLines({ before, after, agent, skill, needed, gained }: Folded): Generator<BoundaryLine> {
  const evidence = citeField(before, agent, 'tools');
  const inherited =
    agent.tools === null ? ` ${agent.name} had every tool: take out those that the skill does not need.` : '';
  yield gained.length > 0
    ? {
        id: 'tools-gained',
        status: 'changed',
        title: 'Its tools were out of the main loop’s reach',
        message: `The main loop gains ${listNames(gained, 20)}, for every request and not only this skill’s.${inherited}`,
        evidence,
      }
    : {
        id: 'tools-gained',
        status: 'kept',
        title: 'The main loop gains no tool',
        message: 'It already has what the skill needs.',
        evidence,
      };

  const denied = needed.filter((tool) => !canUse(after, after.mainAgent, tool));
  if (denied.length > 0) {
    const message = `The main loop is denied ${listNames(denied)}, and the fold does not lift that. Steps that need it will fail.`;
    const rule = `You cannot use ${listNames(denied)}. Where a step needs it, say so and stop.`;
    yield lostInSkill(
      skill,
      { id: 'tools-denied', title: 'It could use tools that the main loop may not', message, evidence },
      rule,
    );
  }

  const mainTools = workingTools(after, after.mainAgent);
  const beyond = mainTools.filter((tool) => !canUse(before, agent, tool) && !gained.includes(tool));
  const isDenied = (tool: string): boolean =>
    agent.disallowedTools.some((rule) => ruleCovers(tool, rule) || ruleCovers(rule, tool));
  const undenied = agent.disallowedTools.filter((rule) => canUse(after, after.mainAgent, rule));
  const writers = beyond.filter(canWrite);
  const restrictions = [
    { id: 'deny-list', title: 'It was denied some tools', key: 'disallowedTools', tools: undenied },
    {
      id: 'tool-limit',
      title: 'It could use only its own tools',
      key: 'tools',
      tools: writers.filter((tool) => !isDenied(tool)),
    },
  ];
  for (const { id, title, key, tools } of restrictions.filter((restriction) => restriction.tools.length > 0)) {
    const message = `Its procedure now runs beside ${listNames(tools)}, which ${agent.name} could not use.`;
    const rule = `While following this skill, do not use ${listNames(tools, 20)}.`;
    yield lostInSkill(skill, { id, title, message, evidence: citeField(before, agent, key) }, rule, tools);
  }

  const named = mainTools.filter((tool) => !parseMcpName(tool) || parseMcpName(tool)?.tool);
  if (gained.length > 0 && named.length > TOOL_CHOICE_DEGRADES_AT) {
    const message = `The main loop now has at least ${named.length} tools. Tool choice degrades past 30 to 50.`;
    yield { id: 'tool-count', status: 'changed', title: 'Few tools to choose from', message, evidence };
  }
  const writes = needed.filter((tool) => parseMcpName(tool)?.tool && !isLookup(tool)).map(shortToolName);
  if (writes.length > 0) {
    const message = `Whatever ${listNames(writes)} refused before, the server still refuses.`;
    yield { id: 'server-limits', status: 'kept', title: 'Limits inside its tools', message, evidence };
  }
}

function* scopeLines({ before, after, agent, skill }: Folded): Generator<BoundaryLine> {
  for (const { tool, message, limit } of lostScopes([before, agent], [after, after.mainAgent])) {
    const line = { id: `scope:${tool}`, title: `Its use of ${tool} was limited`, message };
    yield lostInSkill(
      skill,
      { ...line, evidence: citeField(before, agent, 'tools') },
      `While following this skill, ${limit}.`,
    );
  }
  if (!before.mainAgent) return;
  for (const { tool, message, limit } of lostScopes([before, before.mainAgent], [after, after.mainAgent])) {
    yield {
      id: `main-scope:${tool}`,
      status: 'lost',
      title: `The main loop’s use of ${tool} was limited`,
      message,
      evidence: citeField(before, before.mainAgent, 'tools'),
      rule: { path: systemPromptPath(after), text: `Outside the \`${skill.callName}\` skill, ${limit}.` },
      guard: {},
    };
  }
}

const SETTINGS: Record<string, (value: string) => { title: string; rule: string } | null> = {
  permissionMode: (mode) => ({
    title: `Ran in permission mode ${mode}`,
    rule:
      mode === 'plan' ? 'Only read and plan. Change nothing.' : 'Ask the user before any step that needs permission.',
  }),
  isolation: () => ({
    title: 'Worked in its own worktree',
    rule: 'Make every change in a new git worktree, never in the main checkout.',
  }),
  maxTurns: (turns) => ({
    title: `Stopped after ${turns} turns`,
    rule: `Finish within ${turns} turns. If you cannot, stop and say what is left.`,
  }),
};

function* settingLines({ before, agent, skill }: Folded): Generator<BoundaryLine> {
  for (const [key, describe] of Object.entries(SETTINGS)) {
    const value = textField(agent.fields[key]);
    const setting = value && value !== 'default' ? describe(value) : null;
    if (!setting) continue;
    const message = `\`${key}: ${value}\` no longer binds: a skill runs under the main loop’s settings.`;
    yield lostInSkill(
      skill,
      { id: key, title: setting.title, message, evidence: citeField(before, agent, key) },
      setting.rule,
    );
  }
}

function modelLine({ before, agent }: Folded): BoundaryLine {
  const main = mainModelOf(before);
  const own = modelOf(agent, main);
  const evidence = citeField(before, agent, 'model');
  const effort = textField(agent.fields.effort);
  const effortNote = effort ? ` Its \`effort: ${effort}\` gives way to the main loop’s.` : '';
  const assumed = before.mainAgent?.model || before.model ? '' : ', taken here to be';
  return own === main
    ? {
        id: 'model',
        status: effort ? 'changed' : 'kept',
        title: 'Same model',
        message: `Its steps still run on the main loop’s model.${effortNote}`,
        evidence,
      }
    : {
        id: 'model',
        status: 'changed',
        title: `Ran on ${own}`,
        message: `Its steps now run on the main loop’s model${assumed || ','} ${main}. ${priceChange(own, main)}${effortNote}`,
        evidence,
      };
}

function* contextLines({ before, agent, skill, calls }: Folded): Generator<BoundaryLine> {
  const evidence = [{ path: agent.path }];
  yield {
    id: 'context',
    status: 'changed',
    title: 'Had a context of its own',
    message: `The skill sees the whole conversation, not a handoff summary. Once it loads, the main loop carries about ${estimateTokens(skill.body)} tokens of instructions and every tool result.`,
    evidence,
  };
  if (agent.handoff) {
    const message = 'The main loop now stays in the conversation, and talks to the user while it follows the skill.';
    yield { id: 'handoff', status: 'changed', title: 'Took over the conversation', message, evidence };
  }
  if (isReviewer(agent)) {
    const message =
      'It judged work that it had not seen being done. Now the context that did the work also reviews it.';
    const rule =
      'Review as if someone else did the work: read it again from the source, and rely on nothing that you concluded earlier.';
    yield lostInSkill(skill, { id: 'independence', title: 'Reviewed with fresh eyes', message, evidence }, rule);
  }
  const parallel = calls.filter(({ path, line = 1, text = '' }) => {
    const nearby =
      textAt(before.tree, path)
        ?.split('\n', line + 1)
        .slice(Math.max(0, line - 8))
        .join('\n') ?? '';
    return /parallel|concurrent|simultaneous|in the background|并行|同时/i.test(nearby) || SEVERAL_COPIES.test(text);
  });
  if (agent.fields.background === true) parallel.push(...citeField(before, agent, 'background'));
  if (parallel.length > 0) {
    const message = 'It ran beside other work. One loop can batch tool calls, but follows one procedure at a time.';
    const rule = 'Ask for independent tool calls together in one turn, so that they run in parallel.';
    yield lostInSkill(skill, { id: 'parallel', title: 'Worked in parallel', message, evidence: parallel }, rule);
  }
}

function* conflictLines({ before, agent, skill }: Folded): Generator<BoundaryLine> {
  const system = [
    ...before.memory.flatMap(({ path, text }) => statementsOf(path, text)),
    ...(before.mainAgent ? statementsIn(before, before.mainAgent) : []),
  ];
  for (const [index, [own, theirs]] of findConflicts(statementsIn(before, agent), system).slice(0, 5).entries()) {
    yield {
      id: `conflict:${index + 1}`,
      status: 'lost',
      title: 'Its rules were kept apart from the system prompt’s',
      message: `“${own.text}” now shares a context with “${theirs.text}”`,
      evidence: [own, theirs],
      rule: {
        path: systemPromptPath(before),
        text: `While you follow the \`${skill.callName}\` skill, its rule comes first: ${own.text}`,
      },
      guard: { skills: [skill.callName] },
    };
  }
}

export function* foldLines(folded: Folded): Generator<BoundaryLine> {
  const { before, agent } = folded;
  yield* toolLines(folded);
  yield* scopeLines(folded);
  yield* settingLines(folded);
  yield modelLine(folded);
  yield* contextLines(folded);
  yield* conflictLines(folded);
  const evidence = [{ path: agent.path }];
  const owners = ownersOf(before.tree, agent.path);
  if (owners.length > 0) {
    yield {
      id: 'owner',
      status: 'kept',
      title: `Owned by ${listWords(owners)}`,
      message: 'CODEOWNERS follows the file.',
      evidence,
    };
  }
  if (!agent.loads) {
    const message =
      'Claude Code skipped this agent, but will load the skill. Its instructions take effect for the first time.';
    yield { id: 'never-loaded', status: 'changed', title: 'Never loaded', message, evidence };
  }
}
