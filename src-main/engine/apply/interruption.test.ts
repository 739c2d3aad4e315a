import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { tmpdir } from 'node:os';
import { tempFolder } from '../testing/folders';
import { applyToFolder, lastApply, recoverInterrupted } from './apply';
import { snapshot } from './testing/projects';

const edits = [
  { path: 'old/link.md', before: 'one', after: null },
  { path: 'kept.md', before: 'one', after: 'two' },
  { path: 'new/file.md', before: null, after: 'three' },
];
const plan = (before: string, after: string) => [{ path: '.loopfold/plan.json', before, after }];
let script: string;

beforeAll(async () => {
  const outDir = mkdtempSync(join(tmpdir(), 'loopfold-child-'));
  const ssr = join(import.meta.dirname, 'testing/interrupted.ts');
  const rolldownOptions = { output: { entryFileNames: 'child.mjs' } };
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: { ssr, outDir, rolldownOptions },
  });
  script = join(outDir, 'child.mjs');
  return () => rmSync(outDir, { recursive: true });
});

function project(isApplied = false) {
  const dir = tempFolder({ 'kept.md': 'one', 'old/link.md': '', '.loopfold/plan.json': 'full' });
  rmSync(join(dir, 'old/link.md'));
  symlinkSync('../kept.md', join(dir, 'old/link.md'));
  if (isApplied) applyToFolder(dir, edits, { companions: plan('full', 'empty'), memo: 'child' });
  return dir;
}

function stateOf(dir: string) {
  return { files: snapshot(dir), plan: readFileSync(join(dir, '.loopfold/plan.json'), 'utf8'), last: lastApply(dir) };
}

function runKilled(dir: string, stopAt: number, isUndo = false) {
  const job = isUndo ? { companions: plan('empty', 'full') } : { edits, companions: plan('full', 'empty') };
  return spawnSync(process.execPath, [script, JSON.stringify({ ...job, dir, stopAt, signal: 'SIGKILL' })]);
}

test.each(['apply', 'undo'])('an %s killed before any one of its writes is all or nothing', (action) => {
  const isUndo = action === 'undo';
  const [start, end] = [stateOf(project(isUndo)), stateOf(project(!isUndo))];
  let halfway = 0;
  for (let stopAt = 1; ; stopAt++) {
    const dir = project(isUndo);
    const { signal, status } = runKilled(dir, stopAt, isUndo);
    if (signal === null) {
      expect([status, stateOf(dir)]).toEqual([0, end]);
      break;
    }
    const isMixed = ![start, end].some((state) => expect.objectContaining(state).asymmetricMatch(stateOf(dir)));
    const sentence = recoverInterrupted(dir);
    if (isMixed) expect(sentence).toContain(`An ${action} was interrupted`);
    halfway += Number(isMixed);
    expect([start, end]).toContainEqual(stateOf(dir));
    expect(recoverInterrupted(dir)).toBeNull();
  }
  expect(halfway).toBeGreaterThan(5);
});

test('recovery keeps an edit made after the crash, and names it', () => {
  let dir = project();
  for (let stopAt = 1; readFileSync(join(dir, 'kept.md'), 'utf8') === 'one'; stopAt++)
    runKilled((dir = project()), stopAt);
  writeFileSync(join(dir, 'kept.md'), 'mine');
  expect(recoverInterrupted(dir)).toContain('`kept.md`');
  expect(snapshot(dir)).toEqual({ ...snapshot(project()), 'kept.md': expect.stringContaining('mine') });
});

test('an apply in progress is neither joined nor rolled back', async () => {
  const dir = project();
  const job = { dir, edits, companions: plan('full', 'empty'), stopAt: 14, signal: 'SIGSTOP' };
  const child = spawn(process.execPath, [script, JSON.stringify(job)]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const during = snapshot(dir);
  expect(during).not.toEqual(snapshot(project()));
  expect(recoverInterrupted(dir)).toBeNull();
  expect(() => applyToFolder(dir, edits, { companions: [], memo: null })).toThrow('Another Loopfold process');
  expect(snapshot(dir)).toEqual(during);
  const waking = setInterval(() => child.kill('SIGCONT'), 20);
  await once(child, 'exit');
  clearInterval(waking);
  expect(stateOf(dir)).toEqual(stateOf(project(true)));
});
