import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../bench/verdict/suites';
import { copyOf, SAMPLE, SHARED_DATA, tempFolder } from '../../engine/testing/folders';
import { agentFile, KEY, openingOf, SHOP_FILES, systemOf, tasksFile } from '../../engine/testing/harness';
import { openCli } from './testing/cli';

const tasks = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `t${index}`,
    turns: `t${index}`,
    checks: { answer_contains: 'right' },
  }));
const project = (count, files = {}) =>
  tempFolder({
    'CLAUDE.md': 'Old prompt.\n',
    '.claude/agents/helper.md': agentFile('helper'),
    '.loopfold/tasks.yaml': tasksFile(...tasks(count)),
    ...files,
  });
const newPrompt = () => join(tempFolder({ 'new.md': 'New prompt.\n' }), 'new.md');

describe('the command line', () => {
  it('tells the sample’s story with no key, and ignores one that is set', async () => {
    const { json, server } = await openCli({});
    const { code, steps, source, export: exported } = await json('demo');
    expect([code, source.demo, server.requests]).toEqual([0, true, []]);
    expect(steps.map(({ verdict }) => verdict)).toEqual(['holds', 'worse', 'holds']);
    expect(
      existsSync(
        join(
          exported.out,
          exported.files.find((path) => path.endsWith('returns/SKILL.md')),
        ),
      ),
    ).toBe(true);
  });

  it('inspects a folder without writing to it', async () => {
    const dir = tempFolder({ '.claude/agents/a.md': agentFile('a', 'tools: Read, Grep') });
    expect(await (await openCli()).json('inspect', dir)).toMatchObject({
      code: 0,
      agents: [{ name: 'a', path: '.claude/agents/a.md', tools: ['Read', 'Grep'], loads: true }],
      edges: [{ from: 'main', to: 'a', kind: 'offers' }],
      diagnostics: [],
    });
    expect(readdirSync(dir)).toEqual(['.claude']);
  });

  it('folds, applies only after a yes, and undoes', async () => {
    const { json } = await openCli();
    const dir = copyOf(SAMPLE);
    const agent = join(dir, '.claude/agents/returns.md');
    const original = readFileSync(agent, 'utf8');
    const { variant, boundary } = await json('fold', dir, 'returns');
    expect([variant, boundary.find(({ status }) => status === 'lost').message]).toEqual([
      'fold-returns',
      expect.stringContaining('shipping'),
    ]);
    expect([(await json('apply', dir)).code, existsSync(agent)]).toEqual([2, true]);
    expect([(await json('apply', dir, '--yes')).code, existsSync(agent)]).toEqual([0, false]);
    expect([(await json('undo', dir)).code, readFileSync(agent, 'utf8')]).toEqual([0, original]);
  });

  it('pays for nothing without a yes, and starts nothing without trust', async () => {
    const { json, server } = await openCli({ reply: () => 'right' });
    const dir = project(1, SHOP_FILES);
    expect(await json('eval', dir, '--yes')).toMatchObject({ code: 2, error: { code: 'untrusted' } });
    expect(await json('eval', dir, '--trust')).toMatchObject({ code: 2, error: { code: 'not-confirmed' } });
    expect(await json('migrate', dir, '--trust')).toMatchObject({ code: 2, error: { code: 'not-confirmed' } });
    expect(server.requests).toEqual([]);
  });

  it.each([
    ['a missing folder', () => ['inspect', '/no/such/folder'], /no\/such\/folder/],
    ['a misspelt command', () => ['inpsect', '.'], /no command "inpsect"/],
    ['an unknown agent', () => ['fold', project(1), 'nobody'], /helper/],
    [
      'a broken task',
      () => ['eval', project(1, { '.loopfold/tasks.yaml': '- id: a\n' }), '--yes'],
      /tasks\.yaml:1: .*no `turns`/,
    ],
    [
      'a server that will not start',
      () => [
        'eval',
        project(1, { '.mcp.json': '{"mcpServers":{"gone":{"command":"no-such-program"}}}' }),
        '--yes',
        '--trust',
      ],
      /gone/,
    ],
  ])('exits with 2 and a next step on %s', async (_, args, cause) => {
    const { code, stdout, stderr } = await (await openCli({ reply: () => 'right' })).run(...args());
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^Error: .+\n.+/m);
    expect(stderr.slice(stderr.indexOf('Error: '))).toMatch(cause);
  });

  it('stops at once on a wrong key, and does not print it', async () => {
    const { code, stderr } = await (await openCli({ key: 'another' })).run('eval', project(5), '--yes');
    expect([code, stderr.includes(KEY)]).toEqual([2, false]);
    expect(stderr).toMatch(/key/i);
  });

  it('has help with an example for every command', async () => {
    const { run } = await openCli();
    const names = [...(await run('--help')).stdout.split('Commands:')[1].matchAll(/^ {2}([a-z-]+) /gm)].map(
      ([, name]) => name,
    );
    expect(names).toEqual(expect.arrayContaining(['inspect', 'check', 'migrate', 'export']));
    for (const name of names) expect((await run(name, '--help')).stdout).toContain(`Example:\n  loopfold ${name}`);
  });
});

