import { canUse } from '../../project/access';
import { MCP_CONFIG } from '../../project/servers';
import type { Agent, Project } from '../../project/types';
import { listNames, listWords, plural } from '../../text';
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
        path: project.mainAgent?.path ?? project.memory[0]?.path ?? 'CLAUDE.md',
        text: `Leave the \`mcp__${plan.name}\` tools to \`${agent.callName}\`: do not call them without its procedure.`,
      },
      guard: { agents: [agent.callName] },
    },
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
