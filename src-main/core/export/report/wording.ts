// What the report says, as plain text. Each format only lays it out and escapes it.
import { structuredPatch } from 'diff';
import type { BoundaryLineView, Evaluation, SideSummary, TaskRow, TaskSide } from '../../../api/contract';
import { age, dollars, percent, seconds, sourceLabel, UNKNOWN } from '../../../api/format';
import type { Verdict } from '../../evals/verdict/rule';
import type { FileEdit } from '../../project/tree';
import { plural } from '../../text';
import type { ReportInput } from './report-input';

export interface Table {
  head: string[];
  rows: string[][];
}

export function verdictWord(verdict: Verdict | null): string {
  return verdict ? { holds: 'Holds', worse: 'Worse', unclear: 'Unclear' }[verdict] : 'Not checked';
}

export function verdictLine({ verdict, headline }: Evaluation): string {
  return headline ? `${verdictWord(verdict)}: ${headline}` : verdictWord(verdict);
}

export function verdictSentences({ detail, fix }: Evaluation): string[] {
  return [detail, fix ? `Rule to write in \`${fix.path}\`: ${fix.text}` : ''].filter(Boolean);
}

/** What a reader must know before trusting any figure. */
export function warnings({ source, stale, after }: Evaluation): string[] {
  return [
    !after && 'This variant has no runs yet, so it has no figures.',
    source.demo && 'These figures come from the scripted demo model. Its costs are list prices that nobody paid.',
    stale && 'Stale: the files, tasks or settings have changed since these runs.',
  ].filter((warning) => warning !== false);
}

export function provenance({ evaluation, generatedAt }: ReportInput): string {
  const [oldest] = [evaluation.before, evaluation.after].flatMap((side) => (side ? [side.oldestRunAt] : [])).sort();
  const runs = oldest ? ` The oldest run was then ${age(oldest, generatedAt)} old.` : '';
  return `Model: ${sourceLabel(evaluation.source)}. Written ${generatedAt.slice(0, 16).replace('T', ' ')} UTC.${runs}`;
}

export function figuresTable({ before, after }: Evaluation): Table | null {
  const sides = [before, after].filter((side) => side !== null);
  if (sides.length === 0) return null;
  const row = (label: string, show: (side: SideSummary) => string): string[] => [label, ...sides.map(show)];
  // The largest k that both sides reach, since pass^k falls as k grows.
  const depth = Math.min(...sides.map(({ passHatK }) => passHatK.length));
  const depths = [...new Set([2, 3, 4, depth])].filter((tries) => tries > 1 && tries <= depth);
  const prefix = (side: SideSummary): string => (!before ? '' : side === before ? 'Before: ' : 'After: ');
  return {
    head: row('Figure', (side) => prefix(side) + side.title),
    rows: [
      row('Pass rate (interval)', (side) => `${percent(side.passRate)} (${side.interval.map(percent).join(' to ')})`),
      row('Runs passed', ({ passes, runs }) => `${passes}/${runs}`),
      ...depths.map((tries) => row(`pass^${tries}`, ({ passHatK }) => percent(passHatK[tries - 1] ?? null))),
      ...(depths.length === 0 ? [row('pass^2', () => UNKNOWN)] : []),
      row('Latency p50', ({ latencyMs }) => seconds(latencyMs)),
      row('Latency p95', ({ latencyP95Ms }) => seconds(latencyP95Ms)),
      row('Cost per run', ({ costUsd }) => dollars(costUsd)),
      row('Model calls per run', ({ modelCalls }) => modelCalls.toFixed(1)),
      row('Route accuracy', ({ routeAccuracy }) => percent(routeAccuracy)),
      row('Errors, not counted as failures', ({ errors }) => String(errors)),
    ],
  };
}

function tally(side: TaskSide): string {
  const runs = side.runs.length > 0 ? `${side.passes}/${side.runs.length}` : 'no runs';
  return side.errors > 0 ? `${runs} (${plural(side.errors, 'error')})` : runs;
}

export function taskScore({ before, after }: TaskRow): string {
  return before ? `${tally(before)} → ${tally(after)}` : tally(after);
}

export function taskName({ id, guard }: TaskRow): string {
  return guard ? `${id} (guard)` : id;
}

/** A task shown alone has nothing to be better or worse than. */
export function findingOf({ before, after, finding }: TaskRow): string {
  if (after.runs.length === 0) return 'not run';
  if (before) return finding === 'unrun' ? 'not run' : finding;
  return after.passes === after.runs.length ? 'passes' : 'fails';
}

export function taskNotes({ breakKind, changes }: TaskRow): string[] {
  return [...(breakKind ? [`${breakKind.name}: ${breakKind.explanation}`] : []), ...changes];
}

/** Flipped tasks first, then the others that have something to show. */
export function taskSections({ tasks }: Evaluation): { title: string; tasks: TaskRow[] }[] {
  const isNotable = (task: TaskRow): boolean => task.failure !== null || taskNotes(task).length > 0;
  return [
    { title: 'Flipped tasks', tasks: tasks.filter(({ flipped }) => flipped) },
    { title: 'Tasks that failed or ran differently', tasks: tasks.filter((task) => !task.flipped && isNotable(task)) },
  ].filter((section) => section.tasks.length > 0);
}

export function flippedFirst(tasks: TaskRow[]): TaskRow[] {
  return tasks.toSorted((first, second) => Number(second.flipped) - Number(first.flipped));
}

export function tasksTable({ tasks }: Evaluation): Table {
  return {
    head: ['Task', 'Finding', 'Runs passed', 'Latency p50'],
    rows: flippedFirst(tasks).map((task) => [
      taskName(task),
      findingOf(task),
      taskScore(task),
      seconds(task.after.latencyMs),
    ]),
  };
}

export function errorLines({ errors }: Evaluation): string[] {
  return errors.map(({ message, count }) => `${count} × ${message}`);
}

export function lostFirst(lines: BoundaryLineView[]): BoundaryLineView[] {
  return ['lost', 'changed', 'kept'].flatMap((status) => lines.filter((line) => line.status === status));
}

export function boundaryText({ message, seen, ruleWritten, evidence }: BoundaryLineView): string {
  const places = [...new Set(evidence.map(({ path, line }) => `\`${path}${line ? `:${line}` : ''}\``))];
  return [
    message,
    seen && `Seen in ${seen.runs} of ${plural(seen.of, 'run')}, as on \`${seen.taskId}\`.`,
    ruleWritten && 'Its rule is written.',
    places.length > 0 && `See ${places.slice(0, 3).join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function editLabel({ path, before, after, movedFrom }: FileEdit): string {
  if (movedFrom) return `${path} (from ${movedFrom})`;
  return before === null ? `${path} (new)` : after === null ? `${path} (deleted)` : path;
}

export function diffLines({ path, before, after }: FileEdit): string[] {
  return structuredPatch(path, path, before ?? '', after ?? '', '', '', { context: 3 }).hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => line.replace(/\r$/, '')),
  ]);
}
