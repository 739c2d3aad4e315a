import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createEngine } from '../src-main/engine/engine';
import { StoreFile } from '../src-main/engine/store/store-file';

const RESOURCES = resolve(import.meta.dirname, '../resources');
const AGENTS = ['orders', 'shipping', 'returns', 'account', 'claims'];

/** Copies of real runs, as if made a year ago for earlier states of the project. */
function padWithOldRuns(dir: string, runs: number): number {
  const store = new StoreFile(dir);
  const real = store.count('runs');
  for (let held = real; held < runs; held += real) {
    store.transaction(() => {
      store.execute(
        `INSERT INTO runs SELECT id + ?1, setup || ?1, task, repeat, date(at, '-1 year'), retired, origin, summary
        FROM runs WHERE id <= min(?2, ?3 - ?1)`,
        held,
        real,
        runs,
      );
      store.execute(
        'INSERT INTO traces SELECT run + ?1, events FROM traces WHERE run <= min(?2, ?3 - ?1)',
        held,
        real,
        runs,
      );
      store.execute(
        `INSERT INTO sessions (record) SELECT json_set(record, '$.at', '2020', '$.sides', json('[]')) FROM sessions LIMIT 1`,
      );
    });
  }
  const { bytes } = store;
  store.close();
  return bytes;
}

function kitTraces(count: number): string {
  const rows = Array.from({ length: 2 * count }, (_, index) => {
    const agent = AGENTS[(index + (index >> 3)) % AGENTS.length];
    return JSON.stringify({ trace_id: index >> 1, ts: 1.76e9 + index, agent, duration_ms: 900 });
  });
  return rows.join('\n');
}

async function measure(size: number): Promise<Map<string, string>> {
  const home = mkdtempSync(join(tmpdir(), 'loopfold-bench-'));
  const dir = join(home, 'project');
  const events = { changed: () => {}, progress: () => {}, activity: () => {} };
  const engine = createEngine({
    events,
    env: { PATH: process.env.PATH, HOME: home, LOOPFOLD_HOME: home },
    resourcesDir: RESOURCES,
  });
  const figures = new Map<string, string>();
  const time = async (name: string, work: () => Promise<unknown>): Promise<void> => {
    const began = performance.now();
    await work();
    figures.set(name, `${((performance.now() - began) / 1000).toFixed(2)} s`);
  };
  const open = async (): Promise<unknown> => engine.getVariant((await engine.openProject(dir)).steps[0]?.id ?? '');
  try {
    cpSync(join(RESOURCES, 'samples/support-desk'), dir, { recursive: true });
    await engine.loadProject(dir);
    await engine.trustServers((await engine.listServers()).map((server) => ({ ...server, trusted: true })));
    await engine.run({ mode: 'eval', repeats: 4 });
    await engine.closeProject();
    figures.set('Size of the runs', `${(padWithOldRuns(dir, size) / 1e6).toFixed(0)} MB`);
    await time('Open the project, with its figures', open);
    await time('List the runs', () => engine.listRuns());
    await time('Search every run’s trace', () => engine.listRuns('no such words'));
    writeFileSync(join(home, 'traces.jsonl'), kitTraces(size));
    await time('Import the conversations', () => engine.importTraffic([join(home, 'traces.jsonl')]));
    await time('Open the project, with both', open);
    await time('Totals and chains', () => engine.getTraffic());
    await time('A filtered page of conversations', () =>
      engine.listConversations({ agent: 'orders', text: 'shipping' }),
    );
    await time('Cover my traffic', () => engine.coverTraffic());
    await time('Prune what is old', () => engine.prune({ olderThanDays: 30 }));
    figures.set(
      'Size after pruning',
      `${((await engine.previewPrune({ olderThanDays: 30 })).bytes / 1e6).toFixed(0)} MB`,
    );
    return figures;
  } finally {
    await engine.close();
    rmSync(home, { recursive: true, force: true });
  }
}

/** The sample, with this many runs and as many imported conversations. Its servers must have been built. */
export async function benchStore(sizes = [10_000, 100_000]): Promise<void> {
  const columns: Map<string, string>[] = [];
  for (const size of sizes) columns.push(await measure(size));
  const head = ['Work', ...sizes.map((size) => size.toLocaleString('en'))];
  const rows = [...(columns[0]?.keys() ?? [])].map((name) => [name, ...columns.map((column) => column.get(name))]);
  for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  await benchStore(process.argv.length > 2 ? process.argv.slice(2).map(Number) : undefined);
