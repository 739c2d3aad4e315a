import type { Command } from 'commander';
import { resolve } from 'node:path';
import type { RunEstimate, RunOptions, RunOutcome } from '../../api/contract';
import { dollars, percent, sourceLabel } from '../../api/format';
import { sum } from '../../core/collections';
import type { ResultsComparison, ResultsSummary } from '../../core/evals/compare-results';
import { listNames, listWords, plural } from '../../core/text';
import { command, type Host } from './host';
import { wholeNumber, withRunOptions } from './options';
import { evaluationLines } from './printing';
import { obtainRunTrust, type RunConsent } from './run-trust';
import { cancelOnSignal, endOnSignal } from './signals';
import { EXIT, type Line, table, verdictPart } from './terminal';

type Flags = RunConsent & Omit<RunOptions, 'mode' | 'tasksFile' | 'maxCostUsd'> & { tasks?: string; maxCost?: number };

const STOP_NOTES = {
  cap: 'The cap was reached. Finished runs are kept: run again, or raise --max-cost or --max-tokens, to go on.',
  cancelled: 'Cancelled. Finished runs are kept: run again to go on.',
  errors: 'Stopped after too many errors in a row. Finished runs are kept.',
};

const CAP_TOO_LOW =
  'No call was made: the cap is below the most that one call could cost, with its longest reply. Raise --max-cost or --max-tokens.';

function estimateLine({ runs, storedRuns, tasks, costUsd, basis, maxCostUsd, maxTokens, source }: RunEstimate): string {
  const work = `About ${plural(runs, 'new run')} of ${plural(tasks, 'task')} on ${sourceLabel(source)}, reusing ${storedRuns}.`;
  if (source.demo) return `${work} Nothing is paid.`;
  const cap = `${dollars(maxCostUsd)}${maxTokens ? ` and ${maxTokens} tokens` : ''}`;
  return `${work}\nEstimated cost: ${dollars(costUsd)}${costUsd === null ? '' : `, from ${basis.replace('-', ' ')}`}. Hard cap: ${cap}.`;
}

async function run(
  host: Host,
  dir: string,
  mode: RunOptions['mode'],
  { yes, trust, testSetup, tasks, maxCost, ...flags }: Flags,
): Promise<RunOutcome> {
  const engine = await host.open(dir);
  const options = { ...flags, mode, tasksFile: tasks && resolve(tasks), maxCostUsd: maxCost };
  const estimate = await engine.estimateRun(options);
  await obtainRunTrust(host, estimate.untrusted, { trust, testSetup });
  host.terminal.tell(estimateLine(estimate));
  if (!estimate.source.demo) await host.confirm(yes, 'Run them?', '--yes', 'not-confirmed');
  cancelOnSignal(() => engine.cancelRun());
  const outcome = await engine.run(options).finally(endOnSignal);
  if (outcome.stopped === 'cap' && outcome.spentTokens === 0) host.terminal.tell(CAP_TOO_LOW);
  else if (outcome.stopped) host.terminal.tell(STOP_NOTES[outcome.stopped]);
  host.terminal.tell(...outcome.notices);
  return outcome;
}

function outcomeAsJson({ evaluation: { tasks, errors, ...evaluation }, ...outcome }: RunOutcome): object {
  const counts = (side: (typeof tasks)[number]['before']): object | null => side && { ...side, runs: side.runs.length };
  return {
    ...evaluation,
    ...outcome,
    errorMessages: errors,
    tasks: tasks.map((task) => ({ ...task, before: counts(task.before), after: counts(task.after) })),
  };
}

function spendLine({ newRuns, spentUsd, source }: RunOutcome): Line[] {
  return ['', `${plural(newRuns, 'new run')}, ${source.demo ? 'nothing paid' : `${dollars(spentUsd)} spent`}.`];
}

function weakenedLines({ weakenedTasks }: RunOutcome, ref = ''): Line[] {
  if (weakenedTasks.length === 0) return [];
  return ['', `Tasks that guard less than at ${ref}:`, ...weakenedTasks.map(({ id, change }) => `  ${id} ${change}`)];
}

