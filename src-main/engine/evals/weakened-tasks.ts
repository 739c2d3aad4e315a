import { spawnSync } from 'node:child_process';
import { join, relative, resolve, sep } from 'node:path';
import type { RunOptions, WeakenedTask } from '../../api/contract';
import type { Variant } from '../../core/changes/plan';
import type { Finding } from '../../core/evals/comparison';
import { readTasks } from '../../core/evals/formats/task-file';
import { inputsOf, type Task } from '../../core/evals/task';
import { LoopfoldError } from '../../core/problem';
import { listWords, shorten } from '../../core/text';
import { MEBIBYTE } from '../workspace/read-text';
import { TaskFiles } from '../workspace/task-files';
import type { Scoreboard } from './scoreboard';

const text = (value: unknown): string => JSON.stringify(value);

function isInOrder(wanted: string[], given: string[]): boolean {
  let next = 0;
  for (const item of given) if (item === wanted[next]) next++;
  return next >= wanted.length;
}

/** A reworded check counts as lost, since nobody can tell whether the new one is as strict. */
function lossesOf(old: Task, now: Task): string[] {
  const current: Record<string, unknown> = now.checks;
  const checks = Object.entries<unknown>(old.checks).flatMap(([name, check]) => {
    if (!Array.isArray(check)) return check && text(check) !== text(current[name]) ? [`lost its ${name} check`] : [];
    const [before, after] = [check.map(text), [current[name] ?? []].flat().map(text)];
    const kept = new Set(after);
    const lost = before.filter((item) => !kept.has(item));
    if (name === 'tools_in_order' && lost.length === 0 && !isInOrder(before, after)) return ['expects another order'];
    return lost.map((item) => `lost ${name} ${shorten(item, 80)}`);
  });
  const allowsMore =
    old.checks.only_expected_writes && (now.checks.actions?.length ?? 0) > (old.checks.actions?.length ?? 0);
  return [
    ...checks,
    ...(allowsMore ? ['allows more writes'] : []),
    ...(['guard', 'never_break'] as const).filter((mark) => old[mark] && !now[mark]).map((mark) => `lost ${mark}`),
    ...(text(inputsOf(old)) === text(inputsOf(now)) ? [] : ['has other turns or fixtures']),
  ];
}

/** A task that was only renamed, or moved to another file, is still there. */
export function findWeakened(before: readonly Task[], after: readonly Task[]): WeakenedTask[] {
  const byId = new Map(after.map((task) => [task.id, task]));
  const byInputs = new Map(after.map((task) => [text(inputsOf(task)), task]));
  return before.flatMap((old) => {
    const heirs = [byId.get(old.id), byInputs.get(text(inputsOf(old)))].filter((task) => task !== undefined);
    const losses = heirs.map((heir) => lossesOf(old, heir));
    if (losses.some(({ length }) => length === 0)) return [];
    return [{ id: old.id, change: losses[0] ? listWords(losses[0], 3) : 'was removed' }];
  });
}

/** The file may lie outside the project's folder, and so outside its checkout. */
function tasksOfFile(dir: string, ref: string, file: string): Task[] {
  const path = relative(dir, resolve(file)).replaceAll(sep, '/');
  const { PATH, HOME, SystemRoot } = process.env;
  const { status, stdout } = spawnSync('git', ['cat-file', 'blob', `${ref}:./${path}`], {
    cwd: dir,
    env: { PATH, HOME, SystemRoot },
    encoding: 'utf8',
    maxBuffer: 64 * MEBIBYTE,
  });
  return status === 0 ? readTasks(stdout, path) : [];
}

/** Empty unless `before` is a git ref, which `chainFromRef` has checked out below `scratch`. */
export function weakenedSince(
  { workspace, tasks }: Scoreboard,
  before: Variant,
  { against, tasksFile }: Pick<RunOptions, 'against' | 'tasksFile'>,
  scratch: () => string,
): WeakenedTask[] {
  if (against === undefined || workspace.variants.includes(before)) return [];
  try {
    const old =
      tasksFile === undefined
        ? new TaskFiles(join(scratch(), 'ref')).suite(before.project).map(({ task }) => task)
        : tasksOfFile(workspace.dir, against, tasksFile);
    return findWeakened(old, tasks);
  } catch (error) {
    if (!(error instanceof LoopfoldError)) throw error;
    return [
      { id: error.problem.file ?? 'The task file', change: 'cannot be read at that ref, and may have held more' },
    ];
  }
}

/** Otherwise a gate could be passed by deleting the task that fails. */
export function gateOnTasks(
  finding: Finding,
  weakened: readonly WeakenedTask[],
  { against, acceptTaskChanges }: Pick<RunOptions, 'against' | 'acceptTaskChanges'>,
): Finding {
  if (finding.verdict !== 'holds' || weakened.length === 0 || acceptTaskChanges) return finding;
  const ids = listWords(weakened.map(({ id }) => id));
  const blindSpot = {
    headline: `${ids} ${weakened.length === 1 ? 'was' : 'were'} removed or weakened since ${against}`,
    detail: `The tasks that remain hold, but they guard less than those of ${against}. Restore them, or pass \`--accept-task-changes\` if that is meant.`,
  };
  return { ...finding, verdict: 'unclear', blindSpot };
}
