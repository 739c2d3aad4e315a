import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { summarise } from '../../core/trace/summary';
import { tempFolder } from '../testing/folders';
import { openProject, sessionFiles } from '../traffic/testing/transcripts';
import { searchRuns } from './run-search';
import { RunStore } from './run-store';

const [OLD, NOW] = ['2020-01-01T00:00:00.000Z', new Date().toISOString()];

function storeWith(dir, ...runs) {
  const store = new RunStore(dir);
  onTestFinished(() => store.close());
  store.addRuns(
    runs.map(({ at = NOW, taskId = 'a', variant = 'baseline', event = {} }, repeat) => [
      { setup: 's', task: taskId, repeat },
      { at, origin: { taskId, variant }, summary: summarise([]), events: JSON.stringify([event]) },
    ]),
  );
  return store;
}

test('prunes by age and kind, gives the space back, and leaves the backups of Apply', async () => {
  const { engine, dir } = await openProject(tempFolder({ '.loopfold/undo/1/CLAUDE.md': 'Before' }));
  const store = storeWith(dir, { at: OLD, event: { text: 'x'.repeat(2e6) } }, {});
  const old = sessionFiles('old', ['a'], { start: OLD, question: 'a private matter', padding: 'y'.repeat(300_000) });
  const logs = tempFolder({ ...old, ...sessionFiles('new', [], { start: NOW }) });
  await engine.importTraffic([logs]);
  store.select('PRAGMA wal_checkpoint(TRUNCATE)');
  expect(await engine.previewPrune({ olderThanDays: 30 })).toMatchObject({
    runs: 1,
    conversations: 1,
    held: { runs: 2, conversations: 2 },
  });

  expect(await engine.prune({ olderThanDays: 30, only: 'traffic' })).toMatchObject({ runs: 0, conversations: 1 });
  const { runs, bytesFreed } = await engine.prune({ olderThanDays: 30 });
  expect([runs, bytesFreed > 1.9e6, store.bytes < 400_000]).toEqual([1, true, true]);
  expect(store.runs('s')).toMatchObject([{ at: NOW }]);
  expect((await engine.getTraffic()).conversations).toBe(1);
  expect(await engine.importTraffic([logs])).toMatchObject({ added: 1, files: { unchanged: 1 } });

  expect(await engine.prune({ olderThanDays: 0 })).toMatchObject({ runs: 1, conversations: 2 });
  expect(readFileSync(store.file, 'latin1')).not.toContain('a private matter');
  expect(readFileSync(join(dir, '.loopfold/undo/1/CLAUDE.md'), 'utf8')).toBe('Before');
});

test('pruning a project with no store creates none', async () => {
  const { engine, dir } = await openProject();
  expect(await engine.prune({ olderThanDays: 0 })).toEqual({ runs: 0, conversations: 0, bytesFreed: 0 });
  await expect(engine.prune({ olderThanDays: -1 })).rejects.toMatchObject({ problem: { code: 'bad-age' } });
  expect(existsSync(join(dir, '.loopfold'))).toBe(false);
});

test('runs are found by task, variant and what happened in them', () => {
  const store = storeWith(
    tempFolder(),
    { event: { text: 'Say "Get_Order"' } },
    { taskId: 'b', event: { sent: 'get_order' } },
    { variant: 'fold', event: { text: 'getXorder' } },
  );
  expect(searchRuns(store, { offset: 1, limit: 1 })).toEqual({ total: 3, ids: [2] });
  expect(searchRuns(store, { taskId: 'a', variant: 'fold' }).ids).toEqual([3]);
  expect(searchRuns(store, { text: 'get_order"' }).ids).toEqual([1]);
  expect(searchRuns(store, { text: 'get_order' }).ids).toEqual([1]);
});
