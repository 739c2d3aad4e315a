import { parentPort, workerData } from 'node:worker_threads';
import { toProblem } from '../../core/problem';
import { StoreFile } from '../store/store-file';
import { JOBS } from './jobs';
import { Watch } from './watch';

const { dir, memory } = workerData as { dir: string; memory: SharedArrayBuffer };
const [store, watch] = [new StoreFile(dir), new Watch(memory)];

parentPort?.on('message', (request: { job: keyof typeof JOBS; argument: never } | null) => {
  if (request === null) {
    store.close();
    return parentPort?.close();
  }
  try {
    parentPort?.postMessage({ value: JOBS[request.job](store, request.argument, watch) });
  } catch (error) {
    parentPort?.postMessage({ problem: toProblem(error) });
  }
});
