import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { copyOf, SAMPLE, tempFolder, writeFiles } from '../testing/folders';
import { agentFile, call, openEngine, openingOf, SHOP_FILES, systemOf, tasksFile } from '../testing/harness';

const task = (id, rest = {}) => ({ id, turns: id, checks: { answer_contains: 'right' }, ...rest });
const projectWith = (...tasks) => ({
  'CLAUDE.md': 'Old prompt.\n',
  '.claude/agents/helper.md': agentFile('helper'),
  '.loopfold/tasks.yaml': tasksFile(...tasks),
});
const newPrompt = (text = 'New prompt.\n') => ({ kind: 'edit', files: [{ path: 'CLAUDE.md', text }] });
const isAfter = (request) => systemOf(request).includes('New prompt');
const failingAfter = (id) => (request) => (isAfter(request) && openingOf(request) === id ? 'wrong' : 'right');

async function checked(files, reply, change = newPrompt(), options = {}) {
  const opened = await openEngine(files, { reply });
  await opened.engine.addChange(change);
  return { ...opened, ...(await opened.check(options)) };
}

describe('verdicts', () => {
  it('holds for a harmless change, says what it rules out, and interleaves the sides', async () => {
    const { evaluation, server } = await checked(
      projectWith(task('a'), task('b'), task('c')),
      () => 'right',
      newPrompt(),
      { concurrency: 1 },
    );
    expect(evaluation).toMatchObject({
      verdict: 'holds',
      detail: expect.stringMatching(/rule out a drop of more than \d+ points/),
    });
    expect(server.requests.slice(0, 6).map(isAfter)).toEqual([false, true, false, true, false, true]);
  });

  it('is worse for one task that fell, although the total rose', async () => {
    const reply = (request) => (isAfter(request) === (openingOf(request) === 'a') ? 'wrong' : 'right');
    const { evaluation } = await checked(projectWith(task('b'), task('c'), task('a')), reply);
    expect(evaluation).toMatchObject({
      verdict: 'worse',
      headline: expect.stringMatching(/^a fell from (\d+)\/\1 to 0\/\d+ although the total rose$/),
    });
    expect(evaluation.tasks[0].id).toBe('a');
  });

  it('is worse from the first breach of a rule that must never be broken', async () => {
    const reply = (request, timesSeen) => (isAfter(request) && timesSeen === 1 ? 'wrong' : 'right');
    const { evaluation } = await checked(projectWith(task('a', { never_break: true })), reply);
    expect(evaluation).toMatchObject({ verdict: 'worse', headline: 'a broke a rule that must never be broken' });
  });

  it('does not blame the change for a rare breach that the earlier variant also makes', async () => {
    const reply = (request, timesSeen) => (timesSeen === (isAfter(request) ? 1 : 20) ? 'wrong' : 'right');
    const { evaluation } = await checked(projectWith(task('a', { never_break: true })), reply);
    expect(evaluation.verdict).toBe('holds');
  });

  it.each([
    ['no passing task reaches helper', projectWith(task('a')), () => 'right', { kind: 'fold', agent: 'helper' }],
    ['no task passes on Baseline', projectWith(task('a')), () => 'wrong', newPrompt()],
    ['no task has a check', projectWith(task('a', { checks: {} })), () => 'right', newPrompt()],
    [
      'a ran without WebFetch on both sides',
      projectWith(task('a')),
      (request) => (request.messages.length > 1 ? 'right' : [call('WebFetch', { url: 'https://example.com' })]),
      newPrompt(),
    ],
    [
      'b ran without cancel on both sides',
      { ...SHOP_FILES, ...projectWith(task('a'), task('b')) },
      (request) =>
        openingOf(request) === 'a'
          ? 'right'
          : request.messages.length > 1
            ? 'wrong'
            : [call('mcp__shop__cancel', { id: '1' })],
      newPrompt(),
    ],
  ])('is unclear when %s', async (headline, files, reply, change) => {
    expect((await checked(files, reply, change)).evaluation).toMatchObject({ verdict: 'unclear', headline });
  });

  it('is unclear when the cap comes first, says what more would cost, and resumes', async () => {
    const reply = () => ({
      content: [{ type: 'text', text: 'right' }],
      usage: { input_tokens: 100, output_tokens: 500 },
    });
    const { evaluation, check, newRuns } = await checked(
      projectWith(task('a'), task('b'), task('c')),
      reply,
      newPrompt(),
      { maxCostUsd: 0.04 },
    );
    expect(evaluation).toMatchObject({ verdict: 'unclear', headline: 'the spend cap was reached first' });
    expect(evaluation.toSettle.costUsd).toBeCloseTo(evaluation.toSettle.runs * 0.0052, 6);
    const resumed = await check();
    expect(resumed.evaluation.verdict).toBe('holds');
    expect(resumed.evaluation.before.runs + resumed.evaluation.after.runs).toBe(newRuns + resumed.newRuns);
  });

  it('is unclear, not worse, when a task only ever errors', async () => {
    const intercept = (request, response) =>
      isAfter(request) && openingOf(request) === 'a' && Boolean(response.writeHead(400).end('{}'));
    const { engine, check } = await openEngine(projectWith(task('a'), task('b')), { reply: () => 'right', intercept });
    await engine.addChange(newPrompt());
    expect((await check()).evaluation).toMatchObject({
      verdict: 'unclear',
      headline: expect.stringContaining('too few runs scored'),
    });
  });

  it('needs no run for a change that no run can see', async () => {
    const { evaluation, newRuns } = await checked(projectWith(task('a')), () => 'right', {
      kind: 'keep',
      agent: 'helper',
      reason: 'parallel-work',
    });
    expect([evaluation.verdict, newRuns]).toEqual(['holds', 0]);
  });
});

