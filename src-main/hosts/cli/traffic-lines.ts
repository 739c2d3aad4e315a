import type { ConversationRow, ImportOutcome, ReplayDraft, TokenTotals, TrafficView } from '../../api/contract';
import { dollars, percent, UNKNOWN } from '../../api/format';
import { sum } from '../../core/collections';
import { oneLine, plural, shorten } from '../../core/text';
import { type Line, table } from './terminal';

const MOST_ROWS = 10;

function whole(count: number | null): string {
  return count?.toLocaleString('en') ?? UNKNOWN;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}

export function chainName(agents: string[]): string {
  return agents.join(' → ') || '(main loop alone)';
}

export function tokensLine({ input, output, cacheWrite, cacheRead }: TokenTotals): string {
  return `${whole(input)} input, ${whole(output)} output, ${whole(cacheWrite)} cache write, ${whole(cacheRead)} cache read`;
}

function section(title: string, rows: string[][]): Line[] {
  const more = rows.length > MOST_ROWS ? [`  and ${rows.length - MOST_ROWS} more, which --json lists`] : [];
  return rows.length === 0 ? [] : ['', [['bold', title]], ...table(rows.slice(0, MOST_ROWS)), ...more];
}

export function totalsLines(traffic: TrafficView): Line[] {
  const { conversations, from, to, tokens, partlyCounted, costUsd, unpriced, agents, chains } = traffic;
  if (conversations === 0) return ['No traffic is held. Add some with `loopfold import`.'];
  return [
    [['bold', plural(conversations, 'conversation')], ` held, from ${from?.slice(0, 10)} to ${to?.slice(0, 10)}`],
    ...table([
      ['Tokens', tokensLine(tokens)],
      ...(partlyCounted > 0
        ? [['', `The files of ${plural(partlyCounted, 'conversation')} leave some counts out.`]]
        : []),
      [
        'Cost',
        `${dollars(costUsd)}${costUsd !== null && unpriced > 0 ? `, and ${plural(unpriced, 'conversation')} of unknown cost` : ''}`,
      ],
    ]),
    ...section(
      'Subagent calls',
      agents.map(({ name, calls }) => [name, whole(calls)]),
    ),
    ...section(
      'Chains',
      chains.map((chain) => [percent(chain.share), whole(chain.conversations), chainName(chain.agents)]),
    ),
  ];
}

export function importLines({ added, updated, leftOut, files, skippedRows, skippedFiles }: ImportOutcome): Line[] {
  const causes = [...Map.groupBy(skippedRows, ({ cause }) => cause)].map(
    ([cause, places]) =>
      `Skipped ${plural(sum(places.map(({ count }) => count)), 'row')}: ${cause} (first at ${places[0]?.file}:${places[0]?.line}).`,
  );
  const notes = [...causes, ...skippedFiles.map(({ file, cause }) => `Skipped ${file}: ${cause}`)];
  return [
    `Read ${plural(files.read, 'file')}${files.unchanged > 0 ? `, and passed ${files.unchanged} unchanged` : ''}: ${plural(added, 'new conversation')}${updated > 0 ? `, ${updated} updated` : ''}.`,
    ...(leftOut > 0 ? [`Left out ${plural(leftOut, 'conversation')} of another folder.`] : []),
    ...notes.slice(0, MOST_ROWS),
    ...(notes.length > MOST_ROWS ? [`And ${notes.length - MOST_ROWS} more, which --json lists.`] : []),
  ];
}

export function conversationLines(rows: ConversationRow[]): Line[] {
  return table(
    rows.map(({ id, startedAt, agents, errors, title }) => [
      String(id),
      startedAt.slice(0, 16).replace('T', ' '),
      shorten(chainName(agents), 40),
      errors > 0 ? plural(errors, 'error') : '',
      shorten(title, 60),
    ]),
  );
}

export function draftLines({ task, masks, cutResults }: ReplayDraft): Line[] {
  const checks = Object.keys(task.checks);
  return [
    [['bold', task.id], `  ${shorten(oneLine(task.turns.join(' / ')), 80)}`],
    `  ${plural(task.turns.length, 'turn')}, ${plural(task.fixtures.length, 'fixture')}, checks: ${checks.join(', ') || 'none'}`,
    ...(cutResults > 0 ? [`  ${plural(cutResults, 'result')} cut short or left out for size`] : []),
    ...[...Map.groupBy(masks, ({ kind }) => kind)].map(
      ([kind, alike]) => `  Masked ${kind}: ${shorten(alike.map(({ standIn }) => standIn).join(', '), 80)}`,
    ),
  ];
}
