// Runs the built command line against the real endpoint, on a tiny project, for a few cents.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Evaluation, ModelsView, RunOutcome } from '../src-main/api/contract';
import { dollars } from '../src-main/api/format';

const CLI = resolve(import.meta.dirname, '../out/main/cli.js');
const MODEL = process.env.LOOPFOLD_LIVE_MODEL ?? 'haiku';
const CAP_USD = 0.25;

const FILES = {
  'CLAUDE.md': 'Never answer a question about lockers from memory: use the lockers subagent or skill.\n',
  '.claude/agents/lockers.md':
    '---\nname: lockers\ndescription: Knows the locker codes.\ntools: Read\n---\n\nRead `codes.txt`, and give the code.\n',
  'codes.txt': 'Locker 12: 4417\n',
  '.loopfold/tasks.yaml': `version: 1
tasks:
  - id: code
    turns: What is the code of locker 12?
    checks: { answer_contains: '4417', agents: lockers, judge: The reply gives a code. }
`,
};

type Result = Pick<RunOutcome, 'spentUsd'> &
  Pick<Evaluation, 'verdict' | 'after'> &
  ModelsView & { errorMessages?: unknown[] };

function runLive(home: string): void {
  const dir = join(home, 'project');
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  let spentUsd = 0;
  const loopfold = (...args: string[]): Result => {
    const env = { ...process.env, LOOPFOLD_HOME: home };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args, '--json'], { env, encoding: 'utf8' });
    assert.notEqual(status, 2, `${args[0]} failed:\n${stderr}${stdout}`);
    return JSON.parse(stdout) as Result;
  };
  const paid = (...args: string[]): Result => {
    const result = loopfold(...args, '--yes', '--model', MODEL, '--max-cost', String(CAP_USD - spentUsd));
    assert.deepEqual(result.errorMessages, []);
    assert.notEqual(result.spentUsd, null, 'The endpoint reported no usage.');
    assert.ok(result.after?.passes, `No run of \`${args.join(' ')}\` passed.`);
    spentUsd += result.spentUsd ?? 0;
    return result;
  };

  const { models, note } = loopfold('models');
  console.log(note ?? `The endpoint lists ${models.filter(({ isOffered }) => isOffered).length} models.`);
  for (const runner of ['built-in', 'claude-code']) {
    const { after } = paid('eval', dir, '--repeats', '2', '--runner', runner);
    console.log(`${runner}: ${after?.passes} of ${after?.runs} runs passed.`);
  }
  loopfold('fold', dir, 'lockers');
  console.log(`The check of a fold ended: ${paid('check', dir).verdict}. ${dollars(spentUsd)} was spent.`);
}

if (process.env.ANTHROPIC_API_KEY?.trim()) {
  assert.ok(existsSync(CLI), 'Run `npm run build` first.');
  console.log(`Calling ${MODEL}, with a hard cap of ${dollars(CAP_USD)}.`);
  const home = mkdtempSync(join(tmpdir(), 'loopfold-live-'));
  try {
    runLive(home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
} else console.log('The live test was skipped, because ANTHROPIC_API_KEY is not set.');
