import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { applyToFolder } from '../apply/apply';
import { prepareApply } from '../apply/prepare-apply';
import { agentFile, INLINE_SERVER, SECRET, snapshot, variantOf } from '../apply/testing/projects';
import { runUnprivileged } from '../store/testing/unprivileged';
import { copyOf, tempFolder, writeFiles } from '../testing/folders';
import { writeExportFile } from './export-files';
import { builtSample, exported } from './testing/exports';

const AGENT = '.claude/agents/audit.md';
const project = (files = {}) => tempFolder({ [AGENT]: agentFile('audit'), ...files });

describe('the project export', () => {
  test('is the folder as apply would leave it, with modes, bytes and links', async () => {
    const dir = project({
      'run.sh': 'echo',
      'logo.png': Buffer.of(255, 0, 254),
      'team/agents/tax.md': agentFile('tax'),
    });
    chmodSync(join(dir, 'run.sh'), 0o775);
    symlinkSync('../../run.sh', join(dir, '.claude/agents/run'));
    symlinkSync('../../team/agents', join(dir, '.claude/agents/team'));
    const { out } = await exported(dir, variantOf(dir, 'audit'), 'project');
    applyToFolder(dir, prepareApply(dir, variantOf(dir, 'audit')).edits, { companions: [], memo: null });
    expect(snapshot(out)).toEqual(snapshot(dir));
    expect(readdirSync(out)).not.toContain('.loopfold');
  });

  test('leaves out private and ignored files, also behind links, and keeps definitions', async () => {
    const outside = tempFolder({ 'diary.md': 'private', 'tax.md': agentFile('tax') });
    const dir = project({
      '.gitignore': 'build/\n*.key\nCLAUDE.local.md\n.claude/agents/',
      '.env.local': 'private',
      'CLAUDE.local.md': 'private',
      '.claude/settings.local.json': '{}',
      '.claude/skills/pay/SKILL.md': agentFile('pay'),
      '.claude/skills/pay/bank.key': 'private',
      'build/server.js': 'private',
      '.mcp.json': '{"mcpServers":{"bank":{"command":"node","args":["build/server.js"]}}}',
    });
    symlinkSync('.env.local', join(dir, 'settings.txt'));
    symlinkSync('../../../build/server.js', join(dir, '.claude/skills/pay/server.js'));
    symlinkSync(join(outside, 'diary.md'), join(dir, 'notes.md'));
    symlinkSync(join(outside, 'tax.md'), join(dir, '.claude/agents/tax.md'));
    const { files, notes } = await exported(dir, variantOf(dir), 'project');
    expect(files).toEqual([AGENT, '.claude/agents/tax.md', '.claude/skills/pay/SKILL.md', '.gitignore', '.mcp.json']);
    expect(notes).toEqual([expect.stringContaining('`bank` needs `build/server.js`')]);
  });
});

