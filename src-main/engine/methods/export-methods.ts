import { basename, resolve } from 'node:path';
import { z } from 'zod';
import type { Api, ExportFormat } from '../../api/contract';
import { chainOf, type Variant } from '../../core/changes/plan';
import { withRoutesFollowed } from '../../core/evals/formats/task-edits';
import { routingLeft } from '../../core/changes/rules';
import { listNames } from '../../core/text';
import { LoopfoldError } from '../../core/problem';
import { freeName } from '../../core/text';
import { applyToFolder, lastApply, undoLastApply } from '../apply/apply';
import { prepareApply } from '../apply/prepare-apply';
import { reportOf, resultsOf, standingsAsLastRun } from '../export/evidence';
import { exportFiles, type ExportRequest, writeExportFile } from '../export/export-files';
import { type ServerPool } from '../tools/server-pool';
import { trustOf } from '../tools/trust';
import { OWN_TASK_PATHS } from '../workspace/task-files';
import type { Workspace } from '../workspace/workspace';
import { masked } from './masked';
import { type MethodContext, refuseWhileRunning, viewWithFigures } from './open-project';
import { withPool } from './run-methods';

/** What an Apply did to Loopfold's own files, so that undoing it can bring the plan and the route checks back. */
const memoSchema = z.object({
  plan: z.string().nullable(),
  tasks: z.array(z.object({ path: z.string(), before: z.string(), after: z.string() })),
});

function routingWarnings(variant: Variant): string[] {
  const places = routingLeft(variant).map(({ path, line }) => `${path}:${line}`);
  return places.length > 0
    ? [`Your program still has lines that route to a folded or merged agent: ${listNames(places)}.`]
    : [];
}

/** Steps that no passed check vouches for. A later variant that held vouches for the steps since its reference. */
function stepWarnings(workspace: Workspace, variant: Variant): string[] {
  try {
    const standings = standingsAsLastRun(workspace, variant);
    const warnings = routingWarnings(variant);
    for (let step: Variant | null = variant; step?.previous;) {
      const { finding, stale, before } = standings.of(step);
      const isVouchedFor: boolean = finding?.verdict === 'holds' && !stale;
      const state = !finding
        ? 'has not been checked'
        : stale
          ? 'was checked on files that have changed since'
          : `was checked, and is ${finding.verdict}`;
      if (!isVouchedFor && step.result?.edits.length) warnings.unshift(`${step.title} ${state}.`);
      step = isVouchedFor && before ? before.variant : step.previous;
    }
    return warnings;
  } catch (error) {
    if (!(error instanceof LoopfoldError)) throw error;
    return [`No verdict could be read, so every change counts as unchecked. ${error.message}`];
  }
}

/** Tool definitions as last listed. Only `api`, which is nothing without them, starts trusted servers to ask. */
async function listedTools(
  workspace: Workspace,
  variant: Variant,
  format: ExportFormat,
  pool: ServerPool,
): Promise<ExportRequest['listedTools']> {
  if (format === 'api' && trustOf(workspace, [variant]).every(({ trusted }) => trusted)) {
    return Object.fromEntries((await pool.start(variant)).map(({ server, tools }) => [server.id, tools]));
  }
  if (format !== 'plugin') return {};
  const listed = viewWithFigures(workspace, variant, ({ board }) => [...board.mcpTools(variant)]);
  return Object.fromEntries(
    listed.flatMap(([{ id }, tools]) => (tools ? [[id, tools.map((tool) => ({ ...tool, name: tool.ownName }))]] : [])),
  );
}

function routeEdits({ taskFiles, newest }: Workspace): z.output<typeof memoSchema>['tasks'] {
  // Broken tasks are refused here, before any file is touched.
  taskFiles.suite(newest.project);
  return OWN_TASK_PATHS.flatMap((path) => {
    const before = taskFiles.textOf(path);
    const after = before && withRoutesFollowed(before, newest);
    return before && after && after !== before ? [{ path, before, after }] : [];
  });
}

