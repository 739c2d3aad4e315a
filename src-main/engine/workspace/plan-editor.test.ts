import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeFiles } from '../testing/folders';
import { agentFile, openEngine } from '../testing/harness';

const project = {
  'CLAUDE.md': 'One.\nTwo.\nThree.\nFour.\nFive.\nSix.\n',
  ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`.claude/agents/${name}.md`, agentFile(name)])),
};
const idsOf = async (engine) =>
  (await engine.getProject()).steps.slice(1).map(({ id, problem }) => (problem ? `${id}: ${problem.code}` : id));
const edit = (path, text) => ({ kind: 'edit', files: [{ path, text }] });

describe('the plan', () => {
  it('writes nothing on opening, leaves the user’s files alone, and survives a restart', async () => {
    const { engine, dir, reopen } = await openEngine(project);
    await engine.getProject();
    await engine.previewChange({ kind: 'fold', agent: 'a' });
    expect(readdirSync(dir).sort()).toEqual(['.claude', 'CLAUDE.md']);
    await engine.addChange({ kind: 'merge', agents: ['a', 'b'] });
    await engine.addChange({ kind: 'fold', agent: 'a-b' });
    expect(readdirSync(join(dir, '.claude/agents'))).toEqual(['a.md', 'b.md', 'c.md']);
    expect((await (await reopen()).inspect()).skills).toEqual([{ name: 'a-b', path: '.claude/skills/a-b/SKILL.md' }]);
  });

  it('undoes and redoes additions, moves and removals', async () => {
    const { engine } = await openEngine(project);
    await engine.addChange({ kind: 'merge', agents: ['a', 'b'] });
    await engine.addChange({ kind: 'fold', agent: 'a-b' });
    await engine.moveChange('fold-a-b', 0);
    expect(await idsOf(engine)).toEqual(['fold-a-b: unknown-agent', 'merge-a-b']);
    await engine.removeChange('merge-a-b');
    await engine.undoPlan();
    await engine.undoPlan();
    expect(await idsOf(engine)).toEqual(['merge-a-b', 'fold-a-b']);
    await engine.redoPlan();
    expect(await idsOf(engine)).toEqual(['fold-a-b: unknown-agent', 'merge-a-b']);
  });

  it('replays on changed files, and keeps a change that no longer fits', async () => {
    const { engine, dir, reopen } = await openEngine(project);
    await engine.addChange(edit('CLAUDE.md', project['CLAUDE.md'].replace('Six', 'Last')));
    await engine.addChange({ kind: 'fold', agent: 'c' });
    writeFiles(dir, { 'CLAUDE.md': `Zero.\n${project['CLAUDE.md']}` });
    rmSync(join(dir, '.claude/agents/c.md'));
    const later = await reopen();
    expect(await later.readFile('edit-claude-md', 'CLAUDE.md')).toBe(
      'Zero.\nOne.\nTwo.\nThree.\nFour.\nFive.\nLast.\n',
    );
    expect(await idsOf(later)).toEqual(['edit-claude-md', 'fold-c: unknown-agent']);
    await expect(later.previewApply()).rejects.toThrow('no longer fits');
  });

  it('keeps a change that another process added', async () => {
    const { engine, reopen } = await openEngine(project);
    await (await reopen()).addChange({ kind: 'fold', agent: 'a' });
    await engine.addChange({ kind: 'fold', agent: 'b' });
    expect(await idsOf(engine)).toEqual(['fold-a', 'fold-b']);
  });

  it.each([
    '../outside.md',
    '/etc/hosts',
    '.git/config',
    '.env.local',
    '.loopfold/plan.json',
    '.claude',
    'CLAUDE.md/inside',
  ])('refuses to edit %s', async (path) => {
    const { engine } = await openEngine(project);
    await expect(engine.addChange(edit(path, 'text'))).rejects.toMatchObject({
      problem: { code: expect.stringMatching(/outside-project|private-file|path-taken/) },
    });
  });

  it('leaves a plan from a newer version untouched', async () => {
    const files = { ...project, '.loopfold/plan.json': '{"version": 2, "steps": []}' };
    await expect(openEngine(files)).rejects.toMatchObject({ problem: { nextStep: 'Update Loopfold.' } });
  });

  it('stores a secret masked, and gives the variant its real value', async () => {
    const config = (env) => JSON.stringify({ mcpServers: { crm: { command: 'crm', env } } }, null, 2);
    const { engine, dir, reopen } = await openEngine({
      ...project,
      '.mcp.json': config({ CRM_TOKEN: 'old-secret-1234' }),
    });
    const text = config({ CRM_TOKEN: 'old-secret-1234', OTHER_KEY: 'new-secret-5678' });
    const preview = await engine.addChange(edit('.mcp.json', text));
    const stored = readFileSync(join(dir, '.loopfold/plan.json'), 'utf8');
    expect(stored).toContain('${OTHER_KEY}');
    expect(stored + JSON.stringify(preview.edits)).not.toMatch(/-secret-/);
    expect(await (await reopen()).readFile(preview.variant, '.mcp.json')).toBe(text);
  });
});

describe('apply and undo', () => {
  const tasks = '# Ours.\nversion: 1\ntasks:\n  - id: t\n    turns: Hi # short\n    checks:\n      agents: [a, b, c]\n';

  it('move the plan into the files and back, with the tasks’ route checks', async () => {
    const { engine, dir } = await openEngine({ ...project, '.loopfold/tasks.yaml': tasks });
    const tasksNow = () => readFileSync(join(dir, '.loopfold/tasks.yaml'), 'utf8');
    await engine.addChange({ kind: 'merge', agents: ['a', 'b'] });
    await engine.addChange({ kind: 'fold', agent: 'c' });
    const { warnings, fingerprint } = await engine.previewApply();
    expect(warnings).toEqual(['Merge a + b has not been checked.', 'Fold c has not been checked.']);
    await engine.apply(fingerprint);
    expect(await idsOf(engine)).toEqual([]);
    expect(tasksNow()).toBe(tasks.replace('[a, b, c]', '[a-b]\n      skills: [c]'));

    await engine.undoApply();
    expect(await idsOf(engine)).toEqual(['merge-a-b', 'fold-c']);
    expect([tasksNow(), readdirSync(join(dir, '.claude'))]).toEqual([tasks, ['agents']]);
  });

  it('refuse when a file changed after the diff was shown', async () => {
    const { engine, dir } = await openEngine(project);
    await engine.addChange({ kind: 'fold', agent: 'a' });
    const { fingerprint } = await engine.previewApply();
    writeFiles(dir, { '.claude/agents/a.md': agentFile('a', '', 'Edited meanwhile.') });
    await expect(engine.apply(fingerprint)).rejects.toMatchObject({ problem: { code: 'changed-since' } });
  });
});
