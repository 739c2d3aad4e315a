import { describe, expect, it } from 'vitest';
import { writeFiles } from '../testing/folders';
import { openEngine } from '../testing/harness';
import { hasSandbox } from './sandbox';
import { claudeSettings, oneTask, settingsFile } from './testing/runs';

const hook = (command) => claudeSettings({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } });
const IGNORED = { '.gitignore': 'data/\nother/\n*.log\n.env\n', 'data/limits.txt': '1', '.env': 'A=1', 'hook.log': '' };
const DATA = { 'data/limits.txt': '2' };

async function newRunsAfter(edit, files, runner = 'built-in') {
  const opened = await openEngine({ ...oneTask(), ...IGNORED, ...files }, { reply: () => 'Done' });
  await opened.engine.chooseRunner(runner);
  await opened.trustAll({ disposable: true });
  await opened.evaluate();
  writeFiles(opened.dir, edit);
  return (await opened.evaluate()).newRuns;
}

describe('a change to what git ignores', () => {
  const scripts = {
    'gate.sh': 'python3 tools/gate.py >> hook.log',
    'tools/gate.py': 'open(os.path.join("data", name))',
  };
  const program = {
    'loopfold.yaml': 'version: 1\ncommand: [node, app.cjs]\n',
    'app.cjs': `// dotenv\nprocess.stdin.once('data', () => console.log('{"type": "reply", "text": "Done"}'));`,
  };

  it.each([
    ['a hook names it', DATA, hook('cat "$CLAUDE_PROJECT_DIR"/data/limits.txt')],
    ['a script behind a hook names it', DATA, { ...hook('sh gate.sh'), ...scripts }],
    ['the first step names it', DATA, settingsFile({ firstStep: { command: 'cat data/limits.txt' } })],
    ['your program loads it', { '.env': 'A=2' }, program, 'command'],
  ])('needs new runs when %s', async (_, edit, files, runner?) => {
    expect(await newRunsAfter(edit, files, runner)).toBe(1);
  });

  it.skipIf(!hasSandbox(process.env))('needs new runs when a check may read it', async () => {
    const files = { ...settingsFile({ readable: ['data'] }), ...oneTask({ checks: { commands: 'true' } }) };
    expect(await newRunsAfter(DATA, files)).toBe(1);
  });

  it('costs nothing for logs, for files that nothing names, or for the same content', async () => {
    const edit = { 'hook.log': 'ran', 'other/a.txt': 'a', '.env': 'A=2', 'data/limits.txt': '1' };
    expect(await newRunsAfter(edit, { ...hook('sh gate.sh'), ...scripts })).toBe(0);
  });
});
