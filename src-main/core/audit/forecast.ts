import { sum, sumKnown } from '../collections';
import type { Project } from '../project/types';
import { estimateTokens } from '../text';
import type { AgentUsage } from './usage';

/** Saved in each conversation that the change affects. Below zero it costs more. Null is unknown. */
export interface Saving {
  calls: number;
  seconds: number | null;
  tokens: number | null;
}

/** Ask for a tool, read its result, answer: assumed where the traces do not show a subagent's own calls. */
const USUAL_MODEL_CALLS = 3;

function oneModelCall(usage: AgentUsage | null): Saving {
  const calls = usage?.modelCalls ?? USUAL_MODEL_CALLS;
  const each = (total: number | null | undefined): number | null => (typeof total === 'number' ? total / calls : null);
  return { calls: 1, seconds: each(usage?.latencyMs && usage.latencyMs / 1000), tokens: each(usage?.promptTokens) };
}

/** A fold drops the subagent's summary. Its other calls now carry the main prompt, and the answer all that it read. */
export function foldSaving(project: Project, usage: AgentUsage | null): Saving {
  const summary = oneModelCall(usage);
  if (!usage) return summary;
  const perConversation = usage.calls / usage.conversations;
  const carried =
    ((usage.modelCalls ?? USUAL_MODEL_CALLS) - 1) * estimateTokens(project.mainAgent?.body ?? '') +
    (usage.readTokens ?? 0) -
    (usage.returnedTokens ?? 0);
  return {
    calls: perConversation,
    seconds: summary.seconds && summary.seconds * perConversation,
    tokens: summary.tokens && (summary.tokens - carried) * perConversation,
  };
}

/** Each handoff that a merge removes was a summary, and a turn of the caller unless the members ran side by side. */
export function mergeSaving(members: readonly (AgentUsage | null)[]): Saving {
  const removed = members
    .slice(0, -1)
    .map((usage) => ({ ...oneModelCall(usage), inTurn: 1 - (usage?.parallelShare ?? 0) }));
  return {
    calls: sum(removed.map(({ inTurn }) => 1 + inTurn)),
    seconds: sumKnown(removed.map(({ seconds, inTurn }) => seconds && 2 * inTurn * seconds)),
    tokens: sumKnown(removed.map(({ tokens, inTurn }) => tokens && (1 + inTurn) * tokens)),
  };
}
