import type { Command } from 'commander';
import { resolve } from 'node:path';
import type { AutopilotEntry, AutopilotEstimate, AutopilotOptions, AutopilotState } from '../../api/contract';
import { dollars, sourceLabel } from '../../api/format';
import { plural } from '../../core/text';
import { auditLines } from './audit-printing';
import { command, type Consent, type Host } from './host';
import { withRunOptions } from './options';
import { figureLines, verdictLines } from './printing';
import { obtainRunTrust } from './run-trust';
import { cancelOnSignal } from './signals';
import { EXIT, type Line } from './terminal';

type Flags = Consent &
  Omit<AutopilotOptions, 'tasksFile' | 'maxCostUsd'> & { tasks?: string; maxCost?: number; testSetup?: boolean };

const OUTCOMES = {
  holds: ['holds', 'holds'],
  mended: ['holds', 'mended'],
  kept: ['dim', 'kept'],
  stays: ['worse', 'taken out'],
  'set-aside': ['unclear', 'set aside'],
} as const;

const STOPS = { cap: 'The cap was reached.', cancelled: 'Stopped.', errors: 'Stopped after too many errors in a row.' };

function entryLines({ title, outcome, detail }: AutopilotEntry): Line[] {
  const [tone, word] = OUTCOMES[outcome];
  return [
    [
      [tone, word.padEnd(10)],
      ['bold', title],
    ],
    `          ${detail}`,
  ];
}

function estimateLine({ changes, runs, costUsd, maxCostUsd, source }: AutopilotEstimate): string {
  const work = `About ${plural(changes, 'change')} to try, in about ${plural(runs, 'run')} on ${sourceLabel(source)}.`;
  return `${work} ${source.demo ? 'Nothing is paid.' : `Estimated cost: ${dollars(costUsd)}. One hard cap: ${dollars(maxCostUsd)}.`}`;
}

function endingLines({ final, stopped, source, spentUsd, report }: AutopilotState): Line[] {
  return [
    '',
    ...(final
      ? [
          'The whole plan against the baseline:',
          ...verdictLines(final),
          ...figureLines({ ...final, source, stale: false }),
          '',
        ]
      : []),
    stopped
      ? `${STOPS[stopped]}${stopped === 'cap' && source.demo ? ' It counts what a real model would cost.' : ''} The plan has what held, and finished runs are kept: run this again to go on.`
      : final
        ? `Report: ${report}`
        : 'The plan is still empty.',
    `${source.demo ? 'Nothing paid' : `${dollars(spentUsd)} spent`}. Your files are untouched until \`loopfold apply\`.`,
  ];
}

async function migrate(
  host: Host,
  dir: string,
  { yes, trust, testSetup, tasks, maxCost, report, ...flags }: Flags,
): Promise<void> {
  const { terminal } = host;
  const engine = await host.open(dir);
  const options = {
    ...flags,
    tasksFile: tasks && resolve(tasks),
    report: report && resolve(report),
    maxCostUsd: maxCost,
  };
  const estimate = await engine.estimateAutopilot(options);
  await obtainRunTrust(host, estimate.untrusted, { trust, testSetup });
  terminal.tell(estimateLine(estimate));
  if (!estimate.source.demo) await host.confirm(yes, 'Start?', '--yes', 'not-confirmed');

  let told = 0;
  function tellNew({ entries }: AutopilotState): void {
    terminal.narrate(...entries.slice(told).flatMap(entryLines));
    told = entries.length;
  }
  host.onActivity = ({ topic, state }) => topic === 'autopilot' && state && tellNew(state);
  cancelOnSignal(() => engine.stopAutopilot());
  const state = await engine.runAutopilot(options);
  tellNew(state);
  terminal.result({ ...state, verdict: state.final?.verdict ?? null }, () => endingLines(state));
  process.exitCode = EXIT[state.final?.verdict ?? (state.stopped || state.entries.length > 0 ? 'unclear' : 'fine')];
}

export function addAuditCommands(program: Command, host: Host): void {
  command(program, 'audit <dir>', 'Show each subagent’s use, the project’s health and what to change first', 'audit .')
    .option('--variant <id>', 'the variant to audit (default: the newest)')
    .action(async (dir: string, { variant }: { variant?: string }) => {
      const audit = await (await host.open(dir)).getAudit(variant);
      host.terminal.result(audit, () => auditLines(audit));
    });

  withRunOptions(
    command(
      program,
      'migrate <dir>',
      'Autopilot: work down the suggestions, keeping what holds',
      'migrate . --max-cost 20 --yes --trust',
    ),
  )
    .option('--report <file>', 'where to write the report, as .html, .md or .xml')
    .action((dir: string, flags: Flags) => migrate(host, dir, flags));
}