describe('a target', () => {
  test('is written again without the leftovers of the earlier export', async () => {
    const dir = project();
    const { out } = await exported(dir, variantOf(dir), 'project');
    writeFiles(out, { 'mine.txt': 'mine' });
    await exported(dir, variantOf(dir, 'audit'), 'project', { out });
    expect([readdirSync(out), readdirSync(join(out, '.claude'))]).toEqual([['.claude', 'mine.txt'], ['skills']]);
  });

  test.skipIf(process.platform === 'win32')('is written from a read-only project, and then not overwritten', () => {
    const [dir, out] = [project(), tempFolder()];
    const code = runUnprivileged(
      [dir, out],
      `import { chmodSync } from 'node:fs';
      import { writeExportFile } from './src-main/engine/export/export-files.ts';
      chmodSync(dirs[0], 0o555);
      try {
        for (const text of ['first', 'second']) writeExportFile(dirs[0], dirs[1] + '/report.md', text);
      } catch (error) {
        console.log(JSON.stringify(error.problem?.code ?? error.code));
      }
      chmodSync(dirs[0], 0o755);`,
    );
    expect([readFileSync(join(out, 'report.md'), 'utf8'), code]).toEqual(['first', 'would-overwrite']);
  });

  test.each(['edited', 'foreign'])('that holds an %s file in the way stays as it is', async (kind) => {
    const [dir, out] = [project({ 'README.md': 'theirs' }), tempFolder()];
    if (kind === 'edited') await exported(dir, variantOf(dir), 'project', { out });
    writeFiles(out, { 'README.md': 'mine' });
    const before = snapshot(out);
    await expect(exported(dir, variantOf(dir, 'audit'), 'project', { out })).rejects.toThrow('`README.md`');
    expect(snapshot(out)).toEqual(before);
  });

  test('is not left through a link', async () => {
    const [dir, out, elsewhere] = [project(), tempFolder(), tempFolder()];
    symlinkSync(elsewhere, join(out, '.claude'));
    await expect(exported(dir, variantOf(dir), 'project', { out })).rejects.toThrow('finds a link');
    expect(readdirSync(elsewhere)).toEqual([]);
  });

  test('may lie in the project only where Loopfold will not read it back', async () => {
    const dir = project({ '.gitignore': 'dist/\n.claude/skills/' });
    for (const place of ['', 'out', '.claude/skills']) {
      await expect(exported(dir, variantOf(dir, 'audit'), 'skills', { out: join(dir, place) })).rejects.toThrow(
        'project',
      );
    }
    await exported(dir, variantOf(dir, 'audit'), 'project', { out: join(dir, 'dist') });
    expect(variantOf(dir).project.skills).toEqual([]);
  });

  test('that is one file follows the same rules', () => {
    const dir = project({ 'notes.md': 'mine' });
    for (const text of ['first', 'second']) writeExportFile(dir, join(dir, 'report.md'), text);
    expect(readFileSync(join(dir, 'report.md'), 'utf8')).toBe('second');
    expect(() => writeExportFile(dir, join(dir, 'notes.md'), 'text')).toThrow('not written by an export');
    expect(() => writeExportFile(dir, join(dir, '.claude/agents/report.md'), 'text')).toThrow('own definitions');
    mkdirSync(join(dir, 'folder'));
    expect(() => writeExportFile(dir, join(dir, 'folder'), 'text')).toThrow('one file');
  });
});

test.each(['project', 'skills', 'plugin', 'api', 'patch'] as const)(
  '%s masks a literal secret everywhere',
  async (format) => {
    const dir = project({
      [AGENT]: agentFile('audit', INLINE_SERVER, `Clone https://${SECRET}@example.com/books.\n`),
      'tracker.js': `const token = '${SECRET}';`,
      'cache.bin': Buffer.concat([Buffer.of(255), Buffer.from(SECRET)]),
    });
    const { out, files, notes, read } = await exported(dir, variantOf(dir, 'audit'), format);
    const texts = files.flatMap((path) =>
      path.endsWith('.zip')
        ? Object.values(unzipSync(readFileSync(join(out, path)))).map((bytes) => strFromU8(bytes))
        : read(path),
    );
    expect(texts.join()).toContain('${TRACKER_TOKEN}');
    expect([...texts, ...notes].join()).not.toContain(SECRET);
    expect(notes.join()).toContain('Set TRACKER_TOKEN');
  },
);

describe('the skills export', () => {
  test('brings the servers of the agent that a skill was, and no others', async () => {
    const dir = builtSample();
    const { files, read } = await exported(dir, variantOf(dir, 'returns'), 'skills');
    expect(files).toContain('servers/build/shop.LICENSES.md');
    expect(files.filter((path) => !path.endsWith('LICENSES.md'))).toEqual([
      '.mcp.json',
      'returns.zip',
      'returns/SKILL.md',
      'servers/build/shop.mjs',
    ]);
    expect(Object.keys(JSON.parse(read('.mcp.json')).mcpServers)).toEqual(['shop']);

    const applied = copyOf(dir);
    applyToFolder(applied, prepareApply(applied, variantOf(applied, 'returns')).edits, { companions: [], memo: null });
    expect((await exported(applied, variantOf(applied), 'skills')).files).toEqual(files);
  });

  test('zips a skill with the files that it cites, and names one that an upload would reject', async () => {
    const dir = project({
      [AGENT]: agentFile('audit', '', 'Follow docs/rules.md, never `.env.md`.\n'),
      'docs/rules.md': 'Rules',
      '.env.md': 'private',
      '.claude/skills/pay/SKILL.md': agentFile('pay', 'context: fork\n'),
    });
    const { out, notes } = await exported(dir, variantOf(dir, 'audit'), 'skills');
    const zip = unzipSync(readFileSync(join(out, 'audit.zip')));
    expect(Object.keys(zip).sort()).toEqual(['audit/SKILL.md', 'audit/docs/rules.md']);
    expect(notes).toEqual(['An upload would reject `pay`: only Claude Code knows `context`.']);
    expect(existsSync(join(out, '.mcp.json'))).toBe(false);
  });
});

