import type { Evaluation, SideSummary, TaskRow, TaskSide } from '../../api/contract';
import { currentRule, isRuleWritten } from '../../core/changes/rules';
import { sum } from '../../core/collections';
import { type BreakKind, breakKindOf, changesOf, contrastOf } from '../../core/evals/break-kinds';
import { fallenTasks, nodeAfter, stepsBetween } from '../../core/evals/comparison';
import {
  countPasses,
  figuresOf,
  latencyQuantile,
  markExtraRuns,
  ratedRuns,
  type SideRuns,
  taskMean,
} from '../../core/evals/figures';
import { ROUTE_CHECKS } from '../../core/evals/grade';
import type { TaskFinding } from '../../core/evals/verdict/rule';
import { passHatK, passRateInterval } from '../../core/evals/verdict/statistics';
import { nodeId } from '../../core/graph/types';
import type { Scoreboard } from '../evals/scoreboard';
import { hasRuns, type Standing } from '../evals/standings';
import { verdictWords } from './verdict-words';

const LARGEST_K = 8;
const FINDING_ORDER: TaskFinding['finding'][] = ['worse', 'unclear', 'better', 'same', 'unrun'];

function summariseSide({ variant, runs, errors }: SideRuns): SideSummary | null {
  const tasks = [...runs.values()].filter(({ length }) => length > 0);
  const figures = figuresOf(tasks);
  if (!figures) return null;
  const rated = ratedRuns(tasks);
  const tallies = rated.map((own) => ({ passes: countPasses(own), runs: own.length }));
  const fewest = rated.reduce((least, { length }) => Math.min(least, length), LARGEST_K);
  const routed = rated.filter(([first]) => first?.checks.some(({ key }) => ROUTE_CHECKS.has(key)));
  return {
    ...figures,
    variant: variant.id,
    title: variant.title,
    passes: sum(tasks.map(countPasses)),
    errors: sum([...errors.values()].map(({ length }) => length)),
    interval: passRateInterval(tallies) ?? [0, 1],
    passHatK: Array.from({ length: fewest }, (_, index) => passHatK(tallies, index + 1) ?? 0),
    latencyP95Ms: latencyQuantile(tasks, 0.95),
    meanLatencyMs: taskMean(tasks, ({ summary }) => summary.latencyMs) ?? 0,
    modelCalls: taskMean(tasks, ({ summary }) => summary.calls) ?? 0,
    inputTokens: taskMean(tasks, ({ summary }) => summary.inputTokens),
    routeAccuracy: taskMean(routed, ({ checks }) =>
      Number(checks.every(({ key, ok }) => ok || !ROUTE_CHECKS.has(key))),
    ),
    oldestRunAt: tasks.flat().reduce((oldest, { at }) => (at < oldest ? at : oldest), '9'),
  };
}

function taskSide({ runs, errors }: SideRuns, id: string): TaskSide {
  const own = runs.get(id) ?? [];
  return {
    passes: countPasses(own),
    runs: own.map(({ id: runId, passed, at, summary }) => ({ id: runId, passed, at, latencyMs: summary.latencyMs })),
    errors: errors.get(id)?.length ?? 0,
    latencyMs: own.length > 0 ? latencyQuantile([own], 0.5) : null,
  };
}

function rateChange({ before, after }: Pick<TaskRow, 'before' | 'after'>): number {
  return before?.runs.length && after.runs.length
    ? after.passes / after.runs.length - before.passes / before.runs.length
    : 0;
}

type Row = TaskRow & { breakKind: BreakKind | null };

