import * as fc from 'fast-check';
import { stringify } from 'yaml';
import { describe, expect, it } from 'vitest';
import { agent, agentPath, projectOf, settings } from '../changes/testing/projects';
import { edgesOf, loadReport } from '../graph/edges';
import { listField, parseFrontmatter } from './frontmatter';
import { ownersOf } from './owners';
import { findSecrets, mask } from './secrets';
import { treeOf } from './tree';
import { parseYaml } from './yaml-text';

const fileOf = (name: string, fields = '') => agent(name, fields)[agentPath(name)]!;
const codesOf = (files: Record<string, string>) => projectOf(files).diagnostics.map(({ code }) => code);

describe('finding agents', () => {
  it('goes by frontmatter, in any folder', () => {
    const { agents } = projectOf({
      'team/backend/README.md': fileOf('api'),
      'apps/web/.claude/agents/deep/ui.MD': fileOf('ui'),
      'agents/notes.md': '# Notes\n',
      'blog/post.md': '---\ntitle: Post\ndescription: A post.\n---\n',
      'skills/pdf/SKILL.md': fileOf('pdf'),
      'skills/pdf/helper.md': fileOf('helper'),
    });
    expect(agents.map(({ name, loose }) => [name, loose])).toEqual([
      ['ui', false],
      ['api', true],
    ]);
  });

  it('names a marketplace’s agents by their plugin', () => {
    const marketplace = JSON.stringify({ plugins: [{ name: 'ops', source: './kits/ops' }] });
    const { agents } = projectOf({
      '.claude-plugin/marketplace.json': marketplace,
      'kits/ops/agents/a.md': fileOf('a'),
    });
    expect(agents[0]?.callName).toBe('ops:a');
  });

  it.each([
    ['a byte order mark', (text: string) => `\uFEFF${text}`],
    ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
    ['trailing spaces', (text: string) => text.replaceAll('\n', '  \n')],
    ['no last line break', (text: string) => text.trimEnd()],
  ])('reads a file with %s like a clean one', (_, save) => {
    const [read] = projectOf({ [agentPath('a')]: save(fileOf('a', 'tools: Read, Grep\nmodel: haiku')) }).agents;
    expect(read).toMatchObject({
      name: 'a',
      description: 'Use for a work.',
      tools: ['Read', 'Grep'],
      model: 'haiku',
      loads: true,
    });
  });

  it('takes the main loop from the settings', () => {
    expect(projectOf(agent('a'), settings({ agent: 'a' })).mainAgent?.name).toBe('a');
    expect(codesOf({ ...agent('a'), ...settings({ agent: 'b' }) })).toEqual(['missing-main-agent']);
  });
});

describe('the system prompt', () => {
  const pathsOf = (files: Record<string, string>) => projectOf(files).memory.map(({ path }) => path);

  it('follows imports once, and takes rules that are not tied to paths', () => {
    expect(
      pathsOf({
        'CLAUDE.md': 'See @docs/a.md and `@docs/no.md`.',
        'docs/a.md': '@../CLAUDE.md @b.md',
        'docs/b.md': '',
        'docs/no.md': '',
        '.claude/rules/all.md': 'Be brief.',
        '.claude/rules/ts.md': '---\npaths: ["*.ts"]\n---\n',
      }),
    ).toEqual(['CLAUDE.md', 'docs/a.md', 'docs/b.md', '.claude/rules/all.md']);
  });

  it('stops after five hops', () => {
    const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((hop) => [`${hop}.md`, `@${hop + 1}.md`]));
    expect(pathsOf({ 'CLAUDE.md': '@1.md', ...chain }).at(-1)).toBe('5.md');
  });
});

describe('owners', () => {
  const rules =
    '\uFEFF* @all\r\n# A comment\r\n/agents/ @team a@b.example # Note\r\n/agents/open.md\r\n/my\\ docs/ @docs\r\n*.py @py\r\n/top/* @top\r\n';

  it.each([
    ['x.md', ['@all']],
    ['agents/deep/a.md', ['@team', 'a@b.example']],
    ['agents/open.md', []],
    ['agents/a.py', ['@py']],
    ['Agents/a.md', ['@all']],
    ['my docs/a.md', ['@docs']],
    ['top/a.md', ['@top']],
    ['top/deep/a.md', ['@all']],
  ])('of %s', (path, owners) => {
    expect(ownersOf(treeOf({ '.github/CODEOWNERS': rules, CODEOWNERS: '* @hidden' }), path)).toEqual(owners);
  });
});

describe('secrets', () => {
  const masked = (entry: object) => {
    const text = JSON.stringify({ mcpServers: { crm: { command: 'crm', ...entry } } });
    return mask(text, findSecrets(projectOf({ '.mcp.json': text }).servers));
  };

  it.each([
    { env: { CRM_TOKEN: 'opensesame1' } },
    { env: { CRM_TOKEN: '${CRM_TOKEN:-opensesame1}' } },
    { env: { ANYTHING: 'ghp_opensesame1' } },
    { env: { DATABASE_URL: 'postgres://app:opensesame1@db/crm' } },
    { headers: { Authorization: 'Bearer opensesame1' } },
    { args: ['--api-key', 'opensesame1'] },
    { args: ['--token=opensesame1'] },
    { url: 'https://crm.test/mcp?key=opensesame1' },
    { env: { PASSWORD: 'opensesame1"\\' } },
  ])('are masked in %j', (entry) => {
    expect(masked(entry)).not.toContain('opensesame1');
    expect(masked(entry)).toContain('${');
  });

  it('are not paths, flags or variables', () => {
    const entry = { env: { KEY_FILE: 'certs/key.pem', AUTH: 'true', TOKEN: '${TOKEN}' } };
    expect(JSON.parse(masked(entry)).mcpServers.crm.env).toEqual(entry.env);
  });
});

