import { deepStrictEqual } from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const CLI = resolve(import.meta.dirname, '../out/main/cli.js');
const MAKER = process.env.MAKE_TRANSCRIPTS ?? resolve(import.meta.dirname, '../../shared/tools/make-transcripts.mjs');
const ROUNDS = 3;

/** Notes the process's resources, and the longest time for which its main thread did not answer once a worker had started. */
const OBSERVER = `if (require('node:worker_threads').isMainThread) {
  const delays = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 5 });
  process.once('worker', () => delays.enable());
  process.on('exit', () => require('node:fs').writeFileSync(
    __dirname + '/usage.json', JSON.stringify({ ...process.resourceUsage(), pauseMs: delays.max / 1e6 })));
}`;

type Figures = Record<'peer' | 'totals' | 'stored' | 'again' | 'cpu' | 'mib' | 'pauseMs', number>;

async function timed(
  home: string,
  program: string,
  args: string[],
): Promise<{ output: string; firstLineS: number; wallS: number }> {
  const began = performance.now();
  const since = (): number => (performance.now() - began) / 1000;
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, HOME: home, CLAUDE_CONFIG_DIR: join(home, 'claude') },
  });
  let firstLineS = NaN;
  child.stderr.once('data', () => (firstLineS = since()));
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  if (code !== 0) throw new Error(`${program} ended with ${code}: ${output.slice(0, 500)}`);
  return { output, firstLineS, wallS: since() };
}

async function round(home: string, tokens: Record<string, unknown>): Promise<Figures> {
  const project = mkdtempSync(join(home, 'project-'));
  const args = ['--require', join(home, 'observer.cjs'), CLI, 'import', project, join(home, 'claude'), '--json'];
  const peer = process.env.CCUSAGE ? await timed(home, process.env.CCUSAGE, ['daily', '--offline', '--json']) : null;
  const first = await timed(home, process.execPath, args);
  const usage = JSON.parse(readFileSync(join(home, 'usage.json'), 'utf8')) as NodeJS.ResourceUsage & {
    pauseMs: number;
  };
  const second = await timed(home, process.execPath, args);
  for (const { output } of [first, second]) deepStrictEqual((JSON.parse(output) as { tokens: unknown }).tokens, tokens);
  rmSync(project, { recursive: true });
  return {
    peer: peer?.wallS ?? NaN,
    totals: first.firstLineS,
    stored: first.wallS,
    again: second.wallS,
    cpu: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    mib: usage.maxRSS / 1024,
    pauseMs: usage.pauseMs,
  };
}

function printTable(rounds: Figures[]): void {
  const median = (name: keyof Figures): number =>
    rounds.map((figures) => figures[name]).sort((first, second) => first - second)[ROUNDS >> 1] ?? NaN;
  const time = (name: keyof Figures): string[] =>
    [`${median(name).toFixed(2)} s`, `${(median(name) / median('peer')).toFixed(2)}`].map((cell) =>
      cell.startsWith('NaN') ? '' : cell,
    );
  const rows = [
    ['Measure', 'Median', 'Times ccusage’s time', 'Target'],
    ['---', '---', '---', '---'],
    ['ccusage', ...time('peer'), ''],
    ['Totals on screen', ...time('totals'), '1.5'],
    ['Everything stored', ...time('stored'), '5'],
    ['Second import', ...time('again'), '0.33'],
    ['CPU time of the first', `${median('cpu').toFixed(2)} s`, '', ''],
    ['Peak memory', `${median('mib').toFixed(0)} MiB`, '', '400 MiB'],
    ['Longest pause of the main thread', `${median('pauseMs').toFixed(0)} ms`, '', ''],
  ];
  for (const row of rows) console.log(`| ${row.join(' | ')} |`);
}

/** Measures the built command line, and checks its totals. `CCUSAGE` names the peer's program, installed anywhere. */
export async function benchImport(megabytes = 500): Promise<void> {
  if (!existsSync(MAKER)) return console.log('Skipped: set MAKE_TRANSCRIPTS to the path of make-transcripts.mjs.');
  if (!process.env.CCUSAGE) console.log('Set CCUSAGE to the path of its program to measure it too.\n');
  const home = mkdtempSync(join(tmpdir(), 'loopfold-bench-'));
  try {
    mkdirSync(join(home, 'claude'));
    writeFileSync(join(home, 'observer.cjs'), OBSERVER);
    const made = execFileSync(process.execPath, [MAKER, join(home, 'claude'), String(megabytes)], { encoding: 'utf8' });
    const { input, output, cacheCreate: cacheWrite, cacheRead, files } = JSON.parse(made) as Record<string, number>;
    const rounds: Figures[] = [];
    while (rounds.length < ROUNDS) rounds.push(await round(home, { input, output, cacheWrite, cacheRead }));
    console.log(`${megabytes} MB in ${files} files\n`);
    printTable(rounds);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await benchImport(Number(process.argv[2] ?? 500));
