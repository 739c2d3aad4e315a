import { describe, expect, it } from 'vitest';
import { agent, agentPath, folded, merged, projectOf, skillPath } from '../testing/projects';

const withText = (text: string) =>
  projectOf(agent('billing'), agent('review'), agent('shipping'), agent('tax-check'), { 'CLAUDE.md': text });

const NOT_CALLS = [
  'Install `@billing/sdk` first.',
  'Install @billing/sdk first.',
  'See @billing/README.md for the rules.',
  'Open https://example.com/@billing or https://example.com/?team=billing now.',
  'Write to ops@billing or billing@example.com.',
  'Run `npm i @billing` once.',
  'Use `billing/` for new code, and see [the billing](#billing) part.',
  '```python\n@billing\ndef charge(): ...\n```',
  '~~~ts\nimport { charge } from "@billing/sdk";\n~~~',
  'Pass --billing, or set $billing.',
  'The billing address is on the order.',
  'Billing is monthly. Route it to billing staff.',
];
const DOUBTFUL = [
  'Use the `billing` table for totals.',
  '| Table | Rows |\n|---|---|\n| billing | 40 |',
  'Save → set the stage to `billing` → pause.',
  'Pages: cart → billing → done.',
  '```\nask the billing agent\n```',
  '```python\nsubagent_type = "billing"\nrun(subagent_type)\n```',
  'Never ask the `billing` agent.',
  'Do not hand a disputed charge to the `billing` agent.',
  'Never use @billing for this.',
  '不要调用`billing`。',
  'Send the invoice to billing.',
  'Never delegate to billing.',
  'Never ask @"billing (agent)".',
  'Run `claude --agent billing`.',
  'Run claude --agent=billing for that.',
  '# The Legacy Billing Agent',
  '- **After**: Billing agent',
];

describe('a fold', () => {
  it.each(NOT_CALLS)('leaves %j alone', (text) => {
    const result = folded(withText(text), 'billing');
    expect(result.text('CLAUDE.md')).toBe(text);
    expect(result.line('mentions')).toBeUndefined();
    expect(merged(withText(text), 'billing', 'review').text('CLAUDE.md')).toBe(text);
  });

  it.each([
    ...DOUBTFUL,
    'Spawn three billing agents.',
    'Launch both the review and billing agents.',
    'Launch the fraud and billing agents.',
    'Ask `billing` and `review`.',
    '```\n@agent-billing check this\n```',
  ])('lists %j for the user', (text) => {
    const result = folded(withText(text), 'billing');
    expect(result.text('CLAUDE.md')).toBe(text);
    expect(result.line('mentions')?.evidence).toMatchObject([{ path: 'CLAUDE.md' }]);
  });

  it.each([
    ['Ask the `billing` subagent.', 'Use the `billing` skill.'],
    ['Ask @billing about it.', 'Use the `billing` skill about it.'],
    ['Call `@agent-billing`.', 'Use the `billing` skill.'],
    ['Launch the review and billing agents.', 'Launch the review agent and use the `billing` skill.'],
    [
      'Run the `billing`, `review` or `shipping` agents.',
      'Run the `review` or `shipping` agents or use the `billing` skill.',
    ],
    ['Invoke the `billing` agent via the Task tool.', 'Use the `billing` skill via the Skill tool.'],
    ['Use the Agent tool to launch the billing agent.', 'Use the Skill tool to load the billing skill.'],
    [
      'Use the Task tool for the review agent. Ask the billing agent.',
      'Use the Task tool for the review agent. Use the billing skill.',
    ],
    ['If not paid, use the `billing` agent first.', 'If not paid, use the `billing` skill first.'],
    ["Don't forget to ask the billing agent.", "Don't forget to use the billing skill."],
    ['Use the Task tool with subagent_type="billing".', 'Use the Skill tool with skill="billing".'],
    [
      '```\nTask(\n  subagent_type: "billing",\n  prompt: "Refund"\n)\n```',
      '```\nSkill(\n  skill: "billing",\n  args: "Refund"\n)\n```',
    ],
    [
      'Task(description="ask the billing agent", subagent_type="billing")',
      'Skill(description="use the billing skill", skill="billing")',
    ],
    ['Task("Refund", "Pay it back", "billing")', 'Skill(skill: "billing", args: "Refund: Pay it back")'],
    [
      '| Topic | Agent |\n|---|---|\n| Invoices | billing |',
      '| Topic | Agent |\n|---|---|\n| Invoices | billing skill |',
    ],
    ['Ask the Billing agent.', 'Use the billing skill.'],
    ['Ask the **BILLING** Subagent.', 'Use the **billing** skill.'],
    ['Ask @"billing (agent)" first.', 'Use the `billing` skill first.'],
    ['If it is about money, hand off to billing.', 'If it is about money, use the billing skill.'],
    ['Delegate to billing for prices.', 'Use the billing skill for prices.'],
    ['退款交给 billing 子代理处理。', '退款交给 billing 技能处理。'],
    ['review → billing → shipping', 'review → billing skill → shipping'],
    ['发票问题交给`billing`代理处理。', '发票问题交给`billing`技能处理。'],
  ])('rewrites %j', (text, expected) => {
    expect(folded(withText(text), 'billing').text('CLAUDE.md')).toBe(expected);
    expect(folded(withText(text.replaceAll('\n', '\r\n')), 'billing').text('CLAUDE.md')).toBe(
      expected.replaceAll('\n', '\r\n'),
    );
  });

  it('finds a name that is written as words', () => {
    const project = projectOf(agent('tax-check'), agent('check'), { 'CLAUDE.md': 'Ask the Tax Check agent.' });
    expect(folded(project, 'tax-check').text('CLAUDE.md')).toBe('Use the tax-check skill.');
    expect(folded(project, 'check').text('CLAUDE.md')).toBe('Ask the Tax Check agent.');
  });

  it('lists a description that names it', () => {
    const project = projectOf(agent('billing'), agent('review', 'description: Use after the billing agent.'));
    expect(folded(project, 'billing').line('mentions')?.evidence).toEqual([
      { path: agentPath('review'), line: 3, text: 'Use after the billing agent.' },
    ]);
  });

  it('points links and imports at the skill', () => {
    const others = 'old/.claude/agents/billing.md, https://x.test/.claude/agents/billing.md';
    const result = folded(
      projectOf(agent('billing'), agent('review', '', 'Read [this](billing.md#fees), and write billing.md.'), {
        'CLAUDE.md': `@.claude/agents/billing.md\r\n${others}`,
        'docs/team.md': 'See [it](../.claude/agents/billing.md).',
        'CHANGELOG.md': 'Added .claude/agents/billing.md.',
      }),
      'billing',
    );
    expect(result.text('CLAUDE.md')).toBe(`@${skillPath('billing')}\r\n${others}`);
    expect(result.text('docs/team.md')).toBe('See [it](../.claude/skills/billing/SKILL.md).');
    expect(result.text(agentPath('review'))).toContain(
      '[this](../skills/billing/SKILL.md#fees), and write billing.md.',
    );
    expect(result.text('CHANGELOG.md')).toBe('Added .claude/agents/billing.md.');
  });

  it('lists scripts that need the agent, without the rest of their lines', () => {
    const script = 'KEY=abc claude --agent billing\nclaude --agent billing-eu\ncat ./.claude/agents/billing.md';
    expect(folded(projectOf(agent('billing'), { 'ci.sh': script }), 'billing').line('scripts')?.evidence).toEqual([
      { path: 'ci.sh', line: 1, text: '--agent billing' },
      { path: 'ci.sh', line: 3, text: agentPath('billing') },
    ]);
  });

  it('reports several copies of an agent as parallel work', () => {
    expect(folded(withText('Spawn three billing agents.'), 'billing').lost).toContain('parallel');
  });

  it('lists a README and does not rewrite it', () => {
    const result = folded(projectOf(agent('billing'), { 'README.md': 'Ask the `billing` agent.' }), 'billing');
    expect(result.text('README.md')).toBe('Ask the `billing` agent.');
    expect(result.line('mentions')?.evidence).toMatchObject([{ path: 'README.md', line: 1 }]);
  });
});