describe('hard input', () => {
  it('does not expand a YAML alias bomb', () => {
    const levels = Array.from(
      { length: 12 },
      (_, level) => `k${level + 1}: &k${level + 1} [${`*k${level},`.repeat(9)}]`,
    );
    const { agents, diagnostics } = projectOf(agent('a', ['k0: &k0 [x]', ...levels].join('\n')));
    expect(agents[0]?.name).toBe('a');
    expect(diagnostics[0]?.message).toContain('more than 100 times');
  });

  it('survives YAML that holds itself', () => {
    const project = projectOf(agent('a', 'tools: &t [Read, *t]\nhooks: &h {Stop: *h}'));
    expect(() => JSON.stringify(project.agents)).not.toThrow();
  });

  it('reports deep nesting', () => {
    const deep = '['.repeat(20_000);
    expect(codesOf({ '.mcp.json': deep })).toEqual(['json-broken']);
    expect(codesOf({ 'loopfold.yaml': `version: ${deep}` })).toEqual(['manifest-invalid']);
    expect(projectOf(agent('a', `skills: ${deep}`)).agents).toHaveLength(1);
  });

  const pieces = [
    '---',
    '\n',
    '\r\n',
    'name: a',
    'description: ',
    'tools:',
    ' - ',
    '"',
    "'",
    '[',
    '{',
    '}',
    ': ',
    '|',
    '&x',
    '*x',
    '#',
    '`',
    '```',
    '@a',
    'a agent',
    'Agent(',
    ')',
    '代理',
    '\uFEFF',
    '__proto__',
    'mcpServers: ',
    'version: 1',
    'agents:',
    'null',
  ];
  const noise = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));

  it('never throws, whatever the files hold', async () => {
    const property = fc.property(noise, fc.json(), (text, json) => {
      const project = projectOf(agent('a'), {
        [agentPath('b')]: `---\n${text}\n---\n${text}`,
        '.claude/skills/s/SKILL.md': text,
        'CLAUDE.md': text,
        CODEOWNERS: text,
        'loopfold.yaml': text,
        '.mcp.json': `{"mcpServers": {"s": ${json}}}`,
        '.claude/settings.json': `{"permissions": ${json}}`,
        '.claude-plugin/plugin.json': json,
      });
      expect(edgesOf(project).length).toBeGreaterThan(0);
      expect(ownersOf(project.tree, agentPath('a'))).toBeInstanceOf(Array);
      for (const { message, nextStep } of loadReport(project)) expect(message && nextStep).toBeTruthy();
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it('reads back any frontmatter that YAML can write', async () => {
    const value = fc.oneof(
      fc.string(),
      fc.string({ unit: 'grapheme' }),
      noise.map((text) => text.replaceAll('\r', '')),
      fc.array(fc.string()),
    );
    const fields = fc.dictionary(fc.constantFrom('name', 'description', 'tools', 'model', 'x-y'), value, {
      minKeys: 1,
      noNullPrototype: true,
    });
    const property = fc.property(fields, noise, (written, body) => {
      expect(parseFrontmatter(`---\n${stringify(written, { lineWidth: 0 })}---\n${body}`)).toMatchObject({
        fields: written,
        body,
        syntax: 'valid',
      });
    });
    await fc.assert(property, { seed: 2, numRuns: 500 });
  });

  it('reads one-line values exactly as the YAML parser does', async () => {
    const piece = fc.constantFrom(
      'a',
      'No',
      'true',
      'null',
      ' ',
      '\t',
      ':',
      '#',
      '"',
      ',',
      '[',
      '*',
      '1',
      '中',
      '：',
      '\u00a0',
      '\u2028',
    );
    const property = fc.property(fc.array(piece, { maxLength: 5 }), (parts) => {
      const line = `key: ${parts.join('')}`;
      const [ours, theirs] = [parseFrontmatter(`---\n${line}\n---\n`)!, parseYaml(line)];
      expect(ours.syntax === 'valid' ? { value: ours.fields } : null).toEqual('value' in theirs ? theirs : null);
    });
    await fc.assert(property, { seed: 8, numRuns: 3000 });
  });

  it('splits a tool list at separators outside parentheses', () => {
    expect(listField('Read Agent(a, b),Bash(echo (x), y)；Grep、Glob')).toEqual([
      'Read',
      'Agent(a, b)',
      'Bash(echo (x), y)',
      'Grep',
      'Glob',
    ]);
  });
});

describe('frontmatter as people type it', () => {
  it.each([
    ['a no-break space', ':\u00a0'],
    ['a wide space', ':\u3000'],
    ['a wide colon', '：'],
  ])('reads a field after %s, and reports the file', (_kind, colon) => {
    const project = projectOf({ [agentPath('a')]: `---\nname: a\ndescription${colon}Pays.\ntools: Read\n---\nGo.\n` });
    expect(project.agents).toMatchObject([{ name: 'a', description: 'Pays.', tools: ['Read'] }]);
    expect(project.diagnostics.map(({ code }) => code)).toContain('yaml-broken');
  });

  it.each(['.claude/commands/go.md', '.claude/skills/go/SKILL.md'])('reports a blank line that opens %s', (path) => {
    expect(codesOf({ ...agent('a'), [path]: '\n---\ndescription: Goes.\n---\nGo.\n' })).toEqual(['frontmatter-fence']);
  });
});
