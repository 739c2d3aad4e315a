import { percent } from '../../api/format';
import type { KeepReason } from '../changes/change';
import type { Agent } from '../project/types';
import { plural, roughly } from '../text';
import type { AgentUsage } from './usage';

export interface KeepCase {
  reason: KeepReason;
  evidence: string;
  isMeasured: boolean;
}

/** Below this, what a subagent reads fits in the main context unnoticed. */
const BLOAT_TOKENS = 8000;
const BLOAT_RATIO = 10;
const PARALLEL_SHARE = 0.5;
/** The main loop batches tools by itself, so parallel subagents matter only where each has several steps to take. */
const PARALLEL_MODEL_CALLS = 4;

const SEARCHES = /\b(search(er)?|explore?r?|research(er)?|locator|finder|crawler|log-analy[sz]er)\b|搜索|检索|调研/i;

function measuredCase({ readTokens, returnedTokens, parallelShare, modelCalls, calls }: AgentUsage): KeepCase | null {
  if (readTokens !== null && readTokens >= Math.max(BLOAT_TOKENS, BLOAT_RATIO * (returnedTokens ?? 0))) {
    const evidence = `It reads about ${roughly(readTokens)} tokens to return ${roughly(returnedTokens ?? 0)}, over ${plural(calls, 'call')}.`;
    return { reason: 'context-bloat', evidence, isMeasured: true };
  }
  if (parallelShare < PARALLEL_SHARE || (modelCalls ?? PARALLEL_MODEL_CALLS) < PARALLEL_MODEL_CALLS) return null;
  const evidence = `${percent(parallelShare)} of its ${plural(calls, 'call')} ran beside another subagent.`;
  return { reason: 'parallel-work', evidence, isMeasured: true };
}

/** Why a subagent may earn its own context. The third reason, confusion, shows only when a fold is checked. */
export function keepCaseFor(agent: Agent, usage: AgentUsage | null): KeepCase | null {
  const measured = usage && measuredCase(usage);
  if (measured || typeof usage?.readTokens === 'number' || !SEARCHES.test(agent.name.replaceAll('_', '-')))
    return measured;
  const evidence =
    'Its name says that it searches, and such agents read far more than they return. Nothing has measured that.';
  return { reason: 'context-bloat', evidence, isMeasured: false };
}
