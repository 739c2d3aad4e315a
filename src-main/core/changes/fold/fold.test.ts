import { describe, expect, it } from 'vitest';
import { specFaults } from '../../export/skill-spec';
import { ownersOf } from '../../project/owners';
import { editFrom } from '../edit';
import { agent, agentPath, changed, folded, projectOf, SETTINGS, settings, skillPath } from '../testing/projects';

const withLead = (tools: string, ...files: Record<string, string>[]) =>
  projectOf(agent('lead', `tools: ${tools}`), settings({ agent: 'lead' }), ...files);

describe('the skill', () => {
  it.each([
    ['review', {}, 'review-skill'],
    ['billing', { [skillPath('billing')]: 'Old' }, 'billing-skill'],
    ['billing', { '.claude/commands/billing.md': 'Old' }, 'billing-skill'],
    ['Claude Helper', {}, 'helper'],
    ['退款', {}, 'folded'],
  ])('of %s gets a valid, free name', (name, files, expected) => {
    const text = folded(projectOf(agent(name), files), name).text(skillPath(expected));
    expect(specFaults(expected, text!)).toEqual([]);
  });

  it('says when to use it, and never pre-approves tools', () => {
    const [skill] = folded(projectOf(agent('a', 'description: Pays bills\ntools: Bash')), 'a').after.skills;
    expect(skill?.description).toMatch(/^Pays bills\. Use when/);
    expect(skill?.fields).not.toHaveProperty('allowed-tools');
  });

  it('keeps the procedure and links the reference material', () => {
    const rows = Array.from({ length: 600 }, (_, row) => `| ${row} | x |`).join('\n');
    const result = folded(
      projectOf(agent('a', '', `## Steps\n\n1. Look up the code.\n\n## Code table\n\n${rows}`)),
      'a',
    );
    expect(result.text(skillPath('a'))).toMatch(/1\. Look up the code\.[\s\S]*\(references\/code-table\.md\)/);
    expect(result.text('.claude/skills/a/references/code-table.md')).toContain(rows);
  });

  it('keeps literal what a skill would substitute or run', () => {
    const text = folded(projectOf(agent('a', '', 'Pay $1 for $ARGUMENTS after !`date`.')), 'a').text(skillPath('a'));
    expect(text).toContain('Pay \\$1 for \\$ARGUMENTS after !\\`date`.');
  });
});

describe('what the agent carried', () => {
  it('comes along: cited files, preloaded skills, servers, evals and owner', () => {
    const project = projectOf(
      agent('a', 'skills: tone\nmcpServers:\n  - crm: {command: crm}', 'Read notes/rates.txt.'),
      {
        '.claude/agents/notes/rates.txt': '5%',
        [skillPath('tone')]: 'Be kind.',
        'evals/a.json': '{"skill_name": "old", "evals": []}',
        CODEOWNERS: '* @all\n/.claude/agents/a.md @pay\n',
      },
    );
    const { text, after } = folded(project, 'a');
    expect(text('.claude/skills/a/notes/rates.txt')).toBe('5%');
    expect(text(skillPath('a'))).toContain('First load `tone`');
    expect(JSON.parse(text('.mcp.json')!)).toEqual({ mcpServers: { crm: { command: 'crm' } } });
    expect(text('.claude/skills/a/evals/evals.json')).toBe('{"skill_name": "a", "evals": []}');
    expect(ownersOf(after.tree, skillPath('a'))).toEqual(['@pay']);
    expect(text('CODEOWNERS')).not.toContain('agents/a.md');
  });

  it.each([
    ['hooks: {Stop: []}', 'hooks'],
    ['memory: project', 'memory'],
    ['permissionMode: plan', 'permissionMode'],
    ['isolation: worktree', 'isolation'],
    ['maxTurns: 4', 'maxTurns'],
    ['background: true', 'parallel'],
    ['tools: Read, Grep', 'tool-limit'],
    ['disallowedTools: Write', 'deny-list'],
    ['description: Reviews a diff.', 'independence'],
  ])('is reported where it cannot: %s', (field, id) => {
    const { lost, line } = folded(projectOf(agent('a', field)), 'a');
    expect(lost).toEqual([id]);
    expect(line(id)).toMatchObject({
      rule: { path: skillPath('a') },
      guard: { skills: ['a'] },
      evidence: [{ path: agentPath('a') }],
    });
  });

  it('reports its model’s price, a rule against the system prompt and too many tools', () => {
    const tools = Array.from({ length: 31 }, (_, index) => `mcp__crm__get_${index}`).join(', ');
    const own = agent('a', `model: haiku\ntools: ${tools}`, 'Always quote prices in euros.');
    const { line } = folded(withLead('Agent', own, { 'CLAUDE.md': 'Never quote prices in euros.' }), 'a');
    expect(line('model')?.message).toMatch(/cost \$\d+ instead of \$/);
    expect(line('conflict:1')).toMatchObject({ status: 'lost', rule: { path: agentPath('lead') } });
    expect(line('tool-count')?.message).toContain('30 to 50');
  });
});