function taskRows({ tasks, workspace }: Scoreboard, { after, finding }: Standing, before: SideRuns | null): Row[] {
  const findings = new Map(finding?.assessment.tasks.map((entry) => [entry.id, entry]));
  const rows = tasks.map((task): Row => {
    const sides = { before: before && taskSide(before, task.id), after: taskSide(after, task.id) };
    const failed = after.runs.get(task.id)?.find(({ passed }) => !passed);
    const failedCheck = failed?.checks.find(({ ok }) => !ok);
    const contrast = before && contrastOf({ tasks, before, after }, task);
    return {
      id: task.id,
      prompt: task.turns.join('\n'),
      guard: Boolean(task.guard || task.never_break),
      ...sides,
      finding: findings.get(task.id)?.finding ?? (sides.after.runs.length > 0 ? 'same' : 'unrun'),
      chance: findings.get(task.id)?.chance ?? null,
      flipped: rateChange(sides) !== 0,
      failure: failed && failedCheck ? { ...failedCheck, runId: failed.id } : null,
      changes: contrast ? changesOf(contrast) : [],
      breakKind:
        contrast && breakKindOf(contrast, rateChange(sides) < 0, (runId) => workspace.store.run(runId)?.events ?? []),
    };
  });
  const rank = (row: Row): number => (row.flipped ? 0 : 10) + FINDING_ORDER.indexOf(row.finding);
  return rows.sort(
    (first, second) =>
      rank(first) - rank(second) ||
      rateChange(first) - rateChange(second) ||
      Number(!first.failure) - Number(!second.failure),
  );
}

/** The unwritten rule, if any, of the boundary line that predicted the break which the traces show. */
function fixFor({ workspace }: Scoreboard, before: SideRuns, after: SideRuns, rows: Row[]): Evaluation['fix'] {
  const fallen = rows.filter(({ finding }) => finding === 'worse');
  for (const variant of stepsBetween(before.variant, after.variant).filter((step) =>
    workspace.variants.includes(step),
  )) {
    for (const line of variant.result?.boundary ?? []) {
      const skipped = line.shortcut && nodeAfter(after.variant, nodeId('agent', line.shortcut.agent));
      const usesForbidden = (id: string): boolean =>
        (after.runs.get(id) ?? []).some(
          ({ passed, summary }) =>
            !passed && summary.toolCalls.some(({ name }) => line.guard?.forbiddenTools?.includes(name)),
        );
      const isSeen = fallen.some(({ id, breakKind }) => (skipped ? breakKind?.skipped === skipped : usesForbidden(id)));
      const rule = isSeen ? currentRule(line, variant, workspace.newest) : null;
      if (rule && !isRuleWritten(rule, workspace.newest)) return { variant: variant.id, lineId: line.id, ...rule };
    }
  }
  return null;
}

export function describeEvaluation(board: Scoreboard, standing: Standing): Evaluation {
  const { finding, source, stale, checkedAt } = standing;
  const earlier = standing.before && (finding || hasRuns(standing.before)) ? standing.before : null;
  const before = earlier && summariseSide(finding ? markExtraRuns(earlier) : earlier);
  const after = summariseSide(finding ? markExtraRuns(standing.after, fallenTasks(finding)) : standing.after);
  const rows = taskRows(board, standing, earlier);
  const runs = finding?.verdict === 'unclear' ? finding.assessment.runsToSettle : 0;
  const costPerRun = after?.costUsd ?? before?.costUsd ?? null;
  const toSettle = runs > 0 ? { runs, costUsd: costPerRun === null ? null : runs * costPerRun } : null;
  const messages = [earlier, standing.after].flatMap((side) => [...(side?.errors.values() ?? [])].flat());
  return {
    variant: standing.after.variant.id,
    source,
    stale,
    before,
    after,
    verdict: finding?.verdict ?? null,
    ...verdictWords({ standing, rows, before, after, toSettle }),
    rulesOutDrop: finding?.verdict === 'holds' ? finding.assessment.rulesOutDrop : null,
    toSettle,
    fix: earlier && fixFor(board, earlier, standing.after, rows),
    tasks: rows,
    errors: [...Map.groupBy(messages, (message) => message)].map(([message, { length }]) => ({
      message,
      count: length,
    })),
    checkedAt,
  };
}
