import { percent } from '../../api/format';
import { sum } from '../collections';
import { agentNode, edgesOf } from '../graph/edges';
import { systemPromptRuleProblems } from '../library/findings/prompt-rules';
import { callableAgents } from '../project/access';
import type { Project } from '../project/types';
import { listWords, plural } from '../text';
import { type AgentAudit, type Evidence, mainUsage } from './agent-audit';

export interface HealthLink {
  /** The id of the subagent behind it, if one is. */
  agent: string | null;
  path: string;
  line?: number;
  text: string;
}

/** One of the method's five ways in which an org chart of subagents goes wrong. */
export interface HealthFinding {
  mode: 'handoffs' | 'overlap' | 'conflicts' | 'narrow-evals' | 'nested-loops';
  status: 'found' | 'clear' | 'unknown';
  summary: string;
  links: HealthLink[];
}

const MOST_LINKS = 30;
const NOTABLE_OVERLAP = 0.3;
const UNMEASURED = 'Import traffic or run the tasks to measure this.';

function link({ id, path }: AgentAudit, text: string): HealthLink {
  return { agent: id, path, text };
}

function finding(
  mode: HealthFinding['mode'],
  links: HealthLink[],
  parts: (string | false)[],
  otherwise: string,
): HealthFinding {
  const found = parts.filter((part) => part !== false);
  const status = found.length > 0 ? 'found' : otherwise === UNMEASURED ? 'unknown' : 'clear';
  return { mode, status, summary: found.join(' ') || otherwise, links: links.slice(0, MOST_LINKS) };
}

function handoffs(project: Project, audits: readonly AgentAudit[], isMeasured: boolean): HealthFinding {
  const byNode = new Map(audits.map((audit) => [agentNode(project, callableAgents(project).get(audit.name)!), audit]));
  const repeating = audits.flatMap((audit) =>
    audit.usage?.repeatedLookups
      ? link(audit, `${audit.name} repeats ${audit.usage.repeatedLookups.toFixed(1)} lookups a call`)
      : [],
  );
  const relayed = audits.flatMap((audit) =>
    audit.runsAfter[0] ? link(audit, `${audit.name} is followed by ${audit.runsAfter[0].second}`) : [],
  );
  const nested = edgesOf(project).flatMap(({ from, to, kind, evidence }): HealthLink[] => {
    const [caller, callee] = [byNode.get(from), byNode.get(to)];
    return kind === 'calls' && caller && callee
      ? [{ ...link(caller, `${caller.name} calls ${callee.name}`), ...evidence[0] }]
      : [];
  });
  return finding(
    'handoffs',
    [...repeating, ...relayed, ...nested],
    [
      repeating.length > 0 && `Lookups are repeated after a handoff to ${plural(repeating.length, 'subagent')}.`,
      relayed.length > 0 &&
        `The findings of ${plural(relayed.length, 'subagent')} reach the next one only as a summary.`,
      nested.length > 0 && `The prompts hold ${plural(nested.length, 'call')} from one subagent to another.`,
    ],
    isMeasured ? 'No subagent was seen to follow another or repeat a lookup.' : UNMEASURED,
  );
}

function overlap(audits: readonly AgentAudit[]): HealthFinding {
  const alike = audits.flatMap((audit) => {
    const [closest] = audit.overlaps;
    return closest && closest.overlap >= NOTABLE_OVERLAP
      ? link(audit, `${audit.name} overlaps ${closest.agent} by ${percent(closest.overlap)}`)
      : [];
  });
  const ownerless = audits
    .filter(({ owners }) => owners.length === 0)
    .map((audit) => link(audit, `${audit.name} has no owner`));
  return finding(
    'overlap',
    [...alike, ...ownerless],
    [
      alike.length > 0 && `The prompts of ${plural(alike.length, 'subagent')} overlap with another.`,
      ownerless.length > 0 && `CODEOWNERS names no owner for ${plural(ownerless.length, 'subagent')}.`,
    ],
    'Every subagent has an owner and a prompt of its own.',
  );
}

function conflicts(project: Project): HealthFinding {
  const problems = systemPromptRuleProblems(project).filter(({ kind }) => kind === 'conflicting');
  return finding(
    'conflicts',
    problems.flatMap(({ rules }) => rules.map((rule) => ({ agent: null, ...rule }))),
    [problems.length > 0 && `The system prompt contradicts itself in ${plural(problems.length, 'place')}.`],
    'No rules in the system prompt were found to conflict.',
  );
}

function narrowEvals(audits: readonly AgentAudit[], evidence: Evidence): HealthFinding {
  if (evidence.taskCount === 0)
    return finding('narrow-evals', [], ['There are no tasks, so no change can be judged.'], '');
  const byName = new Map(audits.map((audit) => [audit.name, audit]));
  const untested = audits
    .filter(({ tasks }) => tasks === 0)
    .map((audit) => link(audit, `No task exercises ${audit.name}`));
  const chains = evidence.traffic.chains.flatMap(({ agents, conversations }) => {
    const isCovered =
      conversations < 2 || evidence.taskRoutes.some((route) => agents.every((name) => route.includes(name)));
    const audit = agents.map((name) => byName.get(name)).find(Boolean);
    return isCovered || !audit
      ? []
      : link(
          audit,
          `No task covers ${listWords(agents)}, which run together in ${plural(conversations, 'conversation')}`,
        );
  });
  return finding(
    'narrow-evals',
    [...chains, ...untested],
    [
      untested.length > 0 && `No task is known to exercise ${plural(untested.length, 'subagent')}.`,
      chains.length > 0 && `No task covers ${plural(chains.length, 'chain')} seen in traffic.`,
    ],
    `${plural(evidence.taskCount, 'task')} between them exercise every subagent.`,
  );
}

function nestedLoops(audits: readonly AgentAudit[], evidence: Evidence): HealthFinding {
  const { agents, conversations } = mainUsage(evidence);
  const timed = audits
    .flatMap((audit) => {
      const usage = agents.get(audit.name);
      return usage?.latencyMs
        ? { audit, each: usage.latencyMs / 1000, total: (usage.latencyMs * usage.calls) / 1000 }
        : [];
    })
    .sort((first, second) => second.total - first.total);
  const seconds = sum(timed.map(({ total }) => total)) / conversations;
  return finding(
    'nested-loops',
    timed.map(({ audit, each }) => link(audit, `${audit.name} takes ${each.toPrecision(2)} s a call`)),
    [timed.length > 0 && `Nested loops run for about ${seconds.toPrecision(2)} s in each conversation.`],
    audits.length > 0 && (conversations === 0 || agents.size > 0) ? UNMEASURED : 'No time is spent in a nested loop.',
  );
}

export function healthOf(project: Project, audits: readonly AgentAudit[], evidence: Evidence): HealthFinding[] {
  return [
    handoffs(project, audits, audits.length === 0 || mainUsage(evidence).conversations > 0),
    overlap(audits),
    conflicts(project),
    narrowEvals(audits, evidence),
    nestedLoops(audits, evidence),
  ];
}
