import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LoopfoldError } from '../../core/problem';
import { ensureUndoFolder, undoFolder } from './journal';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function otherClaims(dir: string): { file: string; isLive: boolean }[] {
  return readdirSync(undoFolder(dir)).flatMap((name) => {
    const pid = Number(/^(\d{1,9})\.lock$/.exec(name)?.[1]);
    return pid > 0 && pid !== process.pid ? [{ file: join(undoFolder(dir), name), isLive: isRunning(pid) }] : [];
  });
}

export function isLockedByAnother(dir: string): boolean {
  return otherClaims(dir).some(({ isLive }) => isLive);
}

/** Each process stakes a claim and then looks for others, so two never both go on, and a dead one blocks nobody. */
export function withLock<Result>(dir: string, work: () => Result): Result {
  ensureUndoFolder(dir);
  const claim = join(undoFolder(dir), `${process.pid}.lock`);
  rmSync(claim, { force: true });
  writeFileSync(claim, '');
  try {
    for (const { file, isLive } of otherClaims(dir)) {
      if (isLive) {
        throw new LoopfoldError({
          code: 'apply-in-progress',
          file,
          message: 'Another Loopfold process is changing this project’s files.',
          nextStep: 'Try again when it has finished. If none is running, delete this file.',
        });
      }
      rmSync(file, { force: true });
    }
    return work();
  } finally {
    rmSync(claim, { force: true });
  }
}
