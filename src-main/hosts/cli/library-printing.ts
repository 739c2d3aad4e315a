import type { LibraryFinding, LibraryView, Ratio, Severity, ToolUse } from '../../api/contract';
import { percent, sourceLabel, UNKNOWN } from '../../api/format';
import { countByKind } from '../../core/library/catalogue';
import { listNames, plural } from '../../core/text';
import { type Line, table } from './terminal';

const TONES = { error: 'worse', warning: 'unclear', note: 'dim' } as const satisfies Record<Severity, string>;
const MOST_OF_A_KIND = 5;

function ratio(value: Ratio | null): string {
  return value ? `${value.count}/${value.of}` : UNKNOWN;
}

function calls(use: ToolUse | null): string {
  return String(use?.calls ?? UNKNOWN);
}

export function inventoryLines({ skills, tools }: LibraryView): Line[] {
  const skillRows = skills.map(({ id, owners, listingTokens, loadedTokens, runs, traffic, trigger, evals }) => [
    id,
    owners.join(' ') || 'none',
    String(listingTokens),
    String(loadedTokens),
    ratio(runs),
    ratio(traffic),
    ratio(trigger),
    evals.tasks === 0
      ? 'none'
      : `${plural(evals.tasks, 'task')}, ${evals.passes ? `${ratio(evals.passes)} pass` : 'not run'}`,
  ]);
  const toolRows = tools.map(({ name, definitionTokens, runs, traffic, errorRate }) => [
    name,
    String(definitionTokens ?? UNKNOWN),
    calls(runs),
    calls(traffic),
    percent(errorRate),
  ]);
  const titled = (head: string[], rows: string[][]): Line[] =>
    rows.length > 0 ? [...table([head, ...rows], ''), ''] : [];
  return [
    ...titled(
      ['Skill', 'Owner', 'Listing tokens', 'Loaded tokens', 'Runs', 'Traffic', 'Trigger', 'Own evals'],
      skillRows,
    ),
    ...titled(['Tool', 'Definition tokens', 'Calls in runs', 'Calls in traffic', 'Errors'], toolRows),
  ];
}

function oneFinding({ id, severity, message, evidence, actions }: LibraryFinding): Line[] {
  const places = evidence.slice(0, 2).map(({ path, line }) => (line ? `${path}:${line}` : path));
  const choices = actions.map((action) =>
    action.kind === 'drop-rule' ? `drop-rule (line ${action.line})` : action.kind,
  );
  return [
    [
      [TONES[severity], severity.padEnd(8)],
      ['bold', id],
    ],
    `        ${message}`,
    [['dim', `        ${places.join(', ')}${evidence.length > 2 ? ', …' : ''}  Action: ${choices.join(' or ')}`]],
  ];
}

export function findingLines(findings: LibraryFinding[], showsAll: boolean): Line[] {
  return [...Map.groupBy(findings, ({ severity, kind }) => `${severity} ${kind}`).values()].flatMap((own) => {
    const shown = showsAll ? own : own.slice(0, MOST_OF_A_KIND);
    const rest = own.length - shown.length;
    return [
      ...shown.flatMap(oneFinding),
      ...(rest > 0 ? [`        and ${rest} more of this kind, which --all lists`] : []),
    ];
  });
}

export function summaryLines(dir: string, view: LibraryView): Line[] {
  const { skills, tools, listing, runs, conversations, figures, findings, unlistedServers } = view;
  const counts = [...Map.groupBy(findings, ({ severity }) => severity)].map(([severity, own]) =>
    plural(own.length, severity),
  );
  const ofRuns = figures
    ? `${plural(runs, 'run')} of ${figures.variant} (${sourceLabel(figures.source)}${figures.stale ? '; stale' : ''})`
    : 'no runs';
  return [
    [
      ['bold', counts.join(', ') || 'No findings'],
      `. Examined: ${countByKind(skills)}, ${plural(tools.length, 'tool')}, the system prompt.`,
    ],
    `The listing takes about ${listing.tokens.toLocaleString('en')} of ${listing.budget.toLocaleString('en')} tokens. Use is ${
      runs + conversations > 0
        ? `from ${ofRuns} and ${plural(conversations, 'imported conversation')}`
        : 'unknown: there are no runs and no traffic'
    }.`,
    ...(unlistedServers.length > 0
      ? [`The tools of ${listNames(unlistedServers)} are unknown. List them with --list-tools.`]
      : []),
    ...(findings[0] ? [`See an action with \`loopfold doctor ${dir} --fix ${findings[0].id} --dry-run\`.`] : []),
  ];
}
