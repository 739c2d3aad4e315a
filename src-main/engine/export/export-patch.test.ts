import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentFile, commitAll, git, INLINE_SERVER, SECRET, snapshot, variantOf } from '../apply/testing/projects';
import { tempFolder, writeFiles } from '../testing/folders';
import { exported } from './testing/exports';

test.each([
  ['one file', '', 'series.patch'],
  ['a folder, for a project below the repository’s root', 'apps/客服 desk', 'series'],
])('git am turns %s into the variant, with a commit for each change', async (_, prefix, target) => {
  const repository = tempFolder();
  const dir = join(repository, prefix);
  writeFiles(dir, {
    '.claude/agents/audit.md': agentFile('audit', '', 'a = b \n\n---\nFrom here on.\n').replaceAll('\n', '\r\n'),
    '.claude/agents/图书 推荐.md': agentFile('图书推荐', '', '推荐图书。'),
    'shared/tax.md': agentFile('tax'),
    'CLAUDE.md': 'Ask the `audit` subagent.\r\nNo final newline',
    'run.sh': 'echo one\n',
    empty: '',
  });
  symlinkSync('../../shared/tax.md', join(dir, '.claude/agents/tax.md'));
  for (const path of ['run.sh', '.claude/agents/audit.md']) chmodSync(join(dir, path), 0o755);
  commitAll(repository);
  const write = { 'run.sh': 'echo two', 'say "hi".md': 'Hi\n', 'new/blank': '', empty: null };
  const variant = variantOf(dir, 'audit', '图书推荐', 'tax', { write, title: 'Tidy up' });
  const expected = snapshot((await exported(dir, variant, 'project')).out);
  const folder = tempFolder();
  const { files, out } = await exported(dir, variant, 'patch', { out: join(folder, target) });

  git(repository, 'am', ...files.map((name) => join(prefix ? out : folder, name)));
  expect(snapshot(dir)).toEqual(expected);
  expect(git(repository, 'log', '--format=%s')).toBe('Tidy up\nFold tax\nFold 图书推荐\nFold audit\nStart\n');
});

test('a patch applies to files that hold a secret without quoting it', async () => {
  const dir = tempFolder({
    '.claude/agents/audit.md': agentFile('audit', INLINE_SERVER),
    '.claude/agents/tax.md': agentFile('tax', 'mcpServers:\n  - rates:\n      command: rates\n'),
    '.mcp.json': `{"mcpServers":{"bank":{"command":"bank","env":{"BANK_KEY":"${SECRET}-2"}}}}\n`,
    '.claude/settings.local.json': '{"permissions":{"allow":["Agent(audit)"]}}',
  });
  commitAll(dir);
  const { out, notes } = await exported(dir, variantOf(dir, 'audit', 'tax'), 'patch', {
    out: join(tempFolder(), 'a.patch'),
  });
  expect(readFileSync(out, 'utf8')).not.toContain(SECRET);
  expect(notes.join()).toContain('`.claude/settings.local.json` is left out');
  git(dir, 'am', out);
  const { agents, servers } = variantOf(dir).project;
  expect(agents).toEqual([]);
  expect(servers.map(({ entry }) => entry.env)).toEqual([
    { BANK_KEY: '${BANK_KEY}' },
    { TRACKER_TOKEN: '${TRACKER_TOKEN}' },
    undefined,
  ]);
});
