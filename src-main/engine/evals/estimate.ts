import type { RunEstimate } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import { sum, sumKnown } from '../../core/collections';
import { judgeComparison } from '../../core/evals/comparison';
import { type SideRuns, taskMean } from '../../core/evals/figures';
import type { Task } from '../../core/evals/task';
import { mean } from '../../core/evals/verdict/statistics';
import { describeContext } from '../../core/loop/contexts';
import { costOf, modelOf } from '../../core/loop/pricing';
import { callableAgents, mainHolder } from '../../core/project/access';
import { estimateTokens } from '../../core/text';
import { NO_USAGE } from '../models/spend-cap';
import { trustOf } from '../tools/trust';
import { type Job, repeatsOf, trustScopeOf, unpricedModels, variantsOf } from './job';
import type { Scoreboard } from './scoreboard';

/** Claude Code's own prompt and tool definitions, most of which come from the cache. */
const CLAUDE_CODE_TOKENS = 4000;
const PLAYED_TURNS = 2;
/** A typical turn, for when no run has shown a real one. */
const TYPICAL = { mainCalls: 2, subagentCalls: 3, messageTokens: 900, outputTokens: 250, judgeTokens: 900 };

export function turnCost(board: Scoreboard, variant: Variant): number | null {
  const { project } = variant;
  const { model } = board.sourceOf(variant);
  const { size } = describeContext(
    project,
    mainHolder(project),
    [...board.mcpTools(variant).values()].flatMap((tools) => tools ?? []),
    true,
  );
  const callsCost = (calls: number, on: string, promptTokens: number): number | null =>
    costOf(
      on,
      {
        ...NO_USAGE,
        input:
          calls * (promptTokens + TYPICAL.messageTokens + (board.runner === 'claude-code' ? CLAUDE_CODE_TOKENS : 0)),
        output: calls * TYPICAL.outputTokens,
      },
      board.prices,
    );
  const agents = [...callableAgents(project).values()];
  const nested = sumKnown(
    agents.map((agent) => callsCost(TYPICAL.subagentCalls, modelOf(agent, model), estimateTokens(agent.body))),
  );
  return sumKnown([
    callsCost(TYPICAL.mainCalls + (board.settings.verifier ? 1 : 0), model, size.system + size.tools + size.skills),
    nested && nested / agents.length,
  ]);
}

function newRunsByTask(job: Job, [first, second]: SideRuns[]): number[] {
  const { tasks } = job.board;
  if (!first || !second)
    return tasks.map((task) => Math.max(0, repeatsOf(job, task) - (first?.runs.get(task.id)?.length ?? 0)));
  const { runsToSettle } = judgeComparison({ tasks, before: first, after: second }).assessment;
  return tasks.map(() => runsToSettle / tasks.length);
}

export function estimateJob(job: Job): RunEstimate {
  const { board, after, before, options } = job;
  const variants = variantsOf(job);
  const setups = variants.map((variant) => board.setupKey(variant));
  const stored = variants.map((variant, index) => board.side(variant, setups[index] ?? ''));
  const reused = options.fresh ? variants.map((variant) => board.side(variant, '')) : stored;
  const newRuns = setups[0] === setups[1] ? [] : newRunsByTask(job, reused);

  // Any earlier variant's runs say more about cost than the size of a prompt does.
  const witnesses = [
    ...stored,
    ...board.workspace.variants
      .filter((other) => !variants.includes(other))
      .map((other) => board.side(other, board.setupKey(other))),
  ];
  const seen = board.tasks.map(({ id }) =>
    taskMean([witnesses.flatMap(({ runs }) => runs.get(id) ?? [])], ({ summary }) => summary.costUsd),
  );
  const usual = mean(seen.filter((cost) => cost !== null));
  const perTurn = turnCost(board, after);
  const judging = costOf(
    board.sourceOf(after).model,
    {
      ...NO_USAGE,
      input: TYPICAL.judgeTokens,
      output: TYPICAL.outputTokens,
    },
    board.prices,
  );
  const costPerRun = ({ turns, checks, user }: Task, index: number): number =>
    (seen[index] ?? usual ?? (perTurn ?? 0) * (turns.length + (user ? PLAYED_TURNS : 0))) +
    ((checks.judge?.length ?? 0) + (user ? PLAYED_TURNS + 1 : 0)) * (judging ?? 0);
  return {
    variant: after.id,
    against: before?.id ?? null,
    source: board.sourceOf(after),
    tasks: board.tasks.length,
    runs: Math.round(sum(newRuns)),
    storedRuns: sum(reused.flatMap(({ runs }) => [...runs.values()].map(({ length }) => length))),
    costUsd:
      unpricedModels(job).length > 0
        ? null
        : sum(board.tasks.map((task, index) => (newRuns[index] ?? 0) * costPerRun(task, index))),
    basis: usual === null ? 'prompt-size' : 'stored-runs',
    maxCostUsd: job.maxCostUsd,
    maxTokens: options.maxTokens ?? null,
    weakenedTasks: job.weakenedTasks,
    untrusted: trustOf(board.workspace, variants, trustScopeOf(job)).filter(({ trusted }) => !trusted),
  };
}
