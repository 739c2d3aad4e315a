import type { Evaluation, SideSummary, TaskRow, TaskSide } from '../../api/contract';
import { dollars, percent } from '../../api/format';
import { sum } from '../../core/collections';
import { plural } from '../../core/text';
import type { Standing } from '../evals/standings';

type Words = Pick<Evaluation, 'headline' | 'detail'>;

interface Facts {
  standing: Standing;
  rows: TaskRow[];
  before: SideSummary | null;
  after: SideSummary | null;
  toSettle: Evaluation['toSettle'];
}

function score(side: TaskSide | null): string {
  return `${side?.passes ?? 0}/${side?.runs.length ?? 0}`;
}

function worseWords({ standing, rows, before, after }: Facts): Words {
  const [row, ...others] = rows.filter(({ finding }) => finding === 'worse');
  const cause = standing.finding?.assessment.cause;
  if (!row || cause === 'broad-drop') {
    return {
      headline: `the pass rate fell from ${percent(before?.passRate ?? null)} to ${percent(after?.passRate ?? null)}, spread over many tasks`,
      detail: 'No single task stands out, but a paired test over all tasks shows that the drop is not chance.',
    };
  }
  const detail =
    row.breakKind?.explanation ??
    (row.failure ? `Expected ${row.failure.expected}, and got “${row.failure.got}”.` : '');
  if (cause === 'rule-broken')
    return {
      headline: `${row.id} broke a rule that must never be broken`,
      detail: `${detail} The earlier variant never did.`.trim(),
    };
  const more = others.length > 0 ? `, and ${plural(others.length, 'more task')} fell` : '';
  const rose = before && after && after.passRate > before.passRate ? ' although the total rose' : '';
  return { headline: `${row.id} fell from ${score(row.before)} to ${score(row.after)}${more}${rose}`, detail };
}

function holdsWords({ standing, rows, before, after }: Facts): Words {
  if (standing.isSameSetup)
    return {
      headline: 'nothing that a run can see has changed',
      detail: 'Both variants give the model the same prompts, tools and files, so no run is needed.',
    };
  const better = rows.filter(({ finding }) => finding === 'better').length;
  const points = Math.max(1, Math.ceil(100 * (standing.finding?.assessment.rulesOutDrop ?? 1)));
  return {
    headline: `no task got worse${better > 0 ? `, and ${better} got better` : ''}`,
    detail: `${plural((before?.runs ?? 0) + (after?.runs ?? 0), 'run')} rule out a drop of more than ${plural(points, 'point')} in the mean pass rate.`,
  };
}

function unclearWords({ standing, rows, toSettle }: Facts): Words {
  if (standing.finding?.blindSpot) return standing.finding.blindSpot;
  const cost = toSettle?.costUsd ? `, for about ${dollars(toSettle.costUsd)}` : '';
  const detail = toSettle
    ? `About ${plural(toSettle.runs, 'more run')} should settle it${cost}. Check again: finished runs are kept.`
    : 'More runs would not settle it. Make the flaky tasks steadier.';
  const starved = rows.filter(({ before, after }) =>
    [before, after].some((side) => side && side.errors > 0 && side.errors >= side.runs.length),
  );
  const doubtful = rows.find(({ finding }) => finding === 'unclear');
  if (standing.stopped === 'cap') return { headline: 'the spend cap was reached first', detail };
  if (standing.stopped === 'cancelled') return { headline: 'the check was stopped first', detail };
  if (starved.length > 0 || standing.stopped === 'errors') {
    return {
      headline: `too few runs scored, because of errors on ${plural(starved.length, 'task')}`,
      detail: `Errors are not failures: mend their cause. ${detail}`,
    };
  }
  return {
    headline: doubtful
      ? `${doubtful.id} went from ${score(doubtful.before)} to ${score(doubtful.after)}, which may be chance`
      : 'there are too few runs so far',
    detail,
  };
}

/** The banner's sentences. Each is derived from the runs, or left out. */
export function verdictWords(facts: Facts): Words {
  const { standing, after, rows } = facts;
  if (standing.finding)
    return { worse: worseWords, holds: holdsWords, unclear: unclearWords }[standing.finding.verdict](facts);
  const next = standing.after.variant.previous ? 'Check the change to compare it with the variant before.' : '';
  const errors = sum(rows.map((row) => row.after.errors));
  if (!after && errors > 0)
    return {
      headline: `No run was scored: ${plural(errors, 'attempt')} ended in an error`,
      detail: 'Errors are not failures. Mend their cause, then run again.',
    };
  if (!after) return { headline: 'No runs yet', detail: next || 'Run the tasks to get figures for every node.' };
  const failing = rows.filter((row) => row.after.passes < row.after.runs.length).length;
  return {
    headline: `${after.passes} of ${plural(after.runs, 'run')} passed`,
    detail: next || (failing > 0 ? `${plural(failing, 'task')} failed at least once.` : ''),
  };
}
