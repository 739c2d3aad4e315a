import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../testing/folders';
import { applyToFolder, lastApply, recoverInterrupted, undoLastApply } from './apply';
import { prepareApply } from './prepare-apply';
import { agentFile, commitAll, git, INLINE_SERVER, SECRET, snapshot, variantOf } from './testing/projects';

const AGENT = '.claude/agents/audit.md';
const SKILL = '.claude/skills/audit/SKILL.md';
const alone = { companions: [], memo: null };
const foldEdits = (dir: string, agent = 'audit') => prepareApply(dir, variantOf(dir, agent)).edits;
const read = (dir: string, path: string) => readFileSync(join(dir, path), 'utf8');

test('a moved file keeps its mode, and undo restores bytes, modes, links and folders', () => {
  const dir = tempFolder({ [AGENT]: `\uFEFF${agentFile('audit').replaceAll('\n', '\r\n')}` });
  symlinkSync(AGENT, join(dir, 'audit.md'));
  chmodSync(join(dir, AGENT), 0o770);
  chmodSync(join(dir, '.claude/agents'), 0o750);
  const before = snapshot(dir);
  expect(applyToFolder(dir, foldEdits(dir), alone)).toEqual([AGENT, SKILL, 'audit.md']);
  expect(Object.keys(snapshot(dir))).toEqual(['.claude', '.claude/skills', '.claude/skills/audit', SKILL]);
  expect(statSync(join(dir, SKILL)).mode & 0o777).toBe(0o770);
  expect(statSync(join(dir, '.loopfold/undo')).mode & 0o777).toBe(0o700);
  expect(undoLastApply(dir, [])).toEqual([AGENT, 'audit.md', SKILL]);
  expect(snapshot(dir)).toEqual(before);
});

test('undo goes back through several applies, and leaves their companions', () => {
  const dir = tempFolder({ [AGENT]: agentFile('audit'), '.claude/agents/tax.md': agentFile('tax') });
  const first = snapshot(dir);
  const companions = [{ path: '.loopfold/plan.json', before: null, after: '{}' }];
  applyToFolder(dir, foldEdits(dir), { companions, memo: { step: 1 } });
  const second = snapshot(dir);
  applyToFolder(dir, foldEdits(dir, 'tax'), { companions: [], memo: { step: 2 } });
  expect(lastApply(dir)).toEqual({ memo: { step: 2 } });
  undoLastApply(dir, []);
  expect([snapshot(dir), lastApply(dir)]).toEqual([second, { memo: { step: 1 } }]);
  undoLastApply(dir, []);
  expect([snapshot(dir), lastApply(dir), read(dir, '.loopfold/plan.json')]).toEqual([first, null, '{}']);
  expect(() => undoLastApply(dir, [])).toThrow('No apply is left');
});

test.each([AGENT, SKILL])('apply refuses when %s changed after the diff', (path) => {
  const dir = tempFolder({ [AGENT]: agentFile('audit') });
  const edits = foldEdits(dir);
  writeFiles(dir, { [path]: 'mine' });
  const before = snapshot(dir);
  expect(() => applyToFolder(dir, edits, alone)).toThrow(path);
  expect([snapshot(dir), lastApply(dir)]).toEqual([before, null]);
});

test.each([AGENT, SKILL])('undo refuses when %s changed after the apply', (path) => {
  const dir = tempFolder({ [AGENT]: agentFile('audit') });
  applyToFolder(dir, foldEdits(dir), alone);
  writeFiles(dir, { [path]: 'mine' });
  const before = snapshot(dir);
  expect(() => undoLastApply(dir, [])).toThrow(path);
  expect(snapshot(dir)).toEqual(before);
});