describe('the plugin export', () => {
  test('rewrites names and paths in agents, commands, hooks and servers', async () => {
    const hook = (matcher: string, command: string) => [{ matcher, hooks: [{ type: 'command', command }] }];
    const dir = project({
      '.claude-plugin/plugin.json': '{"name":"books","license":"MIT"}',
      '.claude/agents/tax.md': agentFile(
        'tax',
        'tools: mcp__bank__pay, Agent(audit)\nskills: [rates]\npermissionMode: plan\n',
        'Ask the `audit` subagent. Read docs/tax.md.\n',
      ),
      '.claude/skills/rates/SKILL.md': agentFile('rates', 'context: fork\nagent: audit\n'),
      '.claude/commands/close.md': 'Use the `tax` agent, then the `rates` skill and mcp__bank__pay.',
      '.claude/hooks/log.sh': 'true',
      '.claude/settings.json': JSON.stringify({
        hooks: {
          PreToolUse: hook('mcp__bank__.*', '"$CLAUDE_PROJECT_DIR"/.claude/hooks/log.sh'),
          SubagentStop: hook('audit|tax', 'sh .claude/hooks/log.sh'),
        },
      }),
      '.mcp.json': '{"mcpServers":{"bank":{"command":"node","args":["${BANK_DIR:-./bank}/main.js"]}}}',
      'bank/main.js': 'import "../lib/money.js";',
      'lib/money.js': '',
      'docs/tax.md': 'Tax',
      'CLAUDE.md': 'Be exact.',
    });
    const { read, files, notes } = await exported(dir, variantOf(dir), 'plugin');
    expect(read('agents/tax.md')).toBe(
      agentFile(
        'tax',
        'tools: mcp__plugin_books_bank__pay, Agent(books:audit)\nskills: ["books:rates"]\n',
        'Ask the `books:audit` subagent. Read ${CLAUDE_PLUGIN_ROOT}/files/docs/tax.md.\n',
      ),
    );
    expect(read('skills/rates/SKILL.md')).toContain('agent: books:audit');
    expect(read('commands/close.md')).toBe(
      'Use the `books:tax` agent, then the `books:rates` skill and mcp__plugin_books_bank__pay.',
    );
    expect(JSON.parse(read('hooks/hooks.json')).hooks).toEqual({
      PreToolUse: hook('mcp__plugin_books_bank__.*', '"${CLAUDE_PLUGIN_ROOT}"/files/.claude/hooks/log.sh'),
      SubagentStop: hook('books:audit|books:tax', 'sh "${CLAUDE_PLUGIN_ROOT}"/files/.claude/hooks/log.sh'),
    });
    expect(read('.mcp.json')).toContain('${CLAUDE_PLUGIN_ROOT}/files/bank/main.js');
    expect(files).toEqual(
      expect.arrayContaining(['files/lib/money.js', 'files/docs/tax.md', 'files/.claude/hooks/log.sh']),
    );
    expect(notes.join()).toMatch(/CLAUDE\.md.*`tax` loses `permissionMode`/);
  });

  test('shortens its own and its servers’ names until tool names fit', async () => {
    const [server, tool] = ['customer-relationship-records', 'list_overdue_invoices_by_region'];
    const dir = project({
      '.claude-plugin/plugin.json': '{"name":"accounts-receivable-assistant"}',
      [AGENT]: agentFile('audit', `tools: mcp__${server}__${tool}\n`),
      '.mcp.json': JSON.stringify({ mcpServers: { [server]: { command: 'crm' } } }),
    });
    const { out } = await exported(dir, variantOf(dir), 'plugin');
    const { agents, servers } = variantOf(out).project;
    expect(agents[0]?.tools).toEqual([`mcp__plugin_accounts_customer-r__${tool}`]);
    expect(servers.map(({ name }) => name)).toEqual(['customer-r']);
  });
});
