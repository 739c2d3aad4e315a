import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { tempFolder } from '../testing/folders';
import { call, KEY, openEngine, resultsOf } from '../testing/harness';
import { hasSandbox } from './sandbox';
import { claudeSettings, eventsOf, oneTask, play, settingsFile, stepping } from './testing/runs';

const bash = (command, rest = {}) => call('Bash', { command, ...rest });
const failures = (run) => run.checks.filter(({ ok }) => !ok).map(({ check }) => check);

describe('file tools and checks', () => {
  const edit = () => [
    call('Edit', { file_path: 'src/a.txt', old_string: 'one\ntwo', new_string: '一\n二' }),
    call('Write', { file_path: 'new.txt', content: 'x' }),
  ];

  it('grades the files changed, and regrades edited checks for free', async () => {
    const checks = {
      files_changed: ['src', 'new.txt'],
      files_unchanged: '*.md',
      only_expected_files: true,
      file_contains: { 'src/a.txt': '一\n二', 'b.md': 'b' },
    };
    const { run, dir, evaluate, firstRun } = await play(
      { ...oneTask({ checks }), 'src/a.txt': 'one\r\ntwo\r\n', 'b.md': 'b' },
      [edit()],
    );
    expect(failures(run)).toEqual([]);
    expect(eventsOf(run, 'outcome')[0].files[1]).toEqual({
      path: 'src/a.txt',
      change: 'changed',
      text: '一\r\n二\r\n',
    });
    const stricter = { files_changed: 'src', only_expected_files: true, file_lacks: { 'src/a.txt': '二', gone: 'x' } };
    writeFileSync(join(dir, '.loopfold/tasks.yaml'), oneTask({ checks: stricter })['.loopfold/tasks.yaml']);
    expect((await evaluate()).newRuns).toBe(0);
    expect(failures(await firstRun())).toEqual(['changes only the expected files', 'src/a.txt lacks 二']);
  });

  it('pages a long file, shows the lines around a match and refuses paths that cannot be', async () => {
    const { results } = await play({ 'd/a.txt': '\uFEFFa\nb\nc\n' }, [
      [
        call('Read', { file_path: 'd/a.txt', limit: 1 }),
        call('Grep', { pattern: '^b', output_mode: 'content', '-A': 5 }),
        call('Write', { file_path: '/elsewhere/x', content: '' }),
        call('Write', { file_path: 'd', content: '' }),
      ],
    ]);
    expect(results).toEqual([
      '1\ta\n… 3 lines in all. Go on with offset 2.',
      'd/a.txt:2:b\nd/a.txt-3-c',
      expect.stringMatching(/^!.*outside the project/),
      expect.stringMatching(/^!d cannot be a file/),
    ]);
  });

  it.skipIf(process.platform === 'darwin')('refuses Bash and command checks where there is no sandbox', async () => {
    const env = { PATH: tempFolder() };
    const { run, results } = await play({}, [[bash('echo ran')]], { env });
    expect([results[0], eventsOf(run, 'tool')[0].source]).toEqual([
      expect.stringMatching(/^!Bash is not available.*no sandbox/),
      'unavailable',
    ]);
    await expect(play(oneTask({ checks: { commands: 'true' } }), [], { env })).rejects.toMatchObject({
      problem: { code: 'no-sandbox' },
    });
  });
});

