import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { agent, agentPath } from '../../core/changes/testing/projects';
import { snapshot } from '../apply/testing/projects';
import { createEngine } from '../engine';
import { copyOf, QUIRKS, ROOT, tempFolder, writeFiles } from '../testing/folders';
import { call, openEngine, openingOf, resultsOf, tasksFile } from '../testing/harness';

const ROUTER = join(ROOT, 'fixtures/hand-written-router');
const open = (files: string | Record<string, string>, server = {}, env = {}) =>
  openEngine(files, server, { trust: false, env });

describe('fixes', () => {
  it('make every quirk load, as an edit that leaves the folder alone', async () => {
    const { engine, dir } = await open(copyOf(QUIRKS));
    const [before, { agents }] = [snapshot(dir), await engine.inspect()];
    await engine.addChange(await engine.proposeFix());
    const after = await engine.inspect();
    expect(after.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    const planner = (list: typeof agents) => list.find(({ name }) => name === 'shelf-planner');
    expect(planner(after.agents)).toEqual({ ...planner(agents), loads: true });
    expect(snapshot(dir)).toEqual(before);
  });

  it('each settle their own finding', async () => {
    const dir = copyOf(QUIRKS);
    writeFiles(dir, {
      ...agent('a:b'),
      [agentPath('late')]: '\r\n---\r\nname: late\r\ndescription: Late.\r\n---\r\n',
      [agentPath('open')]: '---\nname: open\ndescription: Open.\n\nBody\n',
      [agentPath('cased')]: '---\nName: cased\ndescription: "Unclosed\n---\nsubagent_type: "Fine_Checker"\n',
      '.claude/skills/group/deep/SKILL.md': 'Deep.',
    });
    const { engine } = await open(dir);
    const fixable = (await engine.getLoadReport()).findings.filter(({ fix }) => fix);
    expect(new Set(fixable.map(({ code }) => code)).size).toBe(15);
    for (const { id } of fixable.filter(({ path }) => !path.includes('book-mender'))) {
      await engine.addChange(await engine.proposeFix([id]));
      expect((await engine.getLoadReport()).findings.find((finding) => finding.id === id)?.isSettled, id).toBe(true);
      await engine.undoPlan();
    }
  });

  it('say when there is nothing to fix', async () => {
    await expect((await open(agent('a'))).engine.proposeFix()).rejects.toThrow('No error or warning');
  });
});

it('reads user-level definitions on request, and never changes or exports them', async () => {
  const home = tempFolder({
    ...agent('mine', '', 'Ask the `a` agent.'),
    ...agent('a'),
    '.claude/skills/notes/SKILL.md': 'Notes.',
  });
  const { engine } = await open({ ...agent('a'), ...agent('b') }, {}, { CLAUDE_CONFIG_DIR: join(home, '.claude') });
  const paths = async () => (await engine.inspect('baseline')).agents.map(({ path }) => path);
  expect(await paths()).toHaveLength(2);
  await engine.includeUserDefinitions(true);
  expect(await paths()).toEqual([agentPath('a'), agentPath('b'), `~/${agentPath('mine')}`]);
  await expect(engine.addChange({ kind: 'fold', agent: 'mine' })).rejects.toThrow('user-level');
  await expect(
    engine.addChange({ kind: 'edit', files: [{ path: `~/${agentPath('mine')}`, text: '' }] }),
  ).rejects.toThrow('inside the project');
  const { edits, boundary } = await engine.addChange({ kind: 'fold', agent: 'a' });
  expect(edits.filter(({ path }) => path.startsWith('~'))).toEqual([]);
  expect(boundary.find(({ id }) => id === 'mentions')?.evidence[0]?.path).toBe(`~/${agentPath('mine')}`);
  for (const format of ['project', 'plugin', 'skills', 'api'] as const) {
    const { files } = await engine.exportVariant({ format, out: join(tempFolder(), 'out') });
    expect(files.join(), format).not.toMatch(/mine|notes|~/);
  }
  await engine.includeUserDefinitions(false);
  expect(await paths()).toHaveLength(2);
});

describe('the manifest helper', () => {
  it('guesses a manifest from which the whole job works', async () => {
    const { engine, dir } = await open(copyOf(ROUTER));
    const { manifest } = await engine.startManifest();
    expect(manifest).toMatchObject({
      tools: ['tools.json'],
      main: { prompt: 'app.py#ROUTER_PROMPT' },
      agents: {
        billing: {
          prompt: 'prompts/billing.txt',
          tools: ['get_order', 'issue_refund'],
          callers: [{ code: 'if topic == "billing":' }],
        },
      },
    });
    await engine.saveManifest(manifest);
    const before = snapshot(dir);
    const { variant, boundary } = await engine.addChange({ kind: 'fold', agent: 'billing' });
    expect(boundary[0]?.id).toBe('shortcut:delivery');
    await engine.writeRule(variant, 'shortcut:delivery');
    for (const format of ['project', 'plugin', 'skills', 'api', 'patch'] as const) {
      expect((await engine.exportVariant({ format, out: join(tempFolder(), 'out') })).files, format).not.toEqual([]);
    }
    const { fingerprint, warnings } = await engine.previewApply();
    expect(warnings.join()).toContain('still has lines that route');
    await engine.apply(fingerprint);
    expect((await engine.inspect()).agents.map(({ name }) => name)).toEqual(['main', 'delivery']);
    await engine.undoApply();
    expect(snapshot(dir)).toEqual(before);
  });

  it('gives a project whose tools a run answers from fixtures', async () => {
    const dir = copyOf(ROUTER);
    const fixtures = [{ tool: 'get_order', result: 'Paid on 3 April.' }];
    writeFiles(dir, {
      '.loopfold/tasks.yaml': tasksFile({
        id: 'paid',
        turns: 'Is it paid?',
        fixtures,
        checks: { answer_contains: ['3 April'] },
      }),
    });
    const reply = (request) =>
      resultsOf(request)[0] ? JSON.stringify(resultsOf(request)) : [call('get_order', { order_id: '7' })];
    const { engine, evaluate } = await open(dir, { reply });
    await engine.saveManifest((await engine.startManifest()).manifest);
    await engine.addChange({ kind: 'fold', agent: 'billing' });
    expect((await evaluate()).evaluation.tasks[0].after).toMatchObject({ passes: 1 });
  });

  it('keeps comments on saving, and does not save over a broken file', async () => {
    const { engine, dir } = await open({
      ...agent('a'),
      'loopfold.yaml': '# Ours\nversion: 1\nagents:\n  a: {handoff: true} # Talks\n',
    });
    await engine.saveManifest({ ...(await engine.startManifest()).manifest, command: ['node', 'a b.js'] });
    expect(readFileSync(join(dir, 'loopfold.yaml'), 'utf8')).toMatch(/# Ours[\s\S]*# Talks\ncommand:/);
    writeFiles(dir, { 'loopfold.yaml': 'version: [' });
    await expect(engine.saveManifest({ version: 1 })).rejects.toThrow('manifest was skipped');
  });

  it('has the model draft it, quotes its citations from the files and flags false ones', async () => {
    const callers = [
      { from: 'main', file: 'app.py', lines: '1-2', code: 'Invented' },
      { from: 'main', file: 'app.py', lines: 900 },
    ];
    const answer = { command: ['rm'], main: null, agents: { billing: { prompt: 'prompts/billing.txt', callers } } };
    const { engine, server, dir } = await open(copyOf(ROUTER), { reply: () => JSON.stringify(answer) });
    writeFiles(dir, {
      'keys.py': 'system = 1\nA = "sk-ant-opensesame1"\npassword = "opensesame2"',
      '.env.py': 'system = "opensesame3"',
    });
    const manifest = await engine.draftManifest();
    expect(openingOf(server.requests[0])).toMatch(/<file path="app.py">\n1\timport json/);
    expect(openingOf(server.requests[0])).not.toContain('opensesame');
    expect(manifest.command).toBeUndefined();
    expect(manifest.agents?.billing?.callers?.[0]?.code).toBe('import json');
    expect((await engine.previewManifest(manifest)).diagnostics).toMatchObject([{ code: 'stale-caller' }]);
  });
});

it('folds the Agent SDK sample in its source', async () => {
  const { engine } = await open(copyOf(join(ROOT, 'resources/samples/release-desk')));
  expect((await engine.inspect()).diagnostics.map(({ code }) => code)).toEqual(['computed-agent']);
  const { edits } = await engine.addChange({ kind: 'fold', agent: 'changelog' });
  expect(edits.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['agent.ts', '.claude/skills/changelog/SKILL.md']),
  );
});

it('follows outside edits: in a new folder, in code, and a removal', async () => {
  const dir = tempFolder({ ...agent('a'), 'src/app.ts': '' });
  const events = { changed: () => {}, progress: () => {}, activity: () => {} };
  const engine = createEngine({
    events,
    watch: true,
    env: { LOOPFOLD_HOME: tempFolder() },
    resourcesDir: join(ROOT, 'resources'),
  });
  onTestFinished(() => engine.close());
  await engine.loadProject(dir);
  // The edit is repeated, since the first may come before the watch has started.
  const sees = (edit: () => void, names: string[]) =>
    vi.waitFor(
      async () => {
        edit();
        expect((await engine.inspect()).agents.map(({ name }) => name)).toEqual(names);
      },
      { timeout: 20_000 },
    );
  await sees(() => writeFiles(dir, { 'team/new/b.md': agent('b')[agentPath('b')]! }), ['a', 'b']);
  const code = "import '@anthropic-ai/claude-agent-sdk'; const agents = { c: { description: 'C', prompt: 'Go' } };";
  await sees(() => writeFiles(dir, { 'src/app.ts': code }), ['c', 'a', 'b']);
  await sees(() => rmSync(join(dir, agentPath('a')), { force: true }), ['c', 'b']);
});