describe('callers', () => {
  it('give the main loop exactly the tools that the skill needs', () => {
    const project = withLead(
      'Agent(a, b), Read',
      agent('a', 'tools: Read, mcp__crm__find, Agent(c)'),
      agent('b', 'tools: Bash'),
      agent('c'),
    );
    const result = folded(project, 'a');
    expect(result.agent('lead')?.tools).toEqual(['Agent(b, c)', 'Read', 'Skill', 'mcp__crm__find']);
    expect(result.toolsGained).toEqual(['mcp__crm__find']);
  });

  it('give a calling subagent the skill and its tools', () => {
    const project = projectOf(
      agent('a', 'tools: Grep'),
      agent('b', 'tools: Agent', 'Ask the `a` agent.'),
      agent('c', 'tools: Agent'),
    );
    const result = folded(project, 'a');
    expect([result.agent('b')?.tools, result.agent('c')?.tools]).toEqual([['Agent', 'Skill', 'Grep'], ['Agent']]);
  });

  it('include commands, AGENTS.md, forked skills, permission rules and hook matchers', () => {
    const hook = (matcher: string) => ({ matcher, hooks: [] });
    const { text, after, lost } = folded(
      projectOf(
        agent('a'),
        agent('b'),
        settings({ permissions: { deny: ['Agent(a, b)'] }, hooks: { SubagentStop: [hook('a'), hook('^(a|b)$')] } }),
        {
          '.claude/commands/go.md': '---\nallowed-tools: Task(a)\n---\nAsk the `a` agent.',
          'AGENTS.md': 'Ask the `a` agent.',
          [skillPath('fork')]: '---\ncontext: fork\nagent: a\n---\nGo.',
        },
      ),
      'a',
    );
    expect(text('.claude/commands/go.md')).toBe('---\nallowed-tools: Skill(a)\n---\nUse the `a` skill.');
    expect(text('AGENTS.md')).toBe('Use the `a` skill.');
    expect(text(skillPath('fork'))).toMatch(/^---\ncontext: fork\n---\s+Load the `a` skill/);
    expect(after.permissions.deny).toEqual(['Agent(b)', 'Skill(a)']);
    expect(JSON.parse(text(SETTINGS)!).hooks.SubagentStop).toEqual([hook('^(b)$')]);
    expect(lost).toContain('hook-matchers');
  });

  it('include a plugin’s manifest', () => {
    const manifest = 'kit/.claude-plugin/plugin.json';
    const project = projectOf({
      [manifest]: '{"name": "kit", "agents": ["./a.md", "./b.md"]}',
      'kit/a.md': agent('a')[agentPath('a')]!,
      'kit/b.md': agent('b', '', 'Ask the `a` agent.')[agentPath('b')]!,
    });
    const { text } = folded(project, 'a');
    expect(JSON.parse(text(manifest)!).agents).toEqual(['./b.md']);
    expect(text('kit/b.md')).toContain('Use the `kit:a` skill.');
    expect(text('kit/skills/a/SKILL.md')).toBeDefined();
  });

  it('are left to the user where a namesake remains', () => {
    const project = projectOf(agent('a'), {
      '.claude/agents/x/a.md': agent('a')[agentPath('a')]!,
      'CLAUDE.md': 'Ask the `a` agent.',
    });
    expect(() => folded(project, 'a')).toThrow('2 agents are named');
    expect(folded(project, agentPath('a')).text('CLAUDE.md')).toBe('Ask the `a` agent.');
  });

  it('keep their line endings, comments and key order', () => {
    const crlf = (...lines: string[]) => `\uFEFF${lines.join('\r\n')}\r\n`;
    const lead = (...tools: string[]) =>
      crlf(
        '---',
        '# Ours',
        'tools:',
        '  # Reads',
        '  - Read # Needed',
        ...tools,
        'description: Leads',
        'name: lead',
        '---',
        'Go.',
      );
    const json = (rule: string) =>
      crlf('{', '\t// Ours', `\t"permissions": { "allow": ["${rule}", "Read"] },`, '\t"agent": "lead"', '}');
    const own = agent('a', 'tools: Grep')[agentPath('a')]!.replaceAll('\n', '\r\n');
    const { text } = folded(
      projectOf({ [agentPath('a')]: own, [agentPath('lead')]: lead('  - Agent(a)'), [SETTINGS]: json('Agent(a)') }),
      'a',
    );
    expect(text(agentPath('lead'))).toBe(lead('  - Skill', '  - Grep'));
    expect(text(SETTINGS)).toBe(json('Skill(a)'));
    expect(text(skillPath('a'))).not.toMatch(/[^\r]\n/);
  });
});

