import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readProject } from '../../project/read-project';
import { treeOf } from '../../project/tree';
import { act, examine, projectOf } from '../testing/libraries';
import { lines, PROCEDURE, skill, skillFile } from '../testing/texts';

const [A, B] = ['.claude/skills/returns', '.claude/skills/send-back'];
const PAIR = {
  ...skill('returns', 'Takes back goods.', `${PROCEDURE}\n\nSee [rates](references/rates.md).`),
  ...skill(
    'send-back',
    'Prints labels.',
    `${PROCEDURE}\n\nNever refund a gift card. See [fees](references/rates.md).`,
    'allowed-tools: Bash',
  ),
  [`${A}/references/rates.md`]: 'Rates.\n',
  [`${B}/references/rates.md`]: 'Fees.\n',
  [`${A}/evals/triggers.json`]: '[{"query":"label","should_trigger":false}]',
  [`${B}/evals/triggers.json`]: '[{"query":"label","should_trigger":true}]',
  [`${B}/evals/evals.json`]: '{"evals":[{"id":1,"prompt":"Send it back","files":["references/rates.md"]}]}',
  '.claude/agents/desk.md':
    '---\nname: desk\ndescription: Desk.\nskills: [send-back, returns]\n---\nRun /send-back first.\n',
  '.claude/settings.json': '{"permissions":{"allow":["Skill(send-back)","Read"]}}',
  'CLAUDE.md': 'Be kind.\nLoad the `send-back` skill for labels.\nA send-back takes a week.\n',
  CODEOWNERS: '/.claude/skills/returns/ @a\n/.claude/skills/send-back/ @b\n',
};
const findingsLeft = ({ project }, kind) => examine(project).findings.filter((finding) => finding.kind === kind);
const firstAction = (project, kind) => findingsLeft({ project }, kind)[0].actions[0];

describe('merge', () => {
  const merged = act(projectOf(PAIR), { kind: 'merge', skills: ['returns', 'send-back'] });

  it('keeps what each said once, with its files and evals', () => {
    const text = merged.text(`${A}/SKILL.md`);
    expect(text.match(/Look up the order/g)).toHaveLength(1);
    expect(text).toContain('description: Takes back goods. Prints labels.');
    expect(text).toContain('Never refund a gift card. See [fees](send-back/references/rates.md).');
    expect(merged.text(`${A}/send-back/references/rates.md`)).toBe('Fees.\n');
    expect(JSON.parse(merged.text(`${A}/evals/triggers.json`))).toEqual([{ query: 'label', should_trigger: true }]);
    expect(JSON.parse(merged.text(`${A}/evals/evals.json`)).evals[0].files).toEqual(['send-back/references/rates.md']);
    expect([...merged.tree.files.keys()].filter((path) => path.startsWith(B))).toEqual([]);
    expect(merged.boundary.filter(({ status }) => status === 'lost')).toEqual([]);
  });

  it('updates what refers to the skill, and lists what it is unsure of', () => {
    expect(merged.text('.claude/agents/desk.md')).toContain('skills: [returns]\n---\nRun /returns first.');
    expect(merged.text('CLAUDE.md')).toBe(
      'Be kind.\nLoad the `returns` skill for labels.\nA send-back takes a week.\n',
    );
    expect(merged.text('CODEOWNERS')).toBe('/.claude/skills/returns/ @a\n');
    expect(merged.notes.join()).toContain('`CLAUDE.md:3`');
  });

  it('widens no approval', () => {
    expect(merged.text(`${A}/SKILL.md`)).not.toContain('allowed-tools');
    expect(merged.project.permissions.allow).toEqual(['Read']);
    expect(merged.notes.join()).toContain('`allowed-tools`');
  });

  it('leaves a script where it can still run, and links to it', () => {
    const files = {
      ...skill('returns'),
      ...skill('send-back', 'Labels.', 'Run scripts/label.sh now.'),
      [`${B}/scripts/label.sh`]: '#!/bin/sh\n',
    };
    const { text } = act(projectOf(files), { kind: 'merge', skills: ['returns', 'send-back'] });
    expect(text(`${A}/SKILL.md`)).toContain('Run ../send-back/scripts/label.sh now.');
    expect(text(`${B}/scripts/label.sh`)).toBeDefined();
  });

  it('refuses more skills than anyone could review', () => {
    const skills = Array.from({ length: 51 }, (_, index) => `s${index}`);
    const project = projectOf(Object.assign({}, ...skills.map((name) => skill(name))));
    expect(() => act(project, { kind: 'merge', skills })).toThrow('at most 50');
  });

  it('loses no line of any body', async () => {
    const line = fc.constantFrom(
      '## Do',
      '## Avoid',
      '- refund',
      '- exchange',
      '1. Ask.',
      'Then:',
      '',
      '',
      '| a | b |',
      '```\ncode\n```',
      '退货。',
    );
    const body = fc.array(line, { maxLength: 14 }).map((own) => `Start.\n\n${own.join('\n')}`);
    await fc.assert(
      fc.property(fc.tuple(body, body, body), (bodies) => {
        const files = Object.assign({}, ...bodies.map((own, index) => skill(`s${index}`, 'S.', own)));
        const kept = act(projectOf(files), { kind: 'merge', skills: ['s0', 's1', 's2'] })
          .text('.claude/skills/s0/SKILL.md')
          .split('\n');
        expect(bodies.flatMap((own) => own.split('\n')).filter((own) => !kept.includes(own))).toEqual([]);
      }),
      { seed: 7, numRuns: 150 },
    );
  });
});

