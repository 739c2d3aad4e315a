import type { AuditView, ForecastView } from '../../api/contract';
import { auditAgents, basisOf, type Evidence, mainUsage } from '../../core/audit/agent-audit';
import { factsOf, type TraceFacts } from '../../core/audit/facts';
import { foldSaving, mergeSaving } from '../../core/audit/forecast';
import { healthOf } from '../../core/audit/health';
import { suggest } from '../../core/audit/suggestions';
import { usageOf } from '../../core/audit/usage';
import { successorOf } from '../../core/changes/lineage';
import { chainOf, type Variant } from '../../core/changes/plan';
import { unique } from '../../core/collections';
import { type ScoredRun, taskMean } from '../../core/evals/figures';
import { nodeId, nodeName } from '../../core/graph/types';
import { routeOf, type RunSummary, usedNode } from '../../core/trace/summary';
import { hasRuns, type Standing, type Standings } from '../evals/standings';
import { readTrafficFacts } from '../traffic/facts';

/** Every task has this many runs, so none outweighs another. */
const RUNS_PER_TASK = 2;
const MOST_RUNS_READ = 1000;

const knownFacts = new WeakMap<RunSummary, TraceFacts>();

function lastMeasured(standings: Standings, variant: Variant): Standing | undefined {
  const measured = chainOf(variant).findLast((earlier) => hasRuns(standings.of(earlier).after));
  return measured && standings.of(measured);
}

function evidenceFor(standings: Standings, variant: Variant): Evidence {
  const { workspace, tasks } = standings.board;
  const names = new Map<string, string | null>();
  function nameNow(agent: string): string | null {
    if (!names.has(agent)) {
      const { kind, name } = successorOf(variant, agent);
      names.set(agent, kind === 'agent' ? name : null);
    }
    return names.get(agent) ?? null;
  }
  function factsOfRun({ id, summary }: ScoredRun): TraceFacts {
    const facts = knownFacts.get(summary) ?? factsOf(workspace.store.run(id)?.events ?? []);
    knownFacts.set(summary, facts);
    return facts;
  }

  const runs = lastMeasured(standings, variant)?.after.runs ?? new Map<string, ScoredRun[]>();
  const sampled = [...runs.values()].flatMap((own) => own.slice(0, RUNS_PER_TASK)).slice(0, MOST_RUNS_READ);
  return {
    traffic: usageOf(readTrafficFacts(workspace), nameNow),
    runs: usageOf(sampled.map(factsOfRun), nameNow),
    taskCount: tasks.length,
    taskRoutes: tasks.map(({ id, checks }) => {
      const used = (runs.get(id) ?? [])
        .flatMap(({ summary }) => routeOf(summary))
        .filter((node) => node.startsWith('agent:'));
      return unique([...(checks.agents ?? []), ...used.map(nodeName)].flatMap((agent) => nameNow(agent) ?? []));
    }),
  };
}

export function describeAudit(standings: Standings, variant: Variant): AuditView {
  const evidence = evidenceFor(standings, variant);
  const agents = auditAgents(variant.project, evidence);
  return {
    variant: variant.id,
    basis: basisOf(evidence),
    conversations: mainUsage(evidence).conversations,
    source: lastMeasured(standings, variant)?.source ?? null,
    agents,
    suggestions: suggest(variant, agents, evidence),
    health: healthOf(variant.project, agents, evidence),
  };
}

/** Compares the tasks whose earlier runs used all the given agents. */
function measuredSaving(before: Standing, after: Standing, agents: string[]): ForecastView['measured'] {
  const ids = [...before.after.runs].flatMap(([id, runs]) =>
    after.after.runs.get(id)?.length &&
    runs.some(({ summary }) => agents.every((name) => usedNode(summary, nodeId('agent', name))))
      ? [id]
      : [],
  );
  const saved = (valueOf: (summary: RunSummary) => number | null): number | null => {
    const [was = null, is = null] = [before, after].map((side) =>
      taskMean(
        ids.map((id) => side.after.runs.get(id) ?? []),
        ({ summary }) => valueOf(summary),
      ),
    );
    return was === null || is === null ? null : was - is;
  };
  const calls = saved((summary) => summary.calls);
  if (calls === null) return null;
  return {
    calls,
    seconds: saved(({ latencyMs }) => latencyMs / 1000),
    tokens: saved(({ inputTokens }) => inputTokens),
    source: after.source,
  };
}

/** The forecast rests only on what was known before the change, so it reads the same before and after the check. */
export function describeForecast(standings: Standings, variant: Variant): ForecastView | null {
  const { previous, step, result } = variant;
  if (!previous || !result || (step?.change.kind !== 'fold' && step?.change.kind !== 'merge')) return null;
  const names = unique(result.successions.map(({ from }) => from));
  const audits = auditAgents(previous.project, evidenceFor(standings, previous));
  const usages = names.map((name) => audits.find((audit) => audit.name === name)?.usage ?? null);
  return {
    forecast: step.change.kind === 'fold' ? foldSaving(previous.project, usages[0] ?? null) : mergeSaving(usages),
    measured: measuredSaving(standings.of(previous), standings.of(variant), names),
  };
}