test('undo keeps a file that was added to a folder that apply made', () => {
  const dir = tempFolder({ [AGENT]: agentFile('audit') });
  applyToFolder(dir, foldEdits(dir), alone);
  writeFiles(dir, { '.claude/skills/audit/notes.md': 'mine' });
  undoLastApply(dir, []);
  expect(readdirSync(join(dir, '.claude/skills/audit'))).toEqual(['notes.md']);
});

test('apply does not write through a link that leaves the project', () => {
  const [dir, outside] = [tempFolder({ [AGENT]: agentFile('audit') }), tempFolder()];
  symlinkSync(outside, join(dir, '.claude/skills'));
  expect(() => applyToFolder(dir, foldEdits(dir), alone)).toThrow('leads outside');
  expect([readdirSync(outside), existsSync(join(dir, AGENT))]).toEqual([[], true]);
});

test('a write that fails halfway takes the earlier ones back', () => {
  const dir = tempFolder({ [AGENT]: agentFile('audit'), blocked: 'a file' });
  const before = snapshot(dir);
  const edits = [...foldEdits(dir), { path: 'blocked/file.md', before: null, after: 'text' }];
  expect(() => applyToFolder(dir, edits, alone)).toThrow('ENOTDIR');
  expect([snapshot(dir), recoverInterrupted(dir)]).toEqual([before, null]);
});

test('looking for an interrupted apply writes nothing', () => {
  const dir = tempFolder();
  expect([recoverInterrupted(dir), lastApply(dir), readdirSync(dir)]).toEqual([null, null, []]);
});

test('a backup from a newer version is refused', () => {
  const dir = tempFolder();
  mkdirSync(join(dir, '.loopfold'));
  writeFiles(dir, { '.loopfold/undo/apply-1.json': '{"version":2}' });
  expect(() => undoLastApply(dir, [])).toThrow('newer Loopfold');
});

describe('a literal secret', () => {
  function applied(ignored: string, prepare = (_dir: string) => {}) {
    const dir = tempFolder({ [AGENT]: agentFile('audit', INLINE_SERVER), '.gitignore': ignored });
    commitAll(dir);
    prepare(dir);
    const { edits, notes } = prepareApply(dir, variantOf(dir, 'audit'));
    applyToFolder(dir, edits, alone);
    git(dir, 'add', '.');
    return { dir, notes: notes.join(), staged: git(dir, 'diff', '--cached', '--diff-filter=AM', '--no-renames') };
  }

  test('is masked in a tracked file, and kept in a private one until undo', () => {
    const { dir, notes, staged } = applied('');
    expect(staged).toContain('${TRACKER_TOKEN}');
    expect(staged + notes).not.toContain(SECRET);
    expect(notes).toContain('Set TRACKER_TOKEN');
    const stored = '.loopfold/undo/secrets.env';
    expect(read(dir, stored)).toBe(`export TRACKER_TOKEN='${SECRET}'\n`);
    expect(statSync(join(dir, stored)).mode & 0o777).toBe(0o600);
    undoLastApply(dir, []);
    expect([existsSync(join(dir, stored)), read(dir, AGENT).includes(SECRET)]).toEqual([false, true]);
  });

  test('moves unmasked into an ignored file', () => {
    expect(read(applied('.mcp.json').dir, '.mcp.json')).toContain(SECRET);
  });

  test('stays out of a file that is ignored and yet tracked', () => {
    const { dir } = applied('.mcp.json', (folder) => {
      writeFiles(folder, { '.mcp.json': '{}' });
      git(folder, 'add', '--force', '.mcp.json');
    });
    expect(read(dir, '.mcp.json')).toContain('${TRACKER_TOKEN}');
  });

  test('stays in the tracked file where it was', () => {
    const { dir } = applied('', (folder) => {
      writeFiles(folder, {
        '.mcp.json': JSON.stringify({ mcpServers: { other: { command: 'x', env: { KEY: SECRET } } } }),
      });
    });
    expect(JSON.parse(read(dir, '.mcp.json')).mcpServers.other.env.KEY).toBe(SECRET);
  });
});
