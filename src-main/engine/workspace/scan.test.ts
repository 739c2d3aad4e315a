import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { agent, agentPath } from '../../core/changes/testing/projects';
import { readProject } from '../../core/project/read-project';
import { tempFolder, writeFiles } from '../testing/folders';
import { SCAN_LIMITS, scanFolder } from './scan';

const pathsIn = (dir: string) => [...scanFolder(dir).files.keys()].sort();

describe('scanning a folder', () => {
  it('leaves out what git ignores, apart from definitions', () => {
    const dir = tempFolder({
      ...agent('a'),
      '.gitignore': '.claude\nbuild\n*.log\n!keep.log\n',
      'build/x.md': '',
      'node_modules/x/CLAUDE.md': '',
      'drop.log': '',
      'keep.log': '',
    });
    expect(pathsIn(dir)).toEqual([agentPath('a'), '.gitignore', 'keep.log']);
  });

  it('keeps the same tree until a file changes', () => {
    const dir = tempFolder({ ...agent('a'), ...agent('b') });
    const tree = scanFolder(dir);
    readProject(tree);
    expect(scanFolder(dir, tree)).toBe(tree);
    writeFiles(dir, agent('b', 'model: haiku'));
    const next = scanFolder(dir, tree);
    expect(next.files.get(agentPath('a'))).toBe(tree.files.get(agentPath('a')));
    expect(readProject(next).agents[1]?.model).toBe('haiku');
  });

  it('ends at link cycles and dead links', () => {
    const dir = tempFolder(agent('a'));
    const inAgents = (name: string) => join(dir, '.claude/agents', name);
    symlinkSync('..', inAgents('up'));
    symlinkSync('y.md', inAgents('x.md'));
    symlinkSync('x.md', inAgents('y.md'));
    symlinkSync('gone.md', inAgents('dead.md'));
    for (const name of ['north', 'south']) mkdirSync(inAgents(name));
    symlinkSync('../south', inAgents('north/next'));
    symlinkSync('../north', inAgents('south/next'));
    expect(pathsIn(dir)).toEqual([agentPath('a')]);
  });

  it('follows no link to a private or foreign file', () => {
    const [dir, other] = [tempFolder({ '.env': 'A=1' }), tempFolder({ 'notes.txt': 'Private' })];
    symlinkSync('.env', join(dir, 'env.md'));
    symlinkSync(join(other, 'notes.txt'), join(dir, 'notes.md'));
    expect(pathsIn(dir)).toEqual(['.env']);
  });
});

describe('the limits', () => {
  it('names a file that is too large or not UTF-8, and reads the rest', () => {
    const dir = tempFolder({ ...agent('a'), ...agent('big') });
    truncateSync(join(dir, agentPath('big')), SCAN_LIMITS.textBytes + 1);
    writeFileSync(join(dir, agentPath('wide')), Buffer.from('\uFEFF---\nname: wide', 'utf16le'));
    const { agents, diagnostics } = readProject(scanFolder(dir));
    expect(agents.map(({ name }) => name)).toEqual(['a']);
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining('larger than 8 MiB'),
      expect.stringContaining('not UTF-8'),
    ]);
  });

  it('refuses a folder that is nested too deeply', () => {
    expect(pathsIn(tempFolder({ [`${'a/'.repeat(SCAN_LIMITS.depth)}x`]: '' }))).toHaveLength(1);
    expect(() => scanFolder(tempFolder({ [`${'a/'.repeat(SCAN_LIMITS.depth + 1)}x`]: '' }))).toThrow(
      'more than 64 levels',
    );
  });

  it('refuses a folder with too many files', () => {
    const dir = tempFolder({ a: '', b: '', 'c/d': '' });
    expect(scanFolder(dir, undefined, { ...SCAN_LIMITS, files: 3 }).files.size).toBe(3);
    expect(() => scanFolder(dir, undefined, { ...SCAN_LIMITS, files: 2 })).toThrow('more than 2 files');
  });

  it('refuses links that multiply the folders to walk', () => {
    const dir = tempFolder(agent('a'));
    for (let level = 0; level < 30; level++) {
      mkdirSync(join(dir, `agents/${level}`), { recursive: true });
      for (const name of ['x', 'y']) symlinkSync(`../${level + 1}`, join(dir, `agents/${level}/${name}`));
    }
    expect(() => scanFolder(dir, undefined, { ...SCAN_LIMITS, files: 500 })).toThrow('more than 500 files');
  });
});