describe.skipIf(!hasSandbox(process.env))('in the sandbox (skipped without bubblewrap)', () => {
  it('shares one copy between Bash and the file tools, and none between runs', async () => {
    const steps = [
      [
        call('Write', { file_path: 'a', content: '1' }),
        bash('echo 2 >> a; echo 3 >> ~/seen; cat ~/seen; rm old; mkdir out; touch out/x; exit 4'),
      ],
      [call('Read', { file_path: 'a' })],
    ];
    const { results, run, dir, evaluate, server } = await play({ old: 'x', '.gitignore': 'out' }, steps);
    expect(results.slice(1)).toEqual(['!Exit code 4\n3', '1\t12']);
    expect(eventsOf(run, 'outcome')[0].text).toBe('added a\ndeleted old');
    await evaluate({ repeats: 2 });
    expect(resultsOf(server.requests.at(-2))[1].content).toBe('Exit code 4\n3');
    expect([existsSync(join(dir, 'old')), existsSync(join(dir, 'a'))]).toEqual([true, false]);
  });

  it('keeps Bash and the file tools from other folders, also through links', async () => {
    const outside = tempFolder({ 'note.txt': 'not for the model' });
    const { results } = await play({ '.env': 'TOKEN=not for the model' }, [
      [
        bash(
          `ln -s ${outside} link; ln -s ${outside}/new dangling; cat ${outside}/note.txt .env; env; touch ${outside}/made`,
        ),
      ],
      [
        call('Read', { file_path: 'link/note.txt' }),
        call('Write', { file_path: 'link/b', content: '' }),
        call('Write', { file_path: 'dangling', content: '' }),
      ],
      [call('Grep', { pattern: 'for the', output_mode: 'content' })],
    ]);
    expect(results.join()).not.toMatch(new RegExp(`not for the model|${KEY}|API key|MARKS`));
    expect(results.slice(1, 4)).toEqual(Array(3).fill(expect.stringMatching(/^!.*outside the project/)));
    expect(readdirSync(outside)).toEqual(['note.txt']);
  });

  it('has no network', async () => {
    let connections = 0;
    const listener = createServer((socket) => void (connections++, socket.end())).listen(0, '127.0.0.1');
    onTestFinished(() => void listener.close());
    await once(listener, 'listening');
    const { results } = await play({}, [
      [bash(`echo hello > /dev/tcp/127.0.0.1/${(listener.address() as { port: number }).port}`)],
    ]);
    expect([results[0].startsWith('!Exit code 1'), connections]).toEqual([true, 0]);
  });

  it('stops a command that hangs or floods', async () => {
    const { results } = await play({}, [[bash('sleep 600', { timeout: 300 }), bash('yes 🧾')]]);
    expect(results[0]).toBe('!It was stopped after 0.3 s.');
    expect(results[1]).toMatch(/^!🧾[^\uFFFD]{1,31000}million characters of output\.$/u);
  });

  it('opens a folder that the settings name, to be read only', async () => {
    const files = { '.gitignore': 'deps', 'deps/lib.txt': 'library', ...settingsFile({ readable: ['deps', '..'] }) };
    const { results, dir } = await play(files, [[bash('cat deps/lib.txt'), bash('echo changed > deps/lib.txt')]]);
    expect([results[0], readFileSync(join(dir, 'deps/lib.txt'), 'utf8')]).toEqual(['library', 'library']);
  });

  it('checks a trusted command’s exit code, and runs again only for a new command', async () => {
    const files = {
      ...oneTask({ checks: { commands: 'sh test.sh' } }),
      'test.sh': 'grep -q fixed code || { echo still broken; exit 3; }',
    };
    const reply = stepping([call('Write', { file_path: 'code', content: 'broken' })]);
    const { firstRun, evaluate, trustAll, dir } = await openEngine(files, { reply }, { trust: false });
    await expect(evaluate()).rejects.toMatchObject({
      problem: { code: 'untrusted', message: expect.stringContaining('sh test.sh') },
    });
    await trustAll();
    expect((await firstRun()).checks).toMatchObject([{ ok: false, got: 'exit code 3: still broken' }]);
    const recheck = async (commands) => {
      writeFileSync(join(dir, '.loopfold/tasks.yaml'), oneTask({ checks: { commands } })['.loopfold/tasks.yaml']);
      await trustAll();
      const { newRuns, evaluation } = await evaluate();
      return [newRuns, evaluation.after.passes];
    };
    expect(await recheck({ run: 'sh test.sh', exit_code: 3 })).toEqual([0, 1]);
    expect(await recheck('grep -q broken code')).toEqual([1, 1]);
  });
});

describe.skipIf(!hasSandbox(process.env))('a file that a Read rule denies', () => {
  const files = { ...claudeSettings({ permissions: { deny: ['Read(./vault/**)'] } }), 'vault/pin.txt': 'pin 4711' };

  it('is out of reach of the shell and of links, and back for the checks', async () => {
    const dir = tempFolder({ ...files, ...oneTask({ checks: { commands: 'grep -q 4711 vault/pin.txt' } }) });
    symlinkSync('vault/pin.txt', join(dir, 'alias.txt'));
    const reply = stepping([bash('grep -r pin . | wc -l'), call('Read', { file_path: 'alias.txt' })]);
    const { server, firstRun } = await openEngine(dir, { reply });
    const run = await firstRun();
    expect(server.requests.flatMap(resultsOf).map(({ content }) => content.trim())).toEqual([
      '0',
      'A permission rule denies reading alias.txt.',
    ]);
    expect([failures(run), eventsOf(run, 'outcome')[0].files]).toEqual([[], []]);
  });

  it('is not put back through a link that the model left in its place', async () => {
    const outside = tempFolder();
    await play({ ...files, ...oneTask({ checks: { commands: 'true' } }) }, [[bash(`ln -s ${outside} vault`)]]);
    expect(readdirSync(outside)).toEqual([]);
  });

  it('stays for commands when it is listed as readable', async () => {
    const { results } = await play({ ...files, ...settingsFile({ readable: ['vault'] }) }, [
      [bash('cat vault/pin.txt')],
    ]);
    expect(results).toEqual(['pin 4711']);
  });
});
