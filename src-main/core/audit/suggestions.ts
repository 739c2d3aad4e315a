import { percent } from '../../api/format';
import type { KeepReason } from '../changes/change';
import { chainOf, type Variant } from '../changes/plan';
import { canChange } from '../changes/find-agent';
import { successorOf } from '../changes/lineage';
import { agentNode, edgesOf } from '../graph/edges';
import { MAIN_NODE } from '../graph/types';
import { callableAgents } from '../project/access';
import { originOf } from '../project/origin';
import { requiredInputs } from '../project/tool-contract';
import { shortToolName } from '../project/tool-names';
import type { Agent } from '../project/types';
import { listNames, plural, roughly } from '../text';
import { type AgentAudit, basisOf, type Evidence, mainUsage, relatedAgents } from './agent-audit';
import { foldSaving, mergeSaving, type Saving } from './forecast';
import { keepCaseFor } from './keep-reasons';

export type SuggestedChange =
  | { kind: 'merge'; agents: string[] }
  | { kind: 'fold' | 'as-tool'; agent: string }
  | { kind: 'keep'; agent: string; reason: KeepReason; evidence: string }
  | { kind: 'edit'; title: string; files: { path: string; text: null }[] };

export interface Suggestion {
  id: string;
  kind: 'merge' | 'keep' | 'as-tool' | 'fold' | 'remove-unused';
  /** Call names. */
  agents: string[];
  title: string;
  /** Sentences, in which `backticks` mark names. */
  evidence: string[];
  /** It rests on little or no traffic. */
  isHint: boolean;
  /** The share of conversations that it affects. */
  share: number | null;
  /** Null for a change that saves nothing. */
  forecast: Saving | null;
  change: SuggestedChange;
}

/** The migration kit's thresholds. */
const COUPLING = { least: 0.5, leastShare: 0.05 };
export const ENOUGH_CONVERSATIONS = 50;
/** Prompts this alike are one agent written twice. Less will do where they also work on the same data. */
const OVERLAP = { alone: 0.5, withSharedData: 0.25 };
/** The order of the method's steps. */
const ORDER: Suggestion['kind'][] = ['merge', 'keep', 'as-tool', 'fold', 'remove-unused'];

interface Subject {
  variant: Variant;
  evidence: Evidence;
  /** Agents that the plan keeps, by call name. */
  kept: Set<string>;
  called: Set<string>;
  /** Called by a skill or command, which would break without it. */
  scripted: Set<string>;
}

function keptAgents(variant: Variant): Set<string> {
  return new Set(
    chainOf(variant).flatMap(({ step, project, problem }) => {
      const change = step?.change;
      if (problem || change?.kind !== 'keep') return [];
      const agent = project.agents.find(({ id, name, callName, path }) =>
        [id, name, callName, path].includes(change.agent),
      );
      return agent && successorOf(variant, agent.callName).name === agent.callName ? [agent.callName] : [];
    }),
  );
}

function nounOf(basis: string): string {
  return basis === 'traffic' ? 'conversation' : 'run';
}

function foldEvidence({ usage, tasks }: AgentAudit): string[] {
  const untested = tasks === 0 ? ['No task exercises it yet, so a check could not judge the fold.'] : [];
  if (!usage)
    return [
      'Nothing shows that it needs a context of its own, and the burden of proof is on the subagent.',
      ...untested,
    ];
  const { share, basis, latencyMs, readTokens, returnedTokens, repeatedLookups } = usage;
  return [
    `Used in ${percent(share)} of ${nounOf(basis)}s${latencyMs === null ? '' : `, where its nested loop takes ${(latencyMs / 1000).toPrecision(2)} s`}.`,
    ...(readTokens === null
      ? []
      : [
          `It reads about ${roughly(readTokens)} tokens to return ${roughly(returnedTokens ?? 0)}, which the main context can hold.`,
        ]),
    ...(repeatedLookups
      ? [`It repeats ${repeatedLookups.toFixed(1)} lookups a call that were made before the handoff.`]
      : []),
    ...untested,
  ];
}

function suggestFor(
  agent: Agent,
  audit: AgentAudit,
  { variant, evidence, kept, called, scripted }: Subject,
): Suggestion | null {
  const { id, name, usage } = audit;
  const { conversations } = evidence.traffic;
  const isThin = conversations < ENOUGH_CONVERSATIONS || usage?.basis !== 'traffic';
  const entry = (
    kind: Suggestion['kind'],
    title: string,
    sentences: string[],
    change: SuggestedChange,
  ): Suggestion => ({
    id: `${kind}:${name}`,
    kind,
    agents: [name],
    title,
    evidence: sentences,
    isHint: isThin,
    share: usage?.share ?? null,
    forecast: null,
    change,
  });
  const asTool = (why: string): Suggestion =>
    entry('as-tool', `Call ${name} as a tool`, [why], { kind: 'as-tool', agent: id });

  if (!canChange(agent)) return null;
  if (agent.handoff) return asTool('It takes over the conversation. As a tool it leaves that with the main loop.');
  if (kept.has(name))
    return requiredInputs(agent)
      ? null
      : asTool('It stays a subagent, so its answers should come in one shape that can be verified.');

  const isUnseen = conversations >= ENOUGH_CONVERSATIONS && !evidence.traffic.agents.has(name);
  const node = agentNode(variant.project, agent);
  // Only an agent that has a file to itself can be removed by deleting it.
  if (
    originOf(agent) === 'file' &&
    audit.tasks === 0 &&
    !usage &&
    !scripted.has(node) &&
    (isUnseen || !called.has(node))
  ) {
    const why = isUnseen
      ? `None of ${plural(conversations, 'conversation')} called it, and no task does.`
      : 'The main loop may not call it, and nothing else does.';
    const change: SuggestedChange = {
      kind: 'edit',
      title: `Remove ${name}`,
      files: [{ path: agent.path, text: null }],
    };
    return { ...entry('remove-unused', change.title, [why], change), isHint: !isUnseen };
  }
  const keepCase = keepCaseFor(agent, usage);
  if (keepCase) {
    const { reason, evidence: why, isMeasured } = keepCase;
    return {
      ...entry('keep', `Keep ${name}`, [why], { kind: 'keep', agent: id, reason, evidence: why }),
      isHint: isThin || !isMeasured,
    };
  }
  return {
    ...entry('fold', `Fold ${name}`, foldEvidence(audit), { kind: 'fold', agent: id }),
    forecast: foldSaving(variant.project, usage),
  };
}

