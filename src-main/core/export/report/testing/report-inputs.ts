import type { SideSummary, TaskRow } from '../../../../api/contract';
import type { ReportInput } from '../report-input';

const AT = '2027-01-04T09:00:00.000Z';

function taskSide(passes: number, total: number) {
  const runs = Array.from({ length: total }, (_, id) => ({ id, passed: id < passes, latencyMs: 900, at: AT }));
  return { passes, runs, errors: 0, latencyMs: total > 0 ? 900 : null };
}

export function taskRow(id: string, finding: TaskRow['finding'], passes: number, total = 12): TaskRow {
  const failure = { check: 'answer contains 18 March', ok: false, expected: '18 March', got: 'By 14 March.', runId: 7 };
  const flipped = passes < total;
  return {
    id,
    prompt: 'When will order C-1042 arrive?',
    guard: false,
    before: taskSide(12, 12),
    after: taskSide(passes, total),
    finding,
    chance: null,
    flipped,
    failure: flipped ? failure : null,
    changes: [],
    breakKind: finding === 'worse' ? { name: 'Shortcut', explanation: 'It answered from `get_order` alone.' } : null,
  };
}

function summary(title: string, passes: number, costUsd: number | null): SideSummary {
  return {
    variant: title,
    title,
    runs: 36,
    passes,
    errors: 0,
    passRate: passes / 36,
    interval: [0.65, 1],
    passHatK: [0.8, 0.7, 0.6],
    latencyMs: 19_360,
    latencyP95Ms: 27_310,
    meanLatencyMs: 20_000,
    modelCalls: 4,
    costUsd,
    inputTokens: null,
    routeAccuracy: null,
    oldestRunAt: AT,
  };
}

/** A fold that broke a task. `text` is added wherever a user or a model has written something. */
export function brokenFold(text = ''): ReportInput {
  const fell = taskRow(`delivery-date${text}`, 'worse', 6);
  const line = {
    id: 'shortcut',
    status: 'lost' as const,
    title: `Had to ask shipping${text}`,
    message: `The main loop gains \`get_order\`.${text}`,
    evidence: [{ path: `.claude/agents/shipping.md${text}`, line: 3 }],
    seen: { runs: 6, of: 12, runId: 7, taskId: fell.id },
    ruleWritten: false,
  };
  const edits = [{ path: `CLAUDE.md${text}`, before: 'Desk\nAsk returns.\n', after: `Desk\nUse the skill.\n${text}` }];
  return {
    projectName: `support-desk${text}`,
    generatedAt: '2027-01-04T12:30:00.000Z',
    rerunCommand: `loopfold check . --fresh${text}`,
    changes: [{ title: `Fold returns${text}`, verdict: 'worse', boundary: [line], edits }],
    evaluation: {
      variant: 'fold-returns',
      source: { model: `claude-sonnet-5-6${text}`, runner: 'built-in', demo: true },
      stale: true,
      before: summary('Baseline', 36, 0.0312),
      after: summary(`Fold returns${text}`, 29, null),
      verdict: 'worse',
      headline: `${fell.id} fell from 12/12 to 6/12`,
      detail: `${text}The failed runs skipped \`shipping\`.`,
      rulesOutDrop: null,
      toSettle: null,
      fix: null,
      tasks: [
        taskRow('refund', 'same', 12),
        { ...fell, prompt: text + fell.prompt, failure: { ...fell.failure!, got: `By 14 March.${text}` } },
        taskRow('warranty', 'unclear', 11),
      ],
      errors: [{ message: `${text}529 overloaded`, count: 2 }],
      checkedAt: AT,
    },
  };
}
