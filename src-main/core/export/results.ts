import type { SideRuns } from '../evals/figures';
import type { Task } from '../evals/task';
import { nodeName } from '../graph/types';
import { shortToolName } from '../project/tool-names';
import { actionsOf } from '../trace/summary';

/** One variant's runs as the migration kit's `results.jsonl`. An unknown count is null. */
export function renderResults(
  tasks: readonly Task[],
  { runs }: SideRuns,
  labels: { model: string; runner: string },
): string {
  const rows = tasks.flatMap((task) =>
    (runs.get(task.id) ?? []).map(({ summary, checks, passed }, rep) => ({
      prompt_id: task.id,
      prompt: task.turns.join('\n'),
      tags: task.tags,
      status: 'ok',
      grade: { task_complete: Number(passed) },
      checks: checks.map(({ check, ok }) => ({ check, ok })),
      answer: summary.replies.at(-1) ?? '',
      latency_s: Math.round(summary.latencyMs) / 1000,
      in_tokens: summary.inputTokens,
      out_tokens: summary.outputTokens,
      model_calls: summary.calls,
      tool_calls: summary.toolCalls.length + summary.hops.filter(([, to]) => !to.startsWith('server:')).length,
      by_agent: Object.fromEntries(
        Object.entries(summary.byNode).map(([node, use]) => [
          nodeName(node),
          { calls: use.calls, input_tokens: use.inputTokens, output_tokens: use.outputTokens },
        ]),
      ),
      actions: actionsOf(summary).map(({ name, input }) => ({ name: shortToolName(name), args: input })),
      ...labels,
      rep,
    })),
  );
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}
