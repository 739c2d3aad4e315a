import { LoopfoldError } from '../problem';
import { originOf } from '../project/origin';
import { joinPath } from '../project/tree';
import type { Agent, Project } from '../project/types';
import { listNames } from '../text';

/** An agent by its name or, where two share one, by its path. */
export function findAgent(project: Project, reference: string): Agent {
  const readings: ((agent: Agent) => boolean)[] = [
    (agent) => agent.id === reference || agent.path === joinPath(reference),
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
      nextStep: `Name one by its path: ${listNames([agent, ...others].map(({ id }) => id))}.`,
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

/** False for a user-level agent, and for one that a program computes. */
export function canChange(agent: Agent): boolean {
  return !['user', 'computed'].includes(originOf(agent));
}

export function findChangeable(project: Project, reference: string): Agent {
  const agent = findSubagent(project, reference);
  const { name, path, origin } = agent;
  if (canChange(agent)) return agent;
  throw new LoopfoldError(
    origin?.kind === 'code'
      ? {
          code: 'computed-agent',
          message: `The program computes the ${listNames(origin.computed)} of "${name}", so its definition is not known.`,
          file: path,
          line: origin.line,
          nextStep: 'Write that as a literal or a constant, or describe the agent in `loopfold.yaml`.',
        }
      : {
          code: 'read-only-agent',
          message: `"${name}" is a user-level agent, which other projects use too.`,
          file: path,
          nextStep: 'Copy it into the project’s `.claude/agents` to change it here.',
        },
  );
}