describe('a merge', () => {
  it.each(DOUBTFUL.filter((text) => !text.includes('subagent_type')))('lists %j for the user', (text) => {
    const result = merged(withText(text), 'billing', 'review');
    expect(result.text('CLAUDE.md')).toBe(text);
    expect(result.line('mentions')).toBeDefined();
  });

  it.each([
    ['- If not running, use the `billing` agent first', '- If not running, use the `desk` agent first'],
    ['Launch the review and billing agents.', 'Launch the desk agent.'],
    ['Launch the `review`, `shipping` and `billing` agents.', 'Launch the `desk` and `shipping` agents.'],
    ['Launch the shipping and billing agents.', 'Launch the shipping and desk agents.'],
    ['Spawn three review agents.', 'Spawn three desk agents.'],
    ['Ask @billing.', 'Ask @desk.'],
    ['Ask @"billing (agent)".', 'Ask @"desk (agent)".'],
    ['Ask the Billing agent.', 'Ask the desk agent.'],
    ['See [the billing agent](.claude/agents/billing.md).', 'See [the desk agent](.claude/agents/desk.md).'],
  ])('rewrites %j', (text, expected) => {
    expect(merged(withText(text), 'billing', 'review').text('CLAUDE.md')).toBe(expected);
  });

  it('renames the members in their own description', () => {
    const project = projectOf(agent('billing', 'description: For fees, use the billing agent.'), agent('review'));
    expect(merged(project, 'billing', 'review').agent('desk')?.description).toBe(
      'For fees, use the desk agent. Use for review work.',
    );
  });

  it('keeps the links of a member from another folder', () => {
    const project = projectOf(agent('billing'), {
      '.claude/agents/qa/review.md':
        '---\nname: review\ndescription: x\n---\nSee [a](a.md), ../billing.md and docs/b.md.',
      '.claude/agents/qa/a.md': 'A',
      'docs/b.md': 'B',
    });
    expect(merged(project, 'billing', 'review').text(agentPath('desk'))).toContain(
      'See [a](qa/a.md), desk.md and docs/b.md.',
    );
  });

  it('turns a call between members into a pointer', () => {
    const project = projectOf(agent('billing', '', 'Then ask the `review` agent via the Task tool.'), agent('review'));
    expect(merged(project, 'billing', 'review').text(agentPath('desk'))).toContain(
      'Then follow the `review` part of these instructions.',
    );
  });
});
