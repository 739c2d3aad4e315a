import { LoopfoldError } from '../problem';
import { joinPath } from '../project/tree';
import type { Agent, Project } from '../project/types';
import { listNames } from '../text';

/** An agent by its name or, where two share one, by its path. */
export function findAgent(project: Project, reference: string): Agent {
  const readings: ((agent: Agent) => boolean)[] = [
    (agent) => agent.path === joinPath(reference),
    (agent) => agent.callName === reference,
    (agent) => agent.name === reference,
    (agent) => agent.name.toLowerCase() === reference.toLowerCase(),
  ];
  const [agent, ...others] =
    readings.map((matches) => project.agents.filter(matches)).find(({ length }) => length) ?? [];
  if (agent && others.length === 0) return agent;
  if (agent) {
    throw new LoopfoldError({
      code: 'ambiguous-agent',
      message: `${others.length + 1} agents are named "${reference}".`,
      nextStep: `Name one by its path: ${listNames([agent, ...others].map(({ path }) => path))}.`,
    });
  }
  const names = project.agents.map(({ id }) => id);
  throw new LoopfoldError({
    code: 'unknown-agent',
    message: `There is no agent named "${reference}" at this point in the plan.`,
    nextStep: names.length > 0 ? `Choose from ${listNames(names, 12)}.` : 'Open a folder that defines subagents.',
  });
}

export function findSubagent(project: Project, reference: string): Agent {
  const agent = findAgent(project, reference);
  if (agent !== project.mainAgent) return agent;
  throw new LoopfoldError({
    code: 'main-agent',
    message: `"${agent.name}" is the main loop itself, by the \`agent\` setting.`,
    file: agent.path,
    nextStep: 'Choose one of its subagents.',
  });
}
