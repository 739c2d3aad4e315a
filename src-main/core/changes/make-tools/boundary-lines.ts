import { canUse } from '../../project/access';
import { MCP_CONFIG } from '../../project/servers';
import type { Agent, Project } from '../../project/types';
import { listNames, listWords, plural } from '../../text';
import { countShared, statementsIn, termsOf } from '../boundary/conflicts';
import { systemPromptPath } from '../boundary/shortcuts';
import type { BoundaryLine } from '../change';
import { isWrite } from './calls/call';
import type { Survey } from './operations';
import { installCommand, type ServerPlan, settingsOf } from './server-files';

interface Made {
  agent: Agent;
  survey: Survey;
  plan: ServerPlan;
  toolsGained: string[];
}

function bashLine(project: Project, { agent, survey, plan }: Made): BoundaryLine {
  const grouped = plan.groups.flatMap(({ operations }) => operations);
  const left = [
    ...survey.unread.map(({ source, unread }) => ({ ...source, text: `Has no tool: it ${unread}.` })),
    ...survey.operations
      .filter(({ id }) => !grouped.includes(id))
      .map(({ source, id }) => ({ ...source, text: `Has no tool: ${id} is in no group.` })),
  ];
  const need =
    left.length > 0
      ? `No tool stands for ${plural(left.length, 'call')}.`
      : 'Every HTTP call that was found has a tool, so none of them needs `Bash`.';
  const evidence = [{ path: agent.path }, ...left];
  if (!canUse(project, agent, 'Bash')) {
    return { id: 'bash', status: 'kept', title: 'Has no Bash', message: need, evidence };
  }
  const message = `\`${agent.name}\` can still go round the tools' limits with curl. ${need} Take \`Bash\` from its tools once nothing else needs it.`;
  return { id: 'bash', status: 'kept', title: 'Still holds Bash', message, evidence };
}

const BOUND =
  /\b(above|over|below|under|exceed\w*|(more|less|fewer|greater|older|longer) than|at (most|least)|up to|max\w*|min(imum)?|limit\w*|cap(ped)?|within|between)\b|[<>≤≥]=? ?[$€£¥]?\d|超过|最多|至少|上限|以[内上下]/i;
const CONDITION = /\b(only|unless|without|never|must not|do not|don't)\b|只[能有]|不得|禁止|不要/i;

/** The prompt's bounds, and its conditions on what the tools write, apart from bounds that an input schema holds. */
function limitsLine(project: Project, { agent, plan, toolsGained }: Made): BoundaryLine | false {
  const enforced = [...JSON.stringify(plan.operations).matchAll(/"(?:exclusiveM|m)(?:ax|in)\w*":([\d.]+)/g)].map(
    ([, bound]) => bound,
  );
  const written = termsOf(
    plan.operations
      .filter(isWrite)
      .map(({ id }) => id)
      .join(' '),
  );
  const limits = statementsIn(project, agent).filter(({ text, terms }) => {
    if (/\bcurl\b|https?:\/\//.test(text)) return false;
    const numbers = text.replace(/(?<=\d),(?=\d{3})/g, '').match(/\d+(\.\d+)?/g) ?? [];
    const isConditional = CONDITION.test(text) && countShared(terms, written) > 0;
    return numbers.length > 0 && BOUND.test(text)
      ? !numbers.every((number) => enforced.includes(number))
      : isConditional;
  });
  if (limits.length === 0) return false;
  const quoted = listWords(
    limits.map(({ text }) => `“${text}”`),
    3,
  );
  return {
    id: 'unenforced-limits',
    status: toolsGained.length > 0 ? 'lost' : 'changed',
    title: `${plural(limits.length, 'limit')} only in the prompt`,
    message: `The tools do not enforce ${quoted}. To make a limit hard, add it to \`checkPrecondition\` in \`${plan.folder}/src/policy.ts\`.`,
    evidence: limits.map(({ path, line, text }) => ({ path, line, text })),
    rule: {
      path: systemPromptPath(project),
      text: `These limits hold for the \`mcp__${plan.name}\` tools:\n${limits.map(({ text }) => `- ${text}`).join('\n')}`,
    },
    guard: { agents: [agent.callName] },
  };
}

export function boundaryLines(project: Project, made: Made): BoundaryLine[] {
  const { agent, survey, plan, toolsGained } = made;
  const writes = plan.operations.filter(isWrite);
  const unguarded = writes.filter(({ readFirst }) => !readFirst).map(({ id }) => id);
  const toSet = settingsOf(plan).flatMap(({ variable, fallback }) => (fallback === null ? [variable] : []));
  const spelt = toSet.filter((name) => survey.literals.some(({ variable }) => variable === name));
  const lines: (BoundaryLine | false)[] = [
    toolsGained.length > 0 && {
      id: 'reach',
      status: 'lost',
      title: 'Its API calls were its own',
      message: `The main loop holds every tool in \`${MCP_CONFIG}\`, so it can now use ${listNames(plan.groups.map(({ name }) => name))} without the procedure of \`${agent.name}\`.`,
      evidence: [{ path: MCP_CONFIG }],
      rule: {
        path: systemPromptPath(project),
        text: `Leave the \`mcp__${plan.name}\` tools to \`${agent.callName}\`: do not call them without its procedure.`,
      },
      guard: { agents: [agent.callName] },
    },
    limitsLine(project, made),
    {
      id: 'install',
      status: 'changed',
      title: 'Needed no install',
      message: `After Apply, run \`${installCommand(plan)}\` once. The server cannot start before that, in an eval either, and downloads nothing when it does.`,
      evidence: [{ path: `${plan.folder}/package.json` }],
    },
    toSet.length > 0 && {
      id: 'variables',
      status: 'changed',
      title: 'Variables to set',
      message: `Set ${listNames(toSet, Infinity)} where the server starts.${
        spelt.length > 0
          ? ` The value of ${listNames(spelt)} is spelt out in the project. It was not copied: remove it there and replace it.`
          : ''
      }`,
      evidence: [{ path: MCP_CONFIG }],
    },
    writes.length > 0 && {
      id: 'writes',
      status: 'changed',
      title: 'Wrote without a gate',
      message: `A write now waits for the user's approval, and is refused where the client cannot ask, unless \`${plan.prefix}_WRITES\` is \`allow\`. ${
        unguarded.length > 0
          ? `With no matching read, ${listWords(unguarded)} can have only the preconditions that you write.`
          : 'Each reads its resource first.'
      }`,
      evidence: [{ path: `${plan.folder}/src/policy.ts` }],
    },
    bashLine(project, made),
  ];
  return lines.filter((line) => line !== false);
}