/** Each agent is in one merge at most: the next is worked out once that one is made. */
function suggestMerges(candidates: Map<string, AgentAudit>, { variant: { project }, evidence }: Subject): Suggestion[] {
  const coupled = mainUsage(evidence).sequences.filter(
    ({ coupling, share, conversations }) =>
      coupling >= COUPLING.least && share >= COUPLING.leastShare && conversations > 1,
  );
  const alike = [...candidates.values()]
    .flatMap(({ name, overlaps, sharedData }) =>
      overlaps
        .filter(
          ({ agent, overlap }) =>
            overlap >= (sharedData.some((shared) => shared.agent === agent) ? OVERLAP.withSharedData : OVERLAP.alone),
        )
        .map(({ agent, overlap }) => ({ first: name, second: agent, overlap })),
    )
    .sort((left, right) => right.overlap - left.overlap);
  // What a prompt says of the order matters only until traces show it.
  const chained =
    basisOf(evidence) === 'definitions'
      ? relatedAgents(project, 'follows').map(({ agents: [first, second], evidence: [place] }) => ({
          first: first.callName,
          second: second.callName,
          place,
        }))
      : [];
  const originBy = (name: string): string => originOf(callableAgents(project).get(name)!);
  const free = new Map(candidates);
  return [...coupled, ...alike, ...chained].flatMap((pair): Suggestion[] => {
    const [first, second] = [free.get(pair.first), free.get(pair.second)];
    if (!first || !second || originBy(first.name) !== originBy(second.name)) return [];
    for (const { name } of [first, second]) free.delete(name);
    const sequence = 'coupling' in pair ? pair : null;
    const overlap = first.overlaps.find(({ agent }) => agent === second.name)?.overlap;
    const tools = first.sharedData.find(({ agent }) => agent === second.name)?.subjects;
    const sentences = [
      sequence &&
        `\`${second.name}\` follows \`${first.name}\` in ${plural(sequence.conversations, nounOf(basisOf(evidence)))}: ${percent(sequence.share)} of all, with a coupling of ${sequence.coupling.toFixed(2)}.`,
      'place' in pair && `${pair.place?.path}:${pair.place?.line} has \`${second.name}\` follow \`${first.name}\`.`,
      overlap && `Their prompts overlap by ${percent(overlap)}.`,
      tools && `Both use ${listNames(tools.map(shortToolName), 4)}.`,
    ];
    return [
      {
        id: `merge:${first.name}+${second.name}`,
        kind: 'merge',
        agents: [first.name, second.name],
        title: `Merge ${first.name} and ${second.name}`,
        evidence: sentences.filter((sentence) => typeof sentence === 'string'),
        isHint: !sequence || evidence.traffic.conversations < ENOUGH_CONVERSATIONS,
        share: sequence?.share ?? null,
        forecast: sequence && mergeSaving([first.usage, second.usage]),
        change: { kind: 'merge', agents: [first.id, second.id] },
      },
    ];
  });
}

/** What to do next with a variant, in the method's order and then busiest first. */
export function suggest(variant: Variant, audits: readonly AgentAudit[], evidence: Evidence): Suggestion[] {
  const agents = callableAgents(variant.project);
  const calls = edgesOf(variant.project).filter(({ kind }) => kind === 'calls' || kind === 'offers');
  const called = new Set(calls.map(({ to }) => to));
  const scripted = new Set(
    calls.flatMap(({ from, to }) => (from === MAIN_NODE || from.startsWith('agent:') ? [] : to)),
  );
  const subject = { variant, evidence, kept: keptAgents(variant), called, scripted };
  const single = audits.flatMap((audit) => suggestFor(agents.get(audit.name)!, audit, subject) ?? []);
  const foldable = new Set(single.flatMap(({ kind, agents: names }) => (kind === 'fold' ? names : [])));
  const merges = suggestMerges(
    new Map(audits.filter(({ name }) => foldable.has(name)).map((audit) => [audit.name, audit])),
    subject,
  );
  const weight = ({ share, forecast }: Suggestion): number => (share ?? 0) * (1 + Math.max(0, forecast?.seconds ?? 0));
  return [...merges, ...single].sort(
    (first, second) => ORDER.indexOf(first.kind) - ORDER.indexOf(second.kind) || weight(second) - weight(first),
  );
}