describe('a subagent that called the folded one', () => {
  const callerOf = (tools: string) => {
    const audit = agent('audit', 'tools: Read, Agent(db)\ndisallowedTools: Write');
    const result = folded(projectOf(agent('db', `tools: ${tools}`), audit), 'db');
    return { tools: result.agent('audit')?.tools, line: result.boundary.find(({ id }) => id.startsWith('caller:')) };
  };

  it('loses a guarantee when it gains a way to write, and is not given what it is denied', () => {
    const { tools, line } = callerOf('Write, Bash');
    expect(tools).toEqual(['Read', 'Skill', 'Bash']);
    expect(line).toMatchObject({ status: 'lost', rule: { path: agentPath('audit') } });
    expect(line?.rule?.text).toBe(
      'Use `Bash` only while following the `db` skill. You cannot use `Write`. Where a step needs it, say so and stop.',
    );
  });

  it('loses none when it gains only reads', () => {
    expect(callerOf('Grep').line?.status).toBe('changed');
  });
});

it('keeps the comment on a CODEOWNERS rule', () => {
  const project = projectOf(agent('a'), { CODEOWNERS: '/.claude/agents/a.md @pay # cash\r\n' });
  expect(folded(project, 'a').text('CODEOWNERS')).toBe('/.claude/skills/a/ @pay # cash\r\n');
});

it.each(['tester', 'Tester'])('lists a request for the %s agent on a line of code that it also edits', (name) => {
  const code = `import { query } from '@anthropic-ai/claude-agent-sdk';
query({ prompt: 'Use the ${name} agent', options: { agents: { tester: { description: 'Tests', prompt: 'Test.' } } } });`;
  expect(folded(projectOf({ 'a.ts': code }), 'tester').line('routing-code')?.evidence).toMatchObject([{ line: 2 }]);
});

