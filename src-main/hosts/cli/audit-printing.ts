import type { AgentAudit, AuditView, HealthFinding, Saving } from '../../api/contract';
import { dollars, percent, seconds, sourceLabel, UNKNOWN } from '../../api/format';
import { plural, roughly } from '../../core/text';
import { type Line, table } from './terminal';

const MOST_LINKS = 3;

const MODES: Record<HealthFinding['mode'], string> = {
  handoffs: 'Detail lost at handoffs',
  overlap: 'Overlap and owners',
  conflicts: 'Conflicting rules',
  'narrow-evals': 'Narrow evals',
  'nested-loops': 'Nested loops',
};

function savingText({ calls, seconds: time, tokens }: Saving): string {
  const change = (saved: number | null, size: (amount: number) => string): string | false =>
    saved !== null && `${size(Math.abs(saved))} ${saved < 0 ? 'more' : 'less'}`;
  const parts = [
    change(calls, (amount) => plural(Number(amount.toFixed(1)), 'model call')),
    change(time, (amount) => seconds(1000 * amount)),
    change(tokens, (amount) => `${roughly(amount)} input tokens`),
  ];
  return parts.filter(Boolean).join(', ');
}

export function basisLine({ basis, conversations, source }: AuditView): Line {
  const runs = source && `runs on ${sourceLabel(source)}`;
  const text = {
    traffic: `From ${plural(conversations, 'conversation')} of traffic${runs ? `, and ${runs}` : ''}.`,
    runs: `From ${conversations} ${runs}. With no traffic, these are hints.`,
    definitions: 'From the definitions alone, so these are hints. Import traffic or run the tasks to measure them.',
  }[basis];
  return [['dim', text]];
}

export function suggestionLines(audit: AuditView, most = Infinity): Line[] {
  const { suggestions } = audit;
  if (suggestions.length === 0) return [];
  return [
    '',
    [['bold', 'Suggestions']],
    ...suggestions
      .slice(0, most)
      .flatMap(({ title, evidence, forecast, isHint }, index): Line[] => [
        [`  ${index + 1}. `, ['bold', title], ['dim', isHint ? ' (hint)' : '']],
        ...evidence.map((sentence) => `     ${sentence}`),
        ...(forecast ? [`     Forecast, each time it applies: ${savingText(forecast)}.`] : []),
      ]),
    ...(suggestions.length > most ? [`  and ${suggestions.length - most} more, which \`loopfold audit\` lists`] : []),
    basisLine(audit),
  ];
}

function agentRow({ name, usage, owners, tasks, runsAfter, overlaps: [closest] }: AgentAudit): string[] {
  const tokens = (count: number | null): string => (count === null ? UNKNOWN : roughly(count));
  const measured = usage
    ? [
        percent(usage.share),
        seconds(usage.latencyMs),
        dollars(usage.costUsd),
        `${tokens(usage.readTokens)} / ${tokens(usage.returnedTokens)}`,
        percent(usage.parallelShare),
        usage.repeatedLookups?.toFixed(1) ?? UNKNOWN,
      ]
    : Array<string>(6).fill('-');
  return [
    name,
    ...measured,
    runsAfter[0]?.second ?? '-',
    closest ? `${percent(closest.overlap)} ${closest.agent}` : '-',
    String(tasks),
    owners[0] ?? '-',
  ];
}

export function auditLines(audit: AuditView): Line[] {
  const heads = [
    'Subagent',
    'Share',
    'Latency',
    'Cost',
    'Reads / returns',
    'Parallel',
    'Repeats',
    'Then',
    'Overlap',
    'Tasks',
    'Owner',
  ];
  return [
    [['bold', 'Health']],
    ...audit.health.flatMap(({ mode, status, summary, links }): Line[] => [
      ['  ', [status === 'found' ? 'unclear' : 'dim', status.padEnd(8)], ['bold', MODES[mode]], `: ${summary}`],
      ...links
        .slice(0, MOST_LINKS)
        .map(({ path, line, text }) => `          ${path}${line ? `:${line}` : ''}: ${text}`),
    ]),
    ...(audit.agents.length > 0 ? ['', ...table([heads, ...audit.agents.map(agentRow)])] : []),
    ...suggestionLines(audit),
  ];
}
