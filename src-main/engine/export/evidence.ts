import { basename, extname, relative, sep } from 'node:path';
import { quote } from 'shlex';
import type { RunOptions } from '../../api/contract';
import { sourceLabel } from '../../api/format';
import { chainOf, type Variant } from '../../core/changes/plan';
import { secretsOf } from '../../core/changes/variant-secrets';
import { judgeComparison } from '../../core/evals/comparison';
import { renderReport, type ReportFormat } from '../../core/export/report/render-report';
import { renderResults } from '../../core/export/results';
import { LoopfoldError } from '../../core/problem';
import { mask } from '../../core/project/secrets';
import { changesDigest } from '../evals/scoreboard';
import { hasRuns, SAME_SETUP, type Standing, type Standings } from '../evals/standings';
import { gateOnTasks, weakenedSince } from '../evals/weakened-tasks';
import { masked } from '../methods/masked';
import { standingsFor } from '../methods/open-project';
import type { SessionRecord } from '../store/run-store';
import type { ServerPool } from '../tools/server-pool';
import { describeEvaluation } from '../views/evaluation';
import { boundaryViews } from '../views/variant-view';
import { chainFromRef } from '../workspace/git-ref';
import type { Workspace } from '../workspace/workspace';

const REPORT_FORMATS: Record<string, ReportFormat> = {
  '.html': 'html',
  '.htm': 'html',
  '.md': 'markdown',
  '.xml': 'junit',
};

export interface Evidence {
  text: string;
  notes: string[];
}

/** The last eval or check that ran this variant, whose tasks, model and reference the evidence then follows. */
function lastSession({ store }: Workspace, variant: Variant): SessionRecord | undefined {
  return store.sessions().find(({ sides }) => sides.some(({ changes }) => changes === changesDigest(variant)));
}

export function standingsAsLastRun(workspace: Workspace, variant: Variant): Standings {
  return standingsFor(workspace, workspace.newest, lastSession(workspace, variant)?.options);
}

/** A check against a git ref or a named variant is outside the plan's own order, so its sides come from its record. */
function standingAsLastChecked(
  standings: Standings,
  variant: Variant,
  session: SessionRecord | undefined,
  pool: ServerPool,
): Standing {
  const { board } = standings;
  const { workspace } = board;
  const [first, second] = session?.sides ?? [];
  const against = session?.options?.against;
  if (!session || against === undefined || !first || second?.changes !== changesDigest(variant))
    return standings.of(variant);
  const named = workspace.variants.find(({ id }) => id === against);
  const sides = named ? { before: named, after: variant } : chainFromRef(workspace, against, variant, pool.scratch());
  const [before, after] = [board.side(sides.before, first.setup), board.side(sides.after, second.setup)];
  const isSameSetup = first.setup === second.setup;
  const options = session.options ?? {};
  const finding = gateOnTasks(
    isSameSetup ? SAME_SETUP : judgeComparison({ tasks: board.tasks, before, after }),
    weakenedSince(board, sides.before, options, () => pool.scratch()),
    options,
  );
  const stale = second.setup !== board.setupKey(variant);
  return {
    before,
    after,
    finding,
    isSameSetup,
    stale,
    source: session.source,
    checkedAt: session.at,
    stopped: session.stopped ?? null,
  };
}

function rerunCommand(
  { dir }: Workspace,
  variant: Variant,
  { before, source }: Standing,
  options: Partial<RunOptions> = {},
): string {
  const words = [
    ['loopfold', before ? 'check' : 'eval', '.'],
    variant.step ? ['--variant', variant.id] : [],
    before ? ['--against', options.against ?? before.variant.id] : [],
    options.tasksFile ? ['--tasks', relative(dir, options.tasksFile).replaceAll(sep, '/')] : [],
    source.runner === 'built-in' ? [] : ['--runner', source.runner],
    ['--model', source.model, '--fresh'],
  ];
  return words.flat().map(quote).join(' ');
}

export function reportOf(workspace: Workspace, variant: Variant, out: string, pool: ServerPool): Evidence {
  const format = REPORT_FORMATS[extname(out).toLowerCase()];
  if (!format) {
    throw new LoopfoldError({
      code: 'unknown-report',
      file: out,
      message: 'The extension chooses the kind of report.',
      nextStep: 'End the path in .html, .md or .xml (JUnit).',
    });
  }
  const session = lastSession(workspace, variant);
  const standings = standingsAsLastRun(workspace, variant);
  const standing = standingAsLastChecked(standings, variant, session, pool);
  const changes = chainOf(standing.after.variant).flatMap((step) => {
    const verdict =
      (step === standing.after.variant ? standing : workspace.variants.includes(step) ? standings.of(step) : null)
        ?.finding?.verdict ?? null;
    const isPlanned = workspace.variants.includes(step);
    const boundary = isPlanned
      ? boundaryViews(standings, step)
      : (step.result?.boundary ?? []).map((line) => ({ ...line, seen: null, ruleWritten: false }));
    return step.result ? [{ title: step.title, verdict, boundary, edits: step.result.edits }] : [];
  });
  const input = {
    projectName: basename(workspace.dir),
    generatedAt: new Date().toISOString(),
    changes,
    evaluation: describeEvaluation(standings.board, standing),
    rerunCommand: rerunCommand(workspace, variant, standing, session?.options),
  };
  return {
    text: renderReport(
      format,
      masked({ secrets: [...workspace.secrets, ...secretsOf(standing.after.variant)] }, input),
    ),
    notes: [],
  };
}

export function resultsOf(workspace: Workspace, variant: Variant): Evidence {
  const standings = standingsAsLastRun(workspace, variant);
  const { after, source, stale } = standings.of(variant);
  if (!hasRuns(after)) {
    throw new LoopfoldError({
      code: 'no-runs',
      message: `${variant.title} has no runs to export.`,
      nextStep: 'Run an eval or a check on it first.',
    });
  }
  const text = renderResults(standings.board.tasks, after, {
    model: source.demo ? sourceLabel(source) : source.model,
    runner: source.runner,
  });
  return {
    text: mask(text, workspace.secrets),
    notes: stale ? ['These runs are stale: their inputs have changed since.'] : [],
  };
}
