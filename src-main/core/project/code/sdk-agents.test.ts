import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { editFrom } from '../../changes/edit';
import { filesWithRule } from '../../changes/rules';
import { agent, changed, folded, merged, projectOf, skillPath } from '../../changes/testing/projects';
import { edgesOf } from '../../graph/edges';
import { originOf } from '../origin';
import { javascript } from './javascript';
import { python } from './python';

const IMPORT = "import { query } from '@anthropic-ai/claude-agent-sdk';\n";
const TYPESCRIPT = `${IMPORT}
const TAX_PROMPT = \`Work out tax.
Ask the ledger agent for totals.\`;

query({
  prompt: process.argv[2],
  options: {
    systemPrompt: 'Tax questions: ask the tax agent.',
    tools: ['Agent'],
    settingSources: [],
    agents: {
      tax: {
        description: 'Use for tax.',
        prompt: TAX_PROMPT,
        tools: ['Read', 'Agent'],
      },
      // The books
      ledger: { description: 'Use for totals.', prompt: 'Add up.', tools: ['Grep'], model: 'haiku' },
      mood: { description: 'Use for tone.', prompt: \`Today is \${new Date()}\` },
    },
  },
});
`;
const PYTHON = `import textwrap
from claude_agent_sdk import AgentDefinition, ClaudeAgentOptions

TAX_PROMPT = textwrap.dedent("""
    Work out tax.
    Ask the ledger agent for totals.
""").strip()

options = ClaudeAgentOptions(
    system_prompt="Tax questions: ask the tax agent.",
    tools=["Agent"],
    setting_sources=[],
    agents={
        "tax": AgentDefinition(
            description="Use for " "tax.",
            prompt=TAX_PROMPT,
            tools=["Read", "Agent"],
        ),
        # The books
        "ledger": AgentDefinition("Use for totals.", "Add up.", tools=["Grep"], model="haiku"),
        "mood": AgentDefinition(description="Use for tone.", prompt=f"Today is {today()}"),
    },
)
`;
const crlf = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
function hasSyntaxError(path: string, text = '') {
  const cursor = (path.endsWith('.py') ? python : javascript).parse(text.replace('\uFEFF', ''), path).cursor();
  while (cursor.next()) if (cursor.type.isError) return true;
  return false;
}

describe.each([
  ['app.ts', TYPESCRIPT],
  ['app.py', PYTHON],
  ['crlf.mjs', crlf(TYPESCRIPT)],
  ['crlf.py', crlf(PYTHON)],
])('%s', (path, source) => {
  const project = projectOf({ [path]: source });

  it('is read without being run', () => {
    expect(project.agents.map((one) => [one.name, originOf(one), one.tools, one.body])).toEqual([
      ['main', 'code', ['Agent'], 'Tax questions: ask the tax agent.'],
      ['tax', 'code', ['Read', 'Agent'], 'Work out tax.\nAsk the ledger agent for totals.'],
      ['ledger', 'code', ['Grep'], 'Add up.'],
      ['mood', 'computed', null, ''],
    ]);
    expect(project.diagnostics.map(({ code }) => code)).toEqual(['computed-agent']);
    const calls = edgesOf(project).filter(({ kind }) => kind === 'calls');
    expect(calls.map(({ from, to }) => `${from} ${to}`)).toEqual(['main agent:tax', 'agent:tax agent:ledger']);
  });

  it('folds with the source edit in the diff', () => {
    const result = folded(project, 'tax');
    expect(result.after.mainAgent).toMatchObject({
      body: 'Tax questions: use the tax skill.',
      tools: ['Agent', 'Skill', 'Read'],
    });
    expect(result.text(skillPath('tax'))).toContain('Ask the ledger agent for totals.');
    expect(result.text(path)).not.toMatch(/TAX_PROMPT|Work out/);
    expect(result.text(path)).toMatch(/sources\W+project\W[\s\S]*The books[\s\S]*skills\W+tax/i);
    expect(result.line('setting-sources')).toBeDefined();
    expect(result.line('routing-code')).toBeUndefined();
    expect(hasSyntaxError(path, result.text(path))).toBe(false);
    expect(/[^\r]\n/.test(result.text(path)!)).toBe(!source.includes('\r'));
  });

  it('gives a calling agent the skill', () => {
    expect(folded(project, 'ledger').agent('tax')).toMatchObject({
      body: 'Work out tax.\nUse the ledger skill for totals.',
      tools: ['Read', 'Agent', 'Skill', 'Grep'],
    });
  });

  it('merges, makes a tool and takes a rule', () => {
    const result = merged(project, 'ledger', 'tax');
    expect(result.after.agents.map(({ name }) => name)).toEqual(['main', 'desk', 'mood']);
    expect(result.agent('desk')).toMatchObject({
      tools: ['Grep', 'Read', 'Agent'],
      model: null,
      body: expect.stringContaining('Work out tax.'),
    });
    const tool = changed(result.after, { kind: 'as-tool', agent: 'desk' });
    const ruled = changed(
      tool.after,
      editFrom(tool.tree, filesWithRule(tool.after, { path: `${path}#desk`, text: 'Be "exact".' })),
    );
    expect(ruled.agent('desk')?.body).toMatch(/Called as a tool[\s\S]*Be "exact"\.\n$/);
    expect(hasSyntaxError(path, ruled.text(path))).toBe(false);
  });

  it('refuses to change a computed agent', () => {
    expect(() => folded(project, 'mood')).toThrow('computes the `prompt`');
  });

  it('keeps any text as text', async () => {
    const piece = fc.constantFrom('`', '${x}', '"', '"""', "'", '\\', '\n', 'n', '{', '*/', '#', '中', '\u2028');
    const property = fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const text = `a${pieces.join('')}z`;
      const [file] = filesWithRule(project, { path: `${path}#ledger`, text });
      expect(projectOf({ [path]: file!.text! }).agents[2]?.body).toBe(`Add up.\n\n${text}\n`);
    });
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });

  it('survives being cut anywhere', async () => {
    const property = fc.property(fc.nat(source.length), fc.nat(60), (at, length) => {
      expect(() => edgesOf(projectOf({ [path]: source.slice(0, at) + source.slice(at + length) }))).not.toThrow();
    });
    await fc.assert(property, { seed: 7, numRuns: 80 });
  });
});

