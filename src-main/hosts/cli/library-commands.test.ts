import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { PROCEDURE, skill } from '../../core/library/testing/texts';
import { copyOf, SAMPLE, tempFolder } from '../../engine/testing/folders';
import { openCli } from './testing/cli';

const PAIR = {
  ...skill('returns', 'Takes back goods.', PROCEDURE),
  ...skill('send-back', 'Prints labels.', PROCEDURE),
};

it('exits with 0 on the sample, and with 1 at the severity asked for', async () => {
  const { run, json } = await openCli();
  expect(await json('doctor', copyOf(SAMPLE))).toMatchObject({ code: 0, findings: [] });
  const dir = tempFolder(PAIR);
  const { stdout, code } = await run('doctor', dir, '--inventory');
  expect(code).toBe(1);
  expect(stdout).toMatch(/returns +none +\d+ +\d+ +unknown +unknown +unknown +none/);
  expect(stdout).toContain('`returns` and `send-back` have the same text.');
  expect((await run('doctor', dir, '--fail-on', 'error')).code).toBe(0);
  expect((await run('doctor', join(dir, 'nowhere'))).code).toBe(2);
  expect(existsSync(join(dir, '.loopfold'))).toBe(false);
});

it('adds a finding’s action to the plan, and says which option it lacks', async () => {
  const { json } = await openCli();
  const dir = tempFolder(PAIR);
  const fix = (...args) => json('doctor', dir, '--fix', ...args);
  expect((await fix('duplicate')).error.nextStep).toBe('Choose from `duplicate:returns`.');
  expect((await fix('duplicate:returns', '--dry-run')).title).toBe('Merge send-back into returns');
  expect((await fix('duplicate:returns', '--action', 'prune')).edits).toMatchObject([{ action: 'delete' }]);
  expect(await fix('ownerless')).toMatchObject({ code: 2, error: { nextStep: 'Pass --owner.' } });
  expect((await json('doctor', dir, '--owner', '@acme/desk')).error.message).toBe(
    '--owner does nothing without --fix.',
  );
  await fix('ownerless', '--owner', '@acme/desk');
  await fix('untested', '--loads', 'I want my money back');
  expect(await json('doctor', dir, '--fail-on', 'note')).toMatchObject({
    code: 0,
    skills: [{ owners: ['@acme/desk'], evals: { tasks: 1 } }],
  });
});

it('asks a model only after a yes', async () => {
  const { json, server } = await openCli({ reply: () => '{"description": "Handles returns and labels."}' });
  const args = ['doctor', tempFolder(PAIR), '--fix', 'duplicate:returns', '--propose'];
  expect((await json(...args)).code).toBe(2);
  expect(server.requests).toEqual([]);
  expect((await json(...args, '--yes')).action.description).toBe('Handles returns and labels.');
});