describe('prune', () => {
  it('removes the folder and the lists’ entries, but no line of prose unasked', () => {
    const { text, tree, notes } = act(projectOf(PAIR), { kind: 'prune', skills: ['send-back'] });
    expect([...tree.files.keys()].filter((path) => path.startsWith(B))).toEqual([]);
    expect(text('.claude/agents/desk.md')).toContain('skills: [returns]');
    expect(text('CLAUDE.md')).toBe(PAIR['CLAUDE.md']);
    expect(notes.join()).toContain('`CLAUDE.md:2`');
  });

  it('drops the lines that call the skill when asked', () => {
    const { text } = act(projectOf(PAIR), { kind: 'prune', skills: ['send-back'], dropMentions: true });
    expect(text('CLAUDE.md')).toBe('Be kind.\nA send-back takes a week.\n');
  });

  it('quotes no personal file in the plan', () => {
    const local = '{"env":{"TOKEN":"hush"},"permissions":{"allow":["Skill(send-back)"]}}';
    const { edits, notes } = act(projectOf({ ...PAIR, '.claude/settings.local.json': local }), {
      kind: 'prune',
      skills: ['send-back'],
    });
    expect(JSON.stringify(edits)).not.toContain('hush');
    expect(notes.join()).toContain('Edit `.claude/settings.local.json` yourself');
  });

  it('spares files that others cite, and a project that is itself a skill', () => {
    const cited = act(projectOf({ ...PAIR, 'CLAUDE.md': `Read ${B}/references/rates.md.` }), {
      kind: 'prune',
      skills: ['send-back'],
    });
    expect(cited.text(`${B}/references/rates.md`)).toBe('Fees.\n');
    const whole = act(projectOf({ 'SKILL.md': skillFile('all', 'All.'), 'src/a.ts': '1' }), {
      kind: 'prune',
      skills: ['all'],
    });
    expect([...whole.tree.files.keys()]).toEqual(['src/a.ts']);
  });

  it('takes a skill out of its plugin’s manifest, and leaves its namesake in another plugin', () => {
    const plugin = (name) => ({
      [`${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name, skills: ['./skills/tidy-up'] }),
      [`${name}/skills/tidy-up/SKILL.md`]: skillFile('tidy-up', 'Tidies.'),
      [`${name}/agents/a.md`]: '---\nname: a\ndescription: A.\nskills: tidy-up\n---\nA.',
    });
    const { edits, text } = act(projectOf({ ...plugin('one'), ...plugin('two') }), {
      kind: 'prune',
      skills: ['two:tidy-up'],
    });
    expect(JSON.parse(text('two/.claude-plugin/plugin.json')).skills).toEqual([]);
    expect(edits.filter(({ path }) => path.startsWith('one/'))).toEqual([]);
  });

  it('denies tools, and keeps the settings’ other rules', () => {
    const files = { '.claude/settings.json': '{"permissions":{"allow":["mcp__a__x","Read"],"deny":["Bash"]}}' };
    const { project } = act(projectOf(files), { kind: 'prune-tools', tools: ['mcp__a__x'] });
    expect(project.permissions).toMatchObject({ allow: ['Read'], deny: ['Bash', 'mcp__a__x'] });
  });
});

describe('split', () => {
  const body = `${PROCEDURE}\n\n## Examples\n\nSee [old](references/examples.md).\n${lines(600, (index) => `Example ${index}`)}`;

  it('moves reference sections without overwriting a file or breaking a link', () => {
    const files = { ...skill('returns', 'R.', body), [`${A}/references/examples.md`]: 'Old.\n' };
    const result = act(projectOf(files), { kind: 'split', skill: 'returns' });
    expect(result.text(`${A}/references/examples.md`)).toBe('Old.\n');
    expect(result.text(`${A}/references/examples-2.md`)).toMatch(/See \[old\]\(examples.md\)[\s\S]*Example 599/);
    expect(result.text(`${A}/SKILL.md`)).toContain('(references/examples-2.md)');
    expect(findingsLeft(result, 'bloated')).toEqual([]);
  });

  it('makes no new command of a command’s references', () => {
    const { project, text } = act(projectOf({ '.claude/commands/ship.md': body }), { kind: 'split', skill: 'ship' });
    expect(project.skills).toHaveLength(1);
    expect(text('.claude/commands/ship.md')).toContain('(.claude/command-files/ship/references/examples.md)');
  });
});

describe('repair', () => {
  it.each([
    ['broken YAML', `${A}/SKILL.md`, '---\nname: returns\ndescription: "Takes back\nmodel: haiku\n---\nBody.\n'],
    ['no frontmatter', `${A}/SKILL.md`, '# Returns\n\nBody.\n'],
    ['another name', `${A}/SKILL.md`, skillFile('Returns Desk', 'R.', 'Body.')],
    ['a long description', `${A}/SKILL.md`, skillFile('returns', 'Takes back goods. '.repeat(80), 'Body.')],
    ['a nested folder', '.claude/skills/shop/returns/SKILL.md', skillFile('returns', 'R.', 'Body.')],
    ['a folder that is no name', '.claude/skills/Returns_Desk/SKILL.md', skillFile('x', 'R.', 'Body.')],
  ])('mends %s', (_, path, text) => {
    const project = projectOf({ [path]: text });
    const result = act(project, { kind: 'repair', skill: path });
    expect(findingsLeft({ project }, 'invalid')).toHaveLength(1);
    expect(findingsLeft(result, 'invalid')).toEqual([]);
    expect(result.project.skills.map(({ body }) => body.includes('Body.'))).toEqual([true]);
  });
});

describe('the system prompt', () => {
  const table = lines(60, (index) => `| SKU-${index} | Widget number ${index} | $${index}.00 |`);

  it('moves a section into a skill that the main agent can load, with its prices kept literal', () => {
    const project = projectOf({
      '.claude/settings.json': '{"agent":"desk"}',
      '.claude/agents/desk.md': `---\nname: desk\ndescription: D.\ntools: Read\n---\nHello.\n\n## Prices\n\n${table}\n\n## Tone\n\nKind.\n`,
    });
    const { text, notes } = act(project, firstAction(project, 'pasted-reference'));
    expect(text('.claude/agents/desk.md')).toMatch(
      /tools: Read, Skill\n---\nHello.\n\n## Prices\n\nLoad the `prices` skill when you need this.\n\n## Tone\n\nKind.\n$/,
    );
    expect(text('.claude/skills/prices/SKILL.md')).toContain('| SKU-59 | Widget number 59 | \\$59.00 |');
    expect(notes.join()).toContain('gains the `Skill` tool');
  });

  it('does not move what git ignores into a shared skill', () => {
    const tree = treeOf({});
    tree.files.set('CLAUDE.local.md', { text: `## Prices\n\n${table}\n`, ignored: true });
    const action = { kind: 'move-section', path: 'CLAUDE.local.md', line: 1, name: 'prices', description: 'P.' };
    expect(() => act(readProject(tree), action)).toThrow('Git ignores this file');
  });

  it('drops one sentence and leaves the rest of its line', () => {
    const project = projectOf({ 'CLAUDE.md': '- Never quote a price.\n- Smile. Never quote a price. Sign off.\n' });
    const { text } = act(project, firstAction(project, 'repeated-rule'));
    expect(text('CLAUDE.md')).toBe('- Never quote a price.\n- Smile. Sign off.\n');
  });
});

it('assigns an owner, whatever the folder is called', () => {
  const files = { '.claude/skills/my [old] skill/SKILL.md': 'Body.', '.claude/commands/go.md': 'Go.' };
  const project = projectOf(files);
  const action = firstAction(project, 'ownerless');
  expect(findingsLeft(act(project, { ...action, owner: '@acme/desk' }), 'ownerless')).toEqual([]);
  expect(() => act(project, { ...action, owner: '@a\n* evil' })).toThrow('does not accept');
});

it('keeps the line endings and byte order mark of every file that it edits', () => {
  const saved = Object.fromEntries(
    Object.entries(PAIR).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  );
  for (const action of [
    { kind: 'merge', skills: ['returns', 'send-back'] },
    { kind: 'prune', skills: ['send-back'], dropMentions: true },
    { kind: 'describe', descriptions: [{ skill: 'returns', description: 'New: "text" # here' }] },
  ]) {
    const [clean, messy] = [PAIR, saved].map((files) => act(projectOf(files), action));
    for (const { path, before, after } of messy.edits) {
      expect(after?.replace('\uFEFF', '').replaceAll('\r\n', '\n')).toBe(clean.text(path));
      if (before?.includes('\r\n') && after) expect(after).toMatch(/^\uFEFF(?![\s\S]*(?<!\r)\n)/);
    }
  }
});

it('refuses a name that would leave the skills folder, or is taken', () => {
  const create = (name) => () => act(projectOf(PAIR), { kind: 'create', name, description: 'D.', body: 'B.' });
  expect(create('../../x')).toThrow('not be a valid skill');
  expect(create('returns')).toThrow('is taken');
});