describe('a folded router', () => {
  const rules = '- Invoices: ask the `pay-desk` agent.\n- Be quick.\n\npay-desk → ship-desk';
  const project = projectOf(agent('router', '', rules), agent('pay-desk'), agent('ship-desk'), {
    'CLAUDE.md': 'Ask the `router` agent.\n',
  });

  it('loses no line, and is then offered a way to dissolve', () => {
    const first = folded(project, 'router');
    expect(first.text(skillPath('router'))).toContain(rules);
    const second = changed(first.after, editFrom(first.tree, first.followUp!.files));
    expect(second.after.skills).toEqual([]);
    expect(second.agent('pay-desk')?.description).toContain('Use for: Invoices.');
    expect(second.text('CLAUDE.md')).toMatch(
      /Use the `router` procedure[\s\S]*Be quick[\s\S]*1\. pay-desk\n2\. ship-desk/,
    );
  });

  const dissolved = (body: string, caller = '') => {
    const others = [agent('pay', 'description: Pays'), agent('ship'), { 'CLAUDE.md': caller }];
    const first = folded(projectOf(agent('router', '', body), ...others), 'router');
    return changed(first.after, editFrom(first.tree, first.followUp!.files));
  };

  it('gives each rule of a line to its own destination', () => {
    const result = dissolved(
      'If money, hand off to pay. If parcels, ask the Ship agent. If tone, use the style skill.',
    );
    expect(result.agent('pay')?.description).toBe('Pays. Use for: If money.');
    expect(result.agent('ship')?.description).toBe('Use for ship work. Use for: If parcels.');
    expect(result.text('CLAUDE.md')).toBe('## The `router` procedure\n\nIf tone, use the style skill.\n');
  });

  it('leaves no caller pointing at something that is gone', () => {
    expect(dissolved('- Money: ask the pay agent.', 'Ask the router agent.\n').text('CLAUDE.md')).toBe(
      'Use the router procedure.\n\n## The `router` procedure\n\nChoose the agent or skill whose description fits the request.\n',
    );
  });

  it('is the only kind that gets the offer', () => {
    expect(folded(project, 'pay-desk').followUp).toBeUndefined();
  });
});

describe('a shortcut past a neighbour', () => {
  const clinic = withLead(
    'Agent',
    agent('booking', 'tools: mcp__ehr__get_medications, mcp__ehr__book_visit'),
    agent('pharmacy', 'description: Answers questions on medications.\ntools: mcp__drugs__check_interactions'),
    agent('parking', 'description: Issues parking permits.\ntools: mcp__site__get_spaces'),
    agent('letters', 'description: Sends letters on medications.\ntools: mcp__post__send_letter'),
  );
  const onCall = withLead(
    'Agent',
    agent('release-notes', 'tools: mcp__ci__listDeployments, mcp__wiki__createPage'),
    agent(
      'incidents',
      'description: Says whether a service is healthy.\ntools: mcp__ci__listDeployments, mcp__metrics__queryErrors',
    ),
    agent('speller', 'tools: Read'),
  );
  const shortcutsOf = (project: typeof clinic, name: string) =>
    folded(project, name).boundary.flatMap(({ shortcut }) => shortcut ?? []);

  it('is named where the main loop gains part of what the neighbour knows', () => {
    expect(shortcutsOf(clinic, 'booking')).toEqual([{ agent: 'pharmacy', tools: ['mcp__ehr__get_medications'] }]);
    expect(shortcutsOf(onCall, 'release-notes')).toEqual([{ agent: 'incidents', tools: ['mcp__ci__listDeployments'] }]);
  });

  it('has its rule in the system prompt, which the model sees in time', () => {
    expect(folded(clinic, 'booking').line('shortcut:pharmacy')?.rule?.path).toBe(agentPath('lead'));
  });

  it.each([
    [clinic, 'parking'],
    [clinic, 'letters'],
    [clinic, 'pharmacy'],
    [onCall, 'speller'],
    [onCall, 'incidents'],
  ])('is not seen in harmless fold %#', (project, name) => {
    expect(shortcutsOf(project, name)).toEqual([]);
  });
});
