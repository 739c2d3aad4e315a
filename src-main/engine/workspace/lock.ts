import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LoopfoldError } from '../../core/problem';
import { ensureStateFolder, STATE_FOLDER } from './state-folder';

const LONGEST_WAIT_MS = 3000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function otherClaims(dir: string): { file: string; isLive: boolean }[] {
  return readdirSync(join(dir, STATE_FOLDER)).flatMap((name) => {
    const pid = Number(/^(\d{1,9})\.lock$/.exec(name)?.[1]);
    return pid > 0 && pid !== process.pid ? [{ file: join(dir, STATE_FOLDER, name), isLive: isRunning(pid) }] : [];
  });
}

export function isLockedByAnother(dir: string): boolean {
  return otherClaims(dir).some(({ isLive }) => isLive);
}

/** Each process stakes a claim and then looks for others, so two never both go on, and a dead one blocks nobody. */
function stake(dir: string, claim: string): void {
  for (const deadline = Date.now() + LONGEST_WAIT_MS; ;) {
    rmSync(claim, { force: true });
    writeFileSync(claim, '');
    const others = otherClaims(dir);
    const rival = others.find(({ isLive }) => isLive);
    if (!rival) return others.forEach(({ file }) => rmSync(file, { force: true }));
    rmSync(claim);
    if (Date.now() > deadline)
      throw new LoopfoldError({
        code: 'apply-in-progress',
        file: rival.file,
        message: 'Another Loopfold process is changing this project’s files.',
        nextStep: 'Try again when it has finished. If none is running, delete this file.',
      });
    // For a random time, so that two that backed off together do not meet again.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 50);
  }
}

/** One process at a time changes a project's files, plan or tasks. */
export function withLock<Result>(dir: string, work: () => Result): Result {
  const claim = join(ensureStateFolder(dir), `${process.pid}.lock`);
  try {
    stake(dir, claim);
    return work();
  } finally {
    rmSync(claim, { force: true });
  }
}