function comparisonLines({
  verdict,
  headline,
  before,
  after,
  tasks,
  rerun,
  runsToSettle,
  notes,
}: ResultsComparison): Line[] {
  const row = (label: string, cell: (side: ResultsSummary) => string): string[] => [label, cell(before), cell(after)];
  const fixed = (value: number | null, digits: number, unit = ''): string =>
    value === null ? 'unknown' : value.toFixed(digits) + unit;
  const moved = tasks.filter((task) => task.before.passes * task.after.runs !== task.after.passes * task.before.runs);
  return [
    [verdictPart(verdict), ': ', ['bold', headline]],
    ...(verdict === 'unclear' && runsToSettle > 0
      ? [
          `${rerun.length > 0 ? `Rerun ${listWords(rerun)} first. ` : ''}About ${plural(runsToSettle, 'more run')} should settle it.`,
        ]
      : []),
    '',
    ...table([
      ['', 'Before', 'After'],
      row(
        'Passes',
        ({ passes, runs, interval }) =>
          `${passes}/${runs}${interval ? ` (${percent(interval[0])} to ${percent(interval[1])})` : ''}`,
      ),
      row('pass^1, pass^2, …', ({ passHatK }) =>
        passHatK
          .slice(0, 4)
          .map((chance) => chance.toFixed(3))
          .join(', '),
      ),
      row('Mean latency', ({ meanLatencyS }) => fixed(meanLatencyS, 2, ' s')),
      row(
        'Latency p50 / p95',
        ({ p50LatencyS, p95LatencyS }) => `${fixed(p50LatencyS, 2, ' s')} / ${fixed(p95LatencyS, 2, ' s')}`,
      ),
      row('Input tokens per run', ({ meanInputTokens }) => fixed(meanInputTokens, 0)),
      row('Model calls per run', ({ meanModelCalls }) => fixed(meanModelCalls, 1)),
      row('Errors', ({ errors }) => String(errors)),
      row('Model', ({ models }) => models.join(', ') || 'unknown'),
    ]),
    ...(moved.length > 0 ? [''] : []),
    ...table(
      moved.map((task) => [
        task.id,
        `${task.before.passes}/${task.before.runs} → ${task.after.passes}/${task.after.runs}`,
        task.finding,
        task.changes.join(' '),
      ]),
    ),
    ...notes,
  ];
}

export function addEvalCommands(program: Command, host: Host): void {
  const { terminal } = host;
  const runCommand = (usage: string, summary: string, example: string): Command =>
    withRunOptions(command(program, usage, summary, example))
      .option('--variant <id>', 'the variant to run (default: the newest)')
      .option('--fresh', 'reuse no stored run');

  runCommand('eval <dir>', 'Run the tasks on the newest variant', 'eval . --repeats 5 --yes --trust')
    .option('--repeats <runs>', 'runs of each task (default: the task’s own, or 3)', wholeNumber(100_000))
    .action(async (dir: string, flags: Flags) => {
      const outcome = await run(host, dir, 'eval', flags);
      const { after, errors: messages } = outcome.evaluation;
      const totals = {
        runs: after?.runs ?? 0,
        passes: after?.passes ?? 0,
        errors: sum(messages.map(({ count }) => count)),
      };
      terminal.result({ ...outcomeAsJson(outcome), ...totals }, () => [
        ...evaluationLines(outcome.evaluation),
        ...spendLine(outcome),
      ]);
      const unscored = outcome.evaluation.tasks.filter((task) => !task.after?.runs.length).map(({ id }) => id);
      if (unscored.length > 0 && !outcome.stopped)
        terminal.tell(`No run of ${listNames(unscored, 5)} was scored, so the figures leave that out.`);
      const isPartial = outcome.stopped || unscored.length > 0;
      process.exitCode = totals.errors > 0 && totals.runs === 0 ? EXIT.failure : isPartial ? EXIT.unclear : EXIT.fine;
    });

  runCommand(
    'check <dir>',
    'Run the newest variant against the last that held, until there is a verdict',
    'check . --against main --max-cost 2 --yes --trust',
  )
    .option('--against <variant or git ref>', 'what to compare with')
    .option('--accept-task-changes', 'let it hold although tasks were removed or weakened since the git ref')
    .action(async (dir: string, flags: Flags) => {
      const outcome = await run(host, dir, 'check', flags);
      const { verdict, fix } = outcome.evaluation;
      const advice = fix
        ? [
            '',
            `Proposed fix, for ${fix.path}:`,
            `  ${fix.text}`,
            `Add it with \`loopfold rule ${dir} ${fix.variant} ${fix.lineId}\`.`,
          ]
        : [];
      terminal.result({ ...outcomeAsJson(outcome), runs: outcome.newRuns }, () => [
        ...evaluationLines(outcome.evaluation),
        ...weakenedLines(outcome, flags.against),
        ...advice,
        ...spendLine(outcome),
      ]);
      process.exitCode = EXIT[verdict ?? 'unclear'];
    });

  command(
    program,
    'compare <before> <after>',
    'Compare two results.jsonl files, running nothing',
    'compare baseline/results.jsonl v1/results.jsonl',
  )
    .option('--metric <name>', 'the grade that decides a pass (default: the first)')
    .action(async (before: string, after: string, { metric }: { metric?: string }) => {
      const comparison = await host.start().compareResults(before, after, metric);
      terminal.result(comparison, () => comparisonLines(comparison));
      process.exitCode = EXIT[comparison.verdict];
    });
}