function planToApply(workspace: Workspace): ReturnType<typeof prepareApply> {
  const misfit = chainOf(workspace.newest).find(({ problem }) => problem);
  if (misfit?.problem) {
    const message = `${misfit.title} no longer fits the project, so nothing was applied. ${misfit.problem.message}`;
    throw new LoopfoldError({
      ...misfit.problem,
      message,
      nextStep: `Remove ${misfit.id} from the plan, or restore what it needs.`,
    });
  }
  const prepared = prepareApply(workspace.dir, workspace.newest);
  if (prepared.edits.length > 0) return prepared;
  throw new LoopfoldError({
    code: 'nothing-to-apply',
    message: 'The plan changes no file.',
    nextStep: 'Fold, merge or edit something first.',
  });
}

export function exportMethods({
  refreshed,
  events,
}: MethodContext): Pick<Api, 'exportVariant' | 'previewApply' | 'apply' | 'undoApply'> {
  return {
    async exportVariant({ format, out: written, variant: id }) {
      const { workspace } = refreshed();
      const [variant, out, { dir }] = [workspace.variant(id), resolve(written), workspace];
      return withPool(workspace, new AbortController().signal, async (pool) => {
        if (format === 'report' || format === 'results') {
          const { text, notes } =
            format === 'report' ? reportOf(workspace, variant, out, pool) : resultsOf(workspace, variant);
          writeExportFile(dir, out, text);
          return { format, out, variant: variant.id, files: [basename(out)], notes };
        }
        const { files, notes } = await exportFiles({
          dir,
          variant,
          format,
          out,
          listedTools: await listedTools(workspace, variant, format, pool),
        });
        return { format, out, variant: variant.id, files, notes: [...notes, ...stepWarnings(workspace, variant)] };
      });
    },
    async previewApply() {
      const { workspace } = refreshed();
      const { edits, notes, fingerprint } = planToApply(workspace);
      const all = [...edits, ...routeEdits(workspace)];
      return masked(workspace, {
        edits: all,
        warnings: [...stepWarnings(workspace, workspace.newest), ...notes],
        fingerprint,
      });
    },
    async apply(fingerprint) {
      const project = refreshed();
      const { workspace } = project;
      refuseWhileRunning(project);
      const prepared = planToApply(workspace);
      if (prepared.fingerprint !== fingerprint) {
        throw new LoopfoldError({
          code: 'changed-since',
          message: 'A file or the plan changed after the diff was shown, so nothing was applied.',
          nextStep: 'Look at the new diff, then apply again.',
        });
      }
      const [tasks, plan] = [routeEdits(workspace), workspace.planFile.editFor([], [])];
      const memo: z.input<typeof memoSchema> = { plan: plan.before, tasks };
      const files = applyToFolder(workspace.dir, prepared.edits, { companions: [plan, ...tasks], memo });
      workspace.refresh();
      events.changed();
      return { files, notes: prepared.notes };
    },
    async undoApply() {
      const project = refreshed();
      const { workspace } = project;
      refuseWhileRunning(project);
      const { plan, tasks } = memoSchema.parse(lastApply(workspace.dir)?.memo ?? { plan: null, tasks: [] });
      const applied = workspace.planFile.parse(plan, workspace.secrets);
      const since = workspace.steps
        .filter((step) => !applied.some((other) => JSON.stringify(other.change) === JSON.stringify(step.change)))
        .map((step) => ({
          ...step,
          id: freeName(step.id, (candidate) => applied.some((other) => other.id === candidate)),
        }));
      const untouched = tasks.filter(({ path, after }) => workspace.taskFiles.textOf(path) === after);
      const files = undoLastApply(workspace.dir, [
        workspace.planFile.editFor([...applied, ...since], workspace.secrets),
        ...untouched.map(({ path, before, after }) => ({ path, before: after, after: before })),
      ]);
      workspace.refresh();
      events.changed();
      const kept = tasks
        .filter((edit) => !untouched.includes(edit))
        .map(({ path }) => `${path} was edited since, so its route checks were left as they are.`);
      return { files, notes: ['The changes are back in the plan.', ...kept] };
    },
  };
}