describe('reused runs', () => {
  it('does not blame a change for drift in the service since the baseline ran', async () => {
    let hasDrifted = false;
    const { engine, evaluate, check } = await openEngine(projectWith(task('a'), task('b')), {
      reply: (request) => (hasDrifted && openingOf(request) === 'a' ? 'wrong' : 'right'),
    });
    await evaluate({ repeats: 20 });
    hasDrifted = true;
    await engine.addChange(newPrompt());
    expect((await check()).evaluation.verdict).toBe('holds');
    expect((await engine.getProject()).steps[1].verdict).toBe('holds');
  });

  it('does not pay again for a worse verdict that it has confirmed', async () => {
    const { check } = await checked(projectWith(task('a'), task('b')), failingAfter('a'));
    expect(await check()).toMatchObject({ newRuns: 0, evaluation: { verdict: 'worse' } });
  });

  it('checks against the last variant that held, or that was accepted', async () => {
    const { engine } = await checked(projectWith(task('a')), failingAfter('a'));
    await engine.addChange(newPrompt('Third prompt.\n'));
    expect((await engine.estimateRun({ mode: 'check' })).against).toBe('baseline');
    await engine.acceptChange('edit-claude-md', true);
    expect((await engine.estimateRun({ mode: 'check' })).against).toBe('edit-claude-md');
  });
});

describe('against a git ref', () => {
  it('gates an uncommitted edit to a project in a subfolder, and reports it', async () => {
    const repository = tempFolder();
    const dir = join(repository, 'bot');
    writeFiles(dir, { ...SHOP_FILES, ...projectWith(task('a'), task('b')) });
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: repository,
        encoding: 'utf8',
      });
    git('init', '-q', '-b', 'main');
    git('add', '.');
    git('commit', '-qm', 'Start');
    const { check, engine } = await openEngine(dir, { reply: failingAfter('b') });
    expect(await check({ against: 'main' })).toMatchObject({ newRuns: 0, evaluation: { verdict: 'holds' } });

    writeFiles(dir, { 'CLAUDE.md': 'New prompt.\n' });
    expect((await check({ against: 'main' })).evaluation).toMatchObject({
      verdict: 'worse',
      before: { title: 'main' },
    });
    expect(git('status', '--short', '--untracked-files=no')).toBe(' M bot/CLAUDE.md\n');
    const out = join(tempFolder(), 'report.md');
    await engine.exportVariant({ format: 'report', out });
    expect(readFileSync(out, 'utf8')).toMatch(/Worse[^]*\+New prompt[^]*loopfold check \. --against main/);
    await expect(check({ against: 'nowhere' })).rejects.toMatchObject({ problem: { code: 'unknown-reference' } });
  });
});

describe('the sample', () => {
  it('puts figures on every node, names the break, and guards it', async () => {
    const { engine, check } = await openEngine(copyOf(SAMPLE));
    await engine.addChange({ kind: 'fold', agent: 'returns' });
    expect((await engine.getVariant('fold-returns')).nodes.map(({ figures }) => figures)).toEqual(Array(9).fill(null));
    const { evaluation } = await check();
    expect(evaluation.tasks[0]).toMatchObject({
      id: 'delivery-date',
      finding: 'worse',
      breakKind: { name: 'Shortcut' },
    });
    expect(evaluation.fix).toMatchObject({ lineId: 'shortcut:shipping', path: '.claude/agents/front-desk.md' });

    const { nodes, edges, boundary } = await engine.getVariant('fold-returns');
    const node = (id) => nodes.find((candidate) => candidate.id === id);
    const failures = evaluation.tasks[0].after.runs.filter(({ passed }) => !passed).length;
    expect(nodes.filter(({ figures, delta }) => !figures || !delta)).toEqual([]);
    expect(node('skill:returns')).toMatchObject({ comparedWith: ['returns'], figures: { passRate: 1 } });
    expect(node('agent:shipping').skippedInFailures).toBe(failures);
    expect(boundary[0].seen).toMatchObject({ taskId: 'delivery-date', runs: failures });
    expect(edges.find(({ from, to }) => from === 'main' && to === 'server:shop')).toMatchObject({
      isNew: true,
      toolsGained: expect.arrayContaining([expect.stringContaining('get_order')]),
    });

    const isUnguarded = async () => (await engine.getTasks()).gaps.some(({ kind }) => kind === 'boundary');
    expect(await isUnguarded()).toBe(true);
    const guard = await engine.draftGuardTask('fold-returns', 'shortcut:shipping');
    expect(guard).toMatchObject({
      id: 'must-ask-shipping',
      guard: true,
      turns: ['When will order 4417 arrive?'],
      checks: { agents: ['shipping'] },
    });
    await engine.saveTasks([guard]);
    expect(await isUnguarded()).toBe(false);
  });
});
