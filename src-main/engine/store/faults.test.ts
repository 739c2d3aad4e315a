import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROOT, tempFolder } from '../testing/folders';
import { agentFile, tasksFile } from '../testing/harness';
import { largeTraffic, openProject, sessionFiles } from '../traffic/testing/transcripts';
import { StoreFile } from './store-file';
import { runUnprivileged } from './testing/unprivileged';

const NOBODY = '65534';
const isWindows = process.platform === 'win32';
const storeOf = (dir) => join(dir, '.loopfold/runs.db');

function startImport(args, before = []) {
  const [program, ...rest] = [
    ...before,
    process.execPath,
    '--import',
    'tsx',
    join(import.meta.dirname, 'testing/import-process.ts'),
    ...args,
  ];
  const child = spawn(program, rest, { cwd: ROOT });
  const ended = Promise.all([text(child.stdout), once(child, 'exit')]).then(([output]) => output && JSON.parse(output));
  return { child, ended };
}

/** Checks that every conversation is whole, and gives their number. */
function soundConversations(dir) {
  const store = new StoreFile(dir);
  expect(store.select('PRAGMA integrity_check')).toEqual(store.exists ? [{ integrity_check: 'ok' }] : []);
  const count = store.count('conversations');
  for (const table of [
    'recordings',
    'conversation_facts',
    'conversation_texts',
    '(SELECT DISTINCT conversation FROM marks)',
  ])
    expect(store.count(table)).toBe(count);
  store.close();
  return count;
}

async function expectImportCompletes(dir, { logs, ...totals }) {
  const { engine } = await openProject(dir);
  await engine.importTraffic([logs]);
  expect(await engine.getTraffic()).toMatchObject(totals);
}

test('imports that are killed at random moments leave whole conversations, and the next one ends exact', async () => {
  const [dir, traffic] = [tempFolder(), largeTraffic(400)];
  const counts = [];
  for (const delay of await fc.sample(fc.noBias(fc.integer({ min: 0, max: 120 })), { seed: 8, numRuns: 5 })) {
    const { child, ended } = startImport([dir, traffic.logs]);
    await Promise.race([once(child.stderr, 'data').then(() => sleep(delay)), ended]);
    child.kill('SIGKILL');
    await ended;
    counts.push(soundConversations(dir));
  }
  expect(counts).toEqual(counts.toSorted((first, second) => first - second));
  await expectImportCompletes(dir, traffic);
});

test('two processes that import at once, while a third reads, store everything once', async () => {
  const [dir, { logs, ...totals }] = [tempFolder(), largeTraffic()];
  const { engine } = await openProject(dir);
  const both = Promise.all([startImport([dir, logs]).ended, startImport([dir, logs]).ended]);
  while (!(await Promise.race([both, sleep(50)]))) {
    const { conversations, tokens } = await engine.getTraffic();
    expect(tokens.output).toBe(35 * conversations);
  }
  expect(await both).toEqual([{}, {}]);
  expect(await engine.getTraffic()).toMatchObject(totals);
});

test.skipIf(isWindows)(
  'a disk that fills up stops the import with a next step, and keeps what was stored',
  async () => {
    const [dir, traffic] = [tempFolder(), largeTraffic()];
    // A limit on the size of files fails a write as a full disk does, and needs no privilege.
    const problem = await startImport([dir, traffic.logs], ['sh', '-c', 'ulimit -f 8000; exec "$@"', 'sh']).ended;
    expect(problem).toMatchObject({ code: 'store-failed', nextStep: expect.stringContaining('Free some disk space') });
    expect(soundConversations(dir)).toBeGreaterThan(0);
    await expectImportCompletes(dir, traffic);
  },
);

test.skipIf(isWindows).each(['a project', 'a store'])(
  '%s in a read-only folder says so, and is unharmed',
  async (kind) => {
    const [dir, logs] = [tempFolder(), tempFolder(sessionFiles('s2', []))];
    if (kind === 'a store') await startImport([dir, tempFolder(sessionFiles('s1', []))]).ended;
    const folders = kind === 'a store' ? [dir, join(dir, '.loopfold')] : [dir];
    if (kind === 'a store') chmodSync(storeOf(dir), 0o444);
    for (const folder of [...folders, logs]) chmodSync(folder, 0o555);
    const problem = await startImport([dir, logs, ...(process.getuid() === 0 ? [NOBODY] : [])]).ended;
    for (const folder of [...folders, logs]) chmodSync(folder, 0o755);
    expect(problem).toMatchObject({ code: 'store-failed', nextStep: expect.stringContaining('writable') });
    expect(soundConversations(dir)).toBe(kind === 'a store' ? 1 : 0);
  },
);