describe('a run is paid for once', () => {
  it('repeats only the runs in flight after kill -9', async () => {
    const dir = project(20);
    const args = ['eval', dir, '--yes', '--repeats', '3', '--concurrency', '4'];
    const reply = () => (cli.server.requests.length === 30 && first.child.kill('SIGKILL'), 'right');
    const cli = await openCli({ reply });
    const first = cli.start(...args);
    await first.ended;
    expect(await cli.json(...args)).toMatchObject({ code: 0, runs: 60, passes: 60, errors: 0 });
    expect(cli.server.requests.length).toBeLessThanOrEqual(64);
  });

  it('loses nothing when two processes share a project', async () => {
    const { json } = await openCli({ reply: () => 'right' });
    const args = ['eval', project(20), '--yes', '--repeats', '5'];
    expect(await Promise.all([json(...args), json(...args)])).toMatchObject([
      { code: 0, runs: 100 },
      { code: 0, runs: 100 },
    ]);
    expect(await json(...args)).toMatchObject({ runs: 100, newRuns: 0 });
  });
});

describe('check, against a model that fails at random', () => {
  it.each([
    ['holds', 0, 0.98],
    ['worse', 1, 0.5],
  ])('is %s, with exit code %i, when one task passes at %f after the change', async (verdict, code, rate) => {
    for (const seed of [1, 2, 3]) {
      const draws = new Map();
      function reply(request) {
        const [index, isAfter] = [Number(openingOf(request).match(/\d+$/)), systemOf(request).includes('New prompt')];
        const key = 100 * seed + 2 * index + Number(isAfter);
        draws.set(key, draws.get(key) ?? seededRandom(key));
        return draws.get(key)() < (index === 0 && isAfter ? rate : index > 7 ? 0.8 : 0.98) ? 'right' : 'wrong';
      }
      const { json, server } = await openCli({ reply });
      const dir = project(10);
      await json('edit', dir, 'CLAUDE.md', '--from', newPrompt());
      expect(await json('check', dir, '--yes')).toMatchObject({ verdict, code, runs: server.requests.length });
      expect(server.requests.length).toBeLessThan(300);
    }
  });
});

describe.skipIf(!existsSync(SHARED_DATA))('compare, on public runs (skipped where they are absent)', () => {
  const results = (folder) => join(SHARED_DATA, 'runs', folder, 'results.jsonl');

  it('is unclear on the kit’s fold, and names the task to rerun', async () => {
    const { code, verdict, before, after, rerun } = await (
      await openCli()
    ).json('compare', results('kit-fold/baseline'), results('kit-fold/v1'));
    expect([code, verdict, rerun[0]]).toEqual([3, 'unclear', 't01']);
    expect(
      [before, after].map(({ passes, runs, meanLatencyS }) => `${passes}/${runs} ${meanLatencyS.toFixed(2)}`),
    ).toEqual(['22/24 27.31', '23/24 19.36']);
  });

  it('gives the published pass^k of tau-bench', async () => {
    const { before } = await (await openCli()).json('compare', results('tau-airline'), results('tau-airline'));
    expect(before.passHatK.map((chance) => chance.toFixed(3))).toEqual(['0.420', '0.273', '0.220', '0.200']);
  });
});
