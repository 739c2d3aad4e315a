import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { ChangePreview, Evaluation, SideSummary, TaskRow, TaskSide } from '../../api/contract';
import { age, dollars, percent, seconds, sourceLabel } from '../../api/format';
import type { BoundaryLine } from '../../core/changes/change';
import type { FileEdit } from '../../core/project/tree';
import { type Line, table, verdictPart } from './terminal';

const MOST_TASK_ROWS = 40;
const MOST_MENTIONS = 10;

export function actionOf({ before, after }: FileEdit): 'add' | 'delete' | 'modify' {
  return before === null ? 'add' : after === null ? 'delete' : 'modify';
}

export function diffOf({ path, before, after }: FileEdit): string {
  const [from, to] = [before === null ? '/dev/null' : `a/${path}`, after === null ? '/dev/null' : `b/${path}`];
  return createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  });
}

export function editsAsJson(edits: FileEdit[]): object[] {
  return edits.map((edit) => ({
    path: edit.path,
    action: actionOf(edit),
    movedFrom: edit.movedFrom,
    diff: diffOf(edit),
  }));
}

export function boundaryLines(boundary: BoundaryLine[]): Line[] {
  return boundary.flatMap(({ id, status, title, message, evidence }): Line[] => [
    [
      '  ',
      [status === 'lost' ? 'worse' : 'dim', status.padEnd(8)],
      ' ',
      ['bold', title],
      ['dim', status === 'lost' ? ` [${id}]` : ''],
    ],
    `           ${message}`,
    ...(id === 'mentions'
      ? evidence
          .slice(0, MOST_MENTIONS)
          .map(({ path, line, text }) => `           ${path}:${line}: ${text?.slice(0, 120)}`)
      : []),
  ]);
}

export function changeLines({ title, variant, edits, boundary }: ChangePreview): Line[] {
  return [
    [['bold', title], ` (variant ${variant})`],
    ...table(edits.map((edit) => [actionOf(edit), edit.path])),
    '',
    [['bold', 'What the boundary guaranteed']],
    ...boundaryLines(boundary),
  ];
}

function figureRows(sides: SideSummary[]): string[][] {
  const row = (label: string, cell: (side: SideSummary) => string): string[] => [label, ...sides.map(cell)];
  const k = Math.min(4, ...sides.map(({ passHatK }) => passHatK.length));
  return [
    row('', ({ title }) => title),
    row(
      'Pass rate',
      ({ passRate, interval: [low, high] }) => `${percent(passRate)} (${percent(low)} to ${percent(high)})`,
    ),
    ...(k > 1 ? [row(`pass^${k}`, ({ passHatK }) => percent(passHatK[k - 1] ?? null))] : []),
    row('Latency p50 / p95', ({ latencyMs, latencyP95Ms }) => `${seconds(latencyMs)} / ${seconds(latencyP95Ms)}`),
    row('Cost per run', ({ costUsd }) => dollars(costUsd)),
    row('Model calls per run', ({ modelCalls }) => modelCalls.toFixed(1)),
    ...(sides.every(({ routeAccuracy }) => routeAccuracy === null)
      ? []
      : [row('Right route', ({ routeAccuracy }) => percent(routeAccuracy))]),
    row(
      'Runs',
      ({ runs, errors, oldestRunAt }) =>
        `${runs}${errors > 0 ? `, and ${errors} errors` : ''} (the oldest is ${age(oldestRunAt, new Date().toISOString())} old)`,
    ),
  ];
}

export function figureLines({
  before,
  after,
  source,
  stale,
}: Pick<Evaluation, 'before' | 'after' | 'source' | 'stale'>): Line[] {
  const sides = [before, after].filter((side) => side !== null);
  return sides.length === 0
    ? []
    : [
        ...table(figureRows(sides)),
        [['dim', `  Figures from ${sourceLabel(source)}.${stale ? ' They are stale.' : ''}`]],
      ];
}

export function verdictLines({
  verdict,
  headline,
  detail,
}: Pick<Evaluation, 'verdict' | 'headline' | 'detail'>): Line[] {
  return [
    verdict ? [verdictPart(verdict), ': ', ['bold', headline]] : [['bold', headline]],
    ...(detail ? [detail] : []),
  ];
}

function taskLines(rows: TaskRow[]): Line[] {
  const score = (side: TaskSide): string => `${side.passes}/${side.runs.length}`;
  const heads = table(
    rows.map(({ id, before, after, finding }) => [
      id,
      before ? `${score(before)} → ${score(after)}` : score(after),
      before && finding !== 'same' ? finding : '',
    ]),
  );
  return rows.flatMap(({ failure, breakKind, changes }, index) =>
    [
      heads[index],
      ...[
        failure && `Failed “${failure.check}”: expected ${failure.expected}, got ${failure.got}`,
        breakKind && `${breakKind.name}: ${breakKind.explanation}`,
        ...changes,
      ].map((note) => note && `      ${note}`),
    ].filter((line): line is string => Boolean(line)),
  );
}

export function evaluationLines(evaluation: Evaluation): Line[] {
  const notable = evaluation.tasks.filter(({ flipped, failure }) => flipped || failure);
  const hidden = notable.length - MOST_TASK_ROWS;
  return [
    ...verdictLines(evaluation),
    '',
    ...figureLines(evaluation),
    ...(notable.length > 0 ? ['', ...taskLines(notable.slice(0, MOST_TASK_ROWS))] : []),
    ...(hidden > 0 ? [`  and ${hidden} more, which --json lists`] : []),
    ...(evaluation.errors.length > 0
      ? [
          '',
          'Errors, which are not failures:',
          ...evaluation.errors.map(({ count, message }) => `  ${count} × ${message}`),
        ]
      : []),
  ];
}