test.skipIf(isWindows)('a store in a read-only folder is read, and is written once the folder allows it', () => {
  const [sound, dir] = [new StoreFile(tempFolder()), tempFolder({ '.loopfold/.gitignore': '' })];
  sound.execute("INSERT INTO listings VALUES ('a', '[]')");
  sound.select('PRAGMA wal_checkpoint(TRUNCATE)');
  copyFileSync(sound.file, storeOf(dir));
  sound.close();
  const seen = runUnprivileged(
    [dir],
    `import 'libsql';
    import { chmodSync } from 'node:fs';
    import { StoreFile } from './src-main/engine/store/store-file.ts';
    const store = new StoreFile(dirs[0]);
    const seen = [];
    for (const mode of [0o555, 0o755]) {
      chmodSync(dirs[0] + '/.loopfold', mode);
      try {
        store.execute("INSERT INTO listings VALUES ('b', '[]')");
      } catch (error) {
        seen.push(error.problem.nextStep);
      }
      seen.push(store.count('listings'));
    }
    console.log(JSON.stringify(seen));`,
  );
  expect(seen).toEqual([expect.stringContaining('writable'), 1, 2]);
});

const PROJECT = {
  '.claude/agents/orders.md': agentFile('orders'),
  '.loopfold/tasks.yaml': tasksFile({ id: 'one', turns: ['Hi'] }),
};

async function expectUsableWithout(dir, code) {
  const { engine } = await openProject(dir);
  await engine.addChange({ kind: 'fold', agent: 'orders' });
  await engine.saveTasks([{ id: 'two', turns: ['Bye'], tags: [], fixtures: [], checks: {} }]);
  const { steps } = await engine.getProject();
  expect(steps).toHaveLength(2);
  await engine.getVariant(steps[1].id);
  await engine.inspect();
  expect((await engine.getTasks()).tasks).toHaveLength(2);
  const failure = { problem: { code, file: storeOf(dir) } };
  await expect(engine.getTraffic()).rejects.toMatchObject(failure);
  await expect(engine.importTraffic([tempFolder(sessionFiles('s', []))])).rejects.toMatchObject(failure);
  await expect(engine.prune({ olderThanDays: 0 })).rejects.toMatchObject(failure);
  await engine.close();
}

test.each([
  ['is no database', () => Buffer.from('Not a database. '.repeat(100))],
  ['is cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['has its pages overwritten', (bytes) => bytes.fill(7, 16_384)],
])('with a store that %s, the plan and tasks still work', async (_, damage) => {
  const [sound, dir] = [tempFolder(), tempFolder(PROJECT)];
  const store = new StoreFile(sound);
  store.execute("INSERT INTO listings VALUES ('a', '[]')");
  store.select('PRAGMA wal_checkpoint(TRUNCATE)');
  writeFileSync(storeOf(dir), damage(readFileSync(store.file)));
  store.close();
  await expectUsableWithout(dir, 'store-failed');
});

test.each([
  ['closed', ['']],
  ['left with a log', ['', '-wal']],
])('a store that a newer version %s stays the same, byte for byte', async (_, endings) => {
  const [newer, dir] = [new StoreFile(tempFolder()), tempFolder(PROJECT)];
  newer.execute('PRAGMA user_version = 99');
  if (endings.length === 1) newer.select('PRAGMA wal_checkpoint(TRUNCATE)');
  for (const ending of endings) copyFileSync(newer.file + ending, storeOf(dir) + ending);
  await expectUsableWithout(dir, 'store-too-new');
  // A connection is finally closed only when its process ends.
  expect(await startImport([dir, tempFolder(sessionFiles('s', []))]).ended).toMatchObject({ code: 'store-too-new' });
  for (const ending of endings)
    expect(readFileSync(storeOf(dir) + ending).equals(readFileSync(newer.file + ending))).toBe(true);
  newer.close();
});
