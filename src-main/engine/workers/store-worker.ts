import { once } from 'node:events';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Worker, type WorkerOptions } from 'node:worker_threads';
import { LoopfoldError, type Problem } from '../../core/problem';
import type { JOBS } from './jobs';
import { Watch } from './watch';

type Jobs = typeof JOBS;

export type RunJob = <Job extends keyof Jobs>(
  job: Job,
  argument: Parameters<Jobs[Job]>[1],
) => Promise<ReturnType<Jobs[Job]>>;

async function startWorker(options: WorkerOptions): Promise<Worker> {
  if (!import.meta.url.endsWith('.ts')) return new Worker((await import('./bundled-worker')).WORKER_PATH, options);
  // Tests and benchmarks run from source, and a thread does not inherit their loader.
  const [loader, entry] = [
    createRequire(import.meta.url).resolve('tsx/cjs'),
    fileURLToPath(new URL('worker.ts', import.meta.url)),
  ];
  return new Worker(`require(${JSON.stringify(loader)}); require(${JSON.stringify(entry)})`, {
    ...options,
    eval: true,
    execArgv: [],
  });
}

/** Lends `work` a thread with its own connection to a project's store. The thread does one job at a time. */
export async function withWorker<Result>(
  dir: string,
  work: (run: RunJob) => Promise<Result>,
  watch = new Watch(),
): Promise<Result> {
  // Left alone, the young heaps add 100 MiB to a large import, which gets no faster for it.
  const resourceLimits = { maxYoungGenerationSizeMb: 24 };
  const worker = await startWorker({ workerData: { dir, memory: watch.memory }, resourceLimits });
  const ended = new Promise((resolve) => worker.once('exit', resolve));
  const crash = new AbortController();
  worker.on('error', (error) => crash.abort(error));
  try {
    return await work(async (job, argument) => {
      crash.signal.throwIfAborted();
      worker.postMessage({ job, argument });
      const [{ value, problem }] = (await once(worker, 'message')) as [{ value: never; problem?: Problem }];
      if (problem) throw new LoopfoldError(problem);
      return value;
    });
  } finally {
    // It is asked to end and not terminated, which could cut into a call to SQLite.
    worker.postMessage(null);
    await ended;
  }
}
