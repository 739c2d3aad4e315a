import { unique } from '../collections';
import { listWords, plural } from '../text';
import { movedShares } from './break-kinds';
import type { ResultRow } from './formats/results-file';
import { assess, type TaskFinding, type Verdict } from './verdict/rule';
import { mean, passHatK, passRateInterval, quantile, type Tally, tally } from './verdict/statistics';

export interface ResultsSummary extends Tally {
  errors: number;
  interval: [number, number] | null;
  passHatK: number[];
  meanLatencyS: number | null;
  p50LatencyS: number | null;
  p95LatencyS: number | null;
  meanInputTokens: number | null;
  meanModelCalls: number | null;
  models: string[];
}

export interface ResultsComparison {
  verdict: Verdict;
  headline: string;
  before: ResultsSummary;
  after: ResultsSummary;
  /** Those that fell come first. */
  tasks: { id: string; before: Tally; after: Tally; finding: TaskFinding['finding']; changes: string[] }[];
  /** The tasks whose further runs would tell most. */
  rerun: string[];
  runsToSettle: number;
  rulesOutDrop: number | null;
  notes: string[];
}

const LARGEST_K = 100;

function scoredByTask(rows: readonly ResultRow[]): Map<string, ResultRow[]> {
  return Map.groupBy(
    rows.filter(({ passed }) => passed !== null),
    ({ taskId }) => taskId,
  );
}

function outcomes(rows: readonly ResultRow[] = []): boolean[] {
  return rows.map(({ passed }) => passed === true);
}

function summarise(rows: readonly ResultRow[]): ResultsSummary {
  const byTask = [...scoredByTask(rows).values()];
  const scored = byTask.flat();
  const tallies = byTask.map((own) => tally(outcomes(own)));
  const known = (key: 'latencyS' | 'inputTokens' | 'modelCalls'): number[] => scored.flatMap((row) => row[key] ?? []);
  const fewest = tallies.reduce((least, { runs }) => Math.min(least, runs), tallies.length > 0 ? LARGEST_K : 0);
  return {
    ...tally(outcomes(scored)),
    errors: rows.length - scored.length,
    interval: passRateInterval(tallies),
    passHatK: Array.from({ length: fewest }, (_, index) => passHatK(tallies, index + 1) ?? 0),
    meanLatencyS: mean(known('latencyS')),
    p50LatencyS: quantile(known('latencyS'), 0.5),
    p95LatencyS: quantile(known('latencyS'), 0.95),
    meanInputTokens: mean(known('inputTokens')),
    meanModelCalls: mean(known('modelCalls')),
    models: unique(scored.flatMap(({ model }) => model ?? [])),
  };
}

function describeFall({ id, before, after }: ResultsComparison['tasks'][number]): string {
  return `${id} fell from ${before.passes}/${before.runs} to ${after.passes}/${after.runs}`;
}

/** The same rule as `check`, on runs that have already been made. */
export function compareResults(beforeRows: readonly ResultRow[], afterRows: readonly ResultRow[]): ResultsComparison {
  const [earlier, later] = [scoredByTask(beforeRows), scoredByTask(afterRows)];
  const ids = unique([...beforeRows, ...afterRows].map(({ taskId }) => taskId));
  // A task that is new on the later side has nothing to fall from. One that is missing there could hide a fall.
  const compared = ids.filter((id) => earlier.has(id));
  const assessment = assess(
    compared.map((id) => ({
      id,
      priority: false,
      neverBreak: false,
      before: outcomes(earlier.get(id)),
      after: outcomes(later.get(id)),
    })),
  );
  const findings = new Map(assessment.tasks.map(({ id, finding }) => [id, finding]));
  const order: TaskFinding['finding'][] = ['worse', 'unclear', 'unrun', 'better', 'same'];
  const tasks = ids
    .map((id) => {
      const [was = [], is = []] = [earlier.get(id), later.get(id)];
      const moved = (verb: string, key: 'writes' | 'agents'): string[] =>
        movedShares(
          verb,
          was.map((row) => row[key]),
          is.map((row) => row[key]),
        );
      return {
        id,
        before: tally(outcomes(was)),
        after: tally(outcomes(is)),
        finding: findings.get(id) ?? 'unrun',
        changes: [...moved('Writes with', 'writes'), ...moved('Uses', 'agents')],
      };
    })
    .sort((first, second) => order.indexOf(first.finding) - order.indexOf(second.finding));

  const [before, after] = [summarise(beforeRows), summarise(afterRows)];
  const verdict = assessment.verdict === 'holds' && before.passes === 0 ? 'unclear' : assessment.verdict;
  const [worse, doubtful] = ['worse', 'unclear'].map((wanted) => tasks.find(({ finding }) => finding === wanted));
  const missing = compared.filter((id) => !later.has(id));
  const rerun = tasks.filter(({ id, finding }) => finding === 'unclear' || missing.includes(id)).map(({ id }) => id);
  const headlines: Record<Verdict, string> = {
    worse: worse ? describeFall(worse) : 'a small drop is spread over many tasks',
    holds: `the runs rule out a drop of more than ${plural(Math.max(1, Math.ceil(100 * (assessment.rulesOutDrop ?? 1))), 'point')} in the mean pass rate`,
    unclear:
      (before.passes === 0 && 'no task passes before, and two sides that fail alike prove nothing') ||
      (missing.length > 0 && `the later file has no scored run of ${listWords(missing)}`) ||
      (doubtful ? `${describeFall(doubtful)}, which may be chance` : 'there are too few runs'),
  };
  const partial = [...beforeRows, ...afterRows].filter(({ isPartial }) => isPartial).length;
  const notes = [
    partial > 0 && `${plural(partial, 'run')} with a grade between 0 and 1 count as failed.`,
    before.models.join() !== after.models.join() &&
      `The models differ: ${listWords(before.models)} before, ${listWords(after.models)} after.`,
  ].filter((note) => note !== false);
  return {
    verdict,
    headline: headlines[verdict],
    before,
    after,
    tasks,
    rerun: verdict === 'unclear' ? rerun : [],
    runsToSettle: assessment.runsToSettle,
    rulesOutDrop: verdict === 'holds' ? assessment.rulesOutDrop : null,
    notes,
  };
}