describe('finding definitions', () => {
  const read = (code: string, files = {}) => projectOf({ 'src/app.ts': IMPORT + code, ...files });
  const withPrompt = (setUp: string, prompt: string) =>
    read(`${setUp}; query({ options: { agents: { a: { description: 'A', prompt: ${prompt} } } } })`).agents[1]!;

  it.each([
    ["const A = 'x'", '`${A}\\u0079`', 'xy'],
    ["const P = { a: 'x' } as const", "P.a + 'y'", 'xy'],
    ["const L = ['x']", "[...L, 'y'].join('')", 'xy'],
    ["let A = 'x'; A += 'y'", 'A', ''],
    ["const A = 'x'; function f(A) {}", 'A', ''],
    ['const A = B, B = A', 'A', ''],
    [
      `const A0 = 'x'; ${Array.from({ length: 60 }, (_, at) => `const A${at + 1} = A${at} + A${at}`).join(';')}`,
      'A60',
      '',
    ],
    ['', "readFileSync('a.md')", ''],
  ])('works out prompt %#, or says that it is computed', (setUp, prompt, body) => {
    const found = withPrompt(setUp, prompt);
    expect([found.body, originOf(found)]).toEqual([body, body ? 'code' : 'computed']);
  });

  it('follows imports', () => {
    const project = read("import { team as agents } from './team.js'; query({ options: { agents } })", {
      'src/team.ts': "const a = { description: 'A', prompt: 'Go' };\nexport const team = { a };\n",
    });
    expect(project.agents[1]).toMatchObject({ name: 'a', path: 'src/team.ts', body: 'Go' });
    expect(folded(project, 'a').text('src/team.ts')).toMatch(/^export const team = \{ +\};\n$/);
    const inPython = projectOf({
      'app/main.py':
        'import claude_agent_sdk as sdk\nfrom .prompts import GO\nsdk.ClaudeAgentOptions(agents=dict(a=sdk.AgentDefinition("A", GO)))',
      'app/prompts.py': "GO: str = r'Go\\n'",
    });
    expect(inPython.agents[1]?.body).toBe('Go\\n');
  });

  it.each(['agents: load()', 'agents: { ...more }'])('says where it cannot list %s', (entry) => {
    expect(read(`query({ options: { ${entry} } })`).diagnostics).toMatchObject([{ code: 'computed-agents', line: 2 }]);
  });

  it('ignores comments, other objects, tests and code without the SDK', () => {
    const agents = "{ agents: { a: { description: 'A', prompt: 'Go' } } }";
    const project = read(`// ${agents}\nconst stats = { agents: 3 }`, {
      'a.test.ts': `${IMPORT}f(${agents})`,
      'b.ts': `f(${agents})`,
    });
    expect([project.agents, project.diagnostics]).toEqual([[], []]);
  });

  it('leaves the main loop to Claude Code where the project has agent files', () => {
    expect(projectOf({ 'app.ts': TYPESCRIPT }, agent('helper')).mainAgent).toBeNull();
  });

  it('survives deep nesting', () => {
    expect(read(`const agents = ${'{a:['.repeat(20_000)}`).agents).toEqual([]);
  });
});
