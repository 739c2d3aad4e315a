import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { fileURLToPath } from 'node:url';
import { CONCURRENCY, loopfold, measure, type Measured, promptfoo, type Tool, type Work } from './runner/tools';

const THIS_FILE = fileURLToPath(import.meta.url);
const ISOLATED = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

const WORK: (Work & { name: string; samples: number })[] = [
  { name: 'One run from a cold start', runs: 1, delayMs: 0, samples: 5 },
  { name: '1,000 runs, instant mock', runs: 1000, delayMs: 0, samples: 3 },
  { name: '5,000 runs, instant mock', runs: 5000, delayMs: 0, samples: 1 },
  { name: '1,000 runs, 200 ms a call', runs: 1000, delayMs: 200, samples: 1 },
  { name: '5,000 runs, 200 ms a call', runs: 5000, delayMs: 200, samples: 1 },
];

async function median(tool: Tool, work: (typeof WORK)[number]): Promise<Measured> {
  const samples: Measured[] = [];
  while (samples.length < work.samples) samples.push(await measure(tool, work));
  return samples.sort((first, second) => first.wallS - second.wallS)[Math.floor(samples.length / 2)] as Measured;
}

function cells({ wallS, cpuS, peakMib }: Measured): string[] {
  return [`${wallS.toFixed(2)} s`, `${cpuS.toFixed(2)} s`, `${peakMib.toFixed(0)} MiB`];
}

function printRow(row: readonly string[]): void {
  console.log(`| ${row.join(' | ')} |`);
}

async function printTable(peer: Tool | null, only = ''): Promise<void> {
  const peerColumns = peer ? ['promptfoo', 'CPU', 'Memory', 'Times as fast', 'Share of its memory'] : [];
  const columns = ['Work', 'Loopfold', 'CPU', 'Memory', 'Over the ideal', ...peerColumns];
  printRow(columns);
  printRow(columns.map(() => '---'));
  for (const work of WORK.filter(({ name }) => name.includes(only))) {
    const ours = await median(loopfold, work);
    const theirs = peer && (await median(peer, work));
    const idealS = (Math.ceil(work.runs / CONCURRENCY) * work.delayMs) / 1000;
    const beside = theirs
      ? [
          ...cells(theirs),
          (theirs.wallS / ours.wallS).toFixed(1),
          `${((100 * ours.peakMib) / theirs.peakMib).toFixed(0)}%`,
        ]
      : [];
    printRow([work.name, ...cells(ours), idealS ? `${(100 * (ours.wallS / idealS - 1)).toFixed(1)}%` : '', ...beside]);
  }
}

/**
 * Measures the built command line. `PROMPTFOO` names the peer's program, installed anywhere. It reports to its makers
 * even with telemetry off, so it runs only where the sole network is loopback. `only` picks rows by part of their name.
 */
export async function benchRunner(only?: string): Promise<void> {
  const program = process.env.PROMPTFOO;
  if (!program) {
    console.log('Set PROMPTFOO to the path of its program to measure it too.\n');
    return printTable(null, only);
  }
  if (process.env.LOOPFOLD_BENCH_ISOLATED && Object.keys(networkInterfaces()).join() === 'lo')
    return printTable(promptfoo(realpathSync(program)), only);
  if (process.env.LOOPFOLD_BENCH_ISOLATED || spawnSync('unshare', [...ISOLATED, 'true']).status !== 0) {
    console.log('promptfoo is left out: `unshare` and `ip` could not make a loopback-only network here.\n');
    return printTable(null, only);
  }
  const { status } = spawnSync('unshare', [...ISOLATED, process.execPath, ...process.execArgv, THIS_FILE, only ?? ''], {
    env: { ...process.env, LOOPFOLD_BENCH_ISOLATED: '1' },
    stdio: 'inherit',
  });
  if (status !== 0) throw new Error('The runner benchmark failed.');
}

if (process.argv[1] === THIS_FILE) await benchRunner(process.argv[2]);
