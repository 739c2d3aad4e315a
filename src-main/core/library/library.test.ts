import { describe, expect, it } from 'vitest';
import { systemPromptRuleProblems } from './findings/prompt-rules';
import { conversation, examine, findingsOf, projectOf, runLoading } from './testing/libraries';
import { lines, PROCEDURE, skill } from './testing/texts';

const task = (fields) => ({ owner: null, expects: [], forbids: [], runs: [], ...fields });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const tool = (name, description = 'Does one thing.') => ({ name: `mcp__shop__${name}`, description, inputSchema: {} });
const SHOP = { '.mcp.json': '{"mcpServers":{"shop":{"command":"node"}}}' };
const listing = (tools) => ({ servers: new Map([['shop', tools]]) });

it('finds nothing in a healthy project', () => {
  const project = projectOf({
    ...skill('returns', 'Takes back goods and refunds them. Use when a customer wants to return an item.', PROCEDURE),
    ...skill('delivery', 'Tracks parcels. Use when a customer asks where an order is.'),
    'CLAUDE.md': '# Desk\n\nNever promise a date.\n\nAlways greet the customer by name.\n',
    CODEOWNERS: '* @acme/support\n',
  });
  const tasks = [task({ expects: ['returns'] }), task({ owner: 'delivery' })];
  expect(examine(project, { tasks }).findings).toEqual([]);
});

describe('figures', () => {
  it('leaves unknown what nothing has measured', () => {
    const agent = '---\nname: a\ndescription: A.\ntools: mcp__shop__find\n---\nA.';
    const { skills, tools, unlistedServers } = examine(
      projectOf({ ...skill('returns'), ...SHOP, '.claude/agents/a.md': agent }),
      listing(null),
    );
    expect(skills[0]).toMatchObject({ runs: null, traffic: null, trigger: null, evals: { tasks: 0, passes: null } });
    expect(tools).toMatchObject([{ definitionTokens: null, runs: null, traffic: null, errorRate: null }]);
    expect(unlistedServers).toEqual(['shop']);
  });

  it('counts use, trigger accuracy and a skill’s own evals', () => {
    const tasks = [
      task({
        owner: 'returns',
        expects: ['returns'],
        runs: [runLoading(['returns', 'returns']), runLoading([], false)],
      }),
      task({ forbids: ['returns'], runs: [runLoading([]), runLoading([])] }),
    ];
    const traffic = [conversation(['returns']), conversation([], {}, ['returns-desk']), conversation()];
    const files = skill('returns', 'Returns.', 'Body.', 'metadata:\n  folded-from: returns-desk');
    expect(examine(projectOf(files), { tasks, traffic }).skills[0]).toMatchObject({
      runs: { count: 1, of: 4 },
      traffic: { count: 2, of: 3 },
      trigger: { count: 3, of: 4 },
      evals: { tasks: 1, passes: { count: 1, of: 2 } },
    });
  });

  it('charges no listing for a skill that only the user starts', () => {
    const [row] = examine(projectOf(skill('deploy', 'Deploys.', 'Go.', 'disable-model-invocation: true'))).skills;
    expect(row.listingTokens).toBe(0);
    expect(row.loadedTokens).toBeGreaterThan(0);
  });

  it('does not count a missing fixture as a tool’s error', () => {
    const call = (source, isError) => ({ name: 'mcp__shop__find', source, isError });
    const runs = [runLoading([], true, [call('live', true), call('no-fixture', true), call('refused', true)])];
    const traffic = [conversation([], { mcp__shop__find: { calls: 2, errors: 1 } })];
    const { tools } = examine(projectOf(SHOP), { ...listing([tool('find')]), tasks: [task({ runs })], traffic });
    expect(tools).toMatchObject([{ runs: { calls: 2, errors: 1 }, errorRate: 0.5 }]);
  });
});

describe('skills', () => {
  it('calls a skill unused only on enough traffic, and never one that the plan adds', () => {
    const files = { ...skill('returns'), ...skill('fax') };
    const severities = (count, seenBy?) =>
      findingsOf(files, 'unused', { traffic: many(count, () => conversation(['returns'])), ...seenBy }).map(
        ({ severity, skills }) => [severity, skills],
      );
    expect(severities(5)).toEqual([]);
    expect(severities(20)).toEqual([['note', ['fax']]]);
    expect(severities(50)).toEqual([['warning', ['fax']]]);
    const before = projectOf(skill('returns'));
    expect(severities(50, { seenBy: { runs: before, traffic: before } })).toEqual([]);
  });

  it('makes one finding of many copies, in Chinese too', () => {
    const chinese = '先查询订单号和签收日期，再确认商品未使用且包装完好，然后生成退货标签并告知客户退款到账时间。';
    const files = Object.assign(
      skill(
        'other',
        'Other.',
        'Reset the password after two security questions, then send a link that lasts one hour.',
      ),
      ...many(12, (index) => skill(`copy-${index}`, `Copy ${index}.`, `${PROCEDURE}\nSign as ${index}.`)),
      skill('tuihuo', '退货。', chinese),
      skill('tuikuan', '退款。', `${chinese}谢谢。`),
    );
    expect(findingsOf(files, 'duplicate').map(({ skills }) => skills.length)).toEqual([12, 2]);
  });

  it.each([
    ['Use when a customer wants a refund for an order.', 'Use when the customer asks to refund a damaged order.', 1],
    ['处理客户的退款申请和退货订单。', '当客户申请退款或退货订单时使用。', 1],
    ['Use when the user asks about invoices.', 'Use when the user asks about passwords.', 0],
    ['当用户需要查询物流时使用。', '当用户需要修改密码时使用。', 0],
    ['Refunds a customer order. For damage, see second-one.', 'Refunds a damaged customer order.', 0],
  ])('weighs “%s” against “%s”', (first, second, count) => {
    expect(findingsOf({ ...skill('first', first), ...skill('second-one', second) }, 'competing')).toHaveLength(count);
  });

  it('reports skills that runs mix up, whatever their words', () => {
    const tasks = [task({ expects: ['returns'], runs: many(3, () => runLoading(['claims'], false)) })];
    const [finding] = findingsOf({ ...skill('returns'), ...skill('claims') }, 'competing', { tasks });
    expect(finding.message).toBe('3 runs loaded `claims` where the task expects `returns`.');
  });

  it('grades an invalid skill by what it costs, and accepts Claude Code’s own fields', () => {
    const files = {
      '.claude/skills/broken/SKILL.md': '---\nname: broken\ndescription: "open\n---\nBody.',
      '.claude/skills/bare/SKILL.md': 'Body.',
      '.claude/skills/odd/SKILL.md': '---\nname: Odd\ndescription: Odd.\n---\nBody.',
      ...skill('fine', 'Fine.', 'Body.', 'argument-hint: order'),
    };
    expect(findingsOf(files, 'invalid').map(({ id, severity }) => `${id} ${severity}`)).toEqual([
      'invalid:broken error',
      'invalid:bare warning',
      'invalid:odd note',
    ]);
  });

  it('measures bloat in tokens as well as lines', () => {
    const files = {
      ...skill(
        'tall',
        'Tall.',
        lines(501, (index) => `Line ${index}`),
      ),
      ...skill('dense', 'Dense.', '退货'.repeat(2600)),
      ...skill(
        'fits',
        'Fits.',
        lines(500, (index) => `Row ${index}`),
      ),
    };
    expect(findingsOf(files, 'bloated').map(({ id }) => id)).toEqual(['bloated:dense', 'bloated:tall']);
  });

  it('holds the listing to a hundredth of the context', () => {
    const files = Object.assign({}, ...many(30, (index) => skill(`s${index}`, `word${index} `.repeat(50))));
    expect(findingsOf(files, 'listing-budget')).toMatchObject([{ severity: 'warning' }]);
    expect(findingsOf(files, 'listing-budget', { contextTokens: 1_000_000 })).toEqual([]);
  });

  it('warns of a skill with no owner only where the project keeps owners', () => {
    const files = { ...skill('a'), ...skill('b') };
    expect(findingsOf(files, 'ownerless')).toMatchObject([{ severity: 'note', skills: ['a', 'b'] }]);
    expect(findingsOf({ ...files, CODEOWNERS: '/.claude/skills/a/ @x' }, 'ownerless')).toMatchObject([
      { severity: 'warning', skills: ['b'] },
    ]);
  });
});

describe('tools', () => {
  it.each([
    [30, []],
    [31, ['note']],
    [51, ['warning']],
  ])('judges %i tools', (count, severities) => {
    const found = findingsOf(SHOP, 'too-many-tools', listing(many(count, (index) => tool(`job${index}`))));
    expect(found.map(({ severity }) => severity)).toEqual(severities);
  });

  it('tells tools that mirror endpoints from tools that serve an intent', () => {
    const mirrored = ['order', 'address', 'category'].flatMap((noun) => [
      `get_${noun}`,
      `create_${noun}`,
      `${noun}Delete`,
    ]);
    const routed = many(8, (index) => tool(`op${index}`, `GET /v1/things/${index}`));
    const intents =
      'get_order track_parcel start_return get_policy cancel_order reset_password file_claim list_devices';
    const count = (tools) => findingsOf(SHOP, 'tool-per-endpoint', listing(tools)).length;
    expect(
      [mirrored.map((name) => tool(name)), routed, intents.split(' ').map((name) => tool(name))].map(count),
    ).toEqual([1, 1, 0]);
  });
});

describe('the system prompt', () => {
  const table = lines(60, (index) => `| SKU-${index} | Widget number ${index} | $${index}.00 |`);

  it('finds a pasted table, and leaves an output format alone', () => {
    const found = findingsOf(
      { 'CLAUDE.md': `# Desk\n\n## Output format\n\n${table}\n\n## Products\n\n${table}\n` },
      'pasted-reference',
    );
    expect(found).toMatchObject([{ actions: [{ kind: 'move-section', line: 66, name: 'products' }] }]);
  });

  it.each([
    ['Always offer a voucher after a delay.', 'Never offer a voucher after a delay.', ['conflicting']],
    ['Always put a link in replies.', 'Never put links in a reply.', ['conflicting']],
    ['Always install packages with pnpm.', 'Never install packages with npm.', []],
    ['Keep replies under 100 words.', 'Keep replies under 300 words.', ['conflicting']],
    ['必须向客户提供退款。', '禁止向客户提供退款。', ['conflicting']],
    ['Never share a tracking link.', 'Do not share tracking links.', ['repeated']],
    ['不要透露客户的电话号码。', '禁止透露客户的电话号码。', ['repeated']],
    [
      'Refunds must be asked for within 30 days of delivery.',
      'Exchanges must be asked for within 60 days of delivery.',
      [],
    ],
    ['Never refund a gift card order.', 'Always refund a gift card order if asked.', []],
  ])('weighs “%s” against “%s”', (first, second, kinds) => {
    const project = projectOf({ 'CLAUDE.md': `- ${first}\n- Be kind.\n- ${second}\n` });
    expect(systemPromptRuleProblems(project).map(({ kind }) => kind)).toEqual(kinds);
  });

  it('gets through a prompt with enormous lines', () => {
    const text = `## Data\n${'1a'.repeat(200_000)}\n${'退货'.repeat(50_000)}\n\n## Rules\n${'Never quote a price.\n'.repeat(2)}`;
    expect(examine(projectOf({ 'CLAUDE.md': text })).findings.map(({ kind }) => kind)).toContain('repeated-rule');
  });

  it('reads the main agent’s prompt with CLAUDE.md, whatever their line endings', () => {
    const project = projectOf({
      '.claude/settings.json': '{"agent":"desk"}',
      '.claude/agents/desk.md': '\uFEFF---\r\nname: desk\r\ndescription: Desk.\r\n---\r\n\r\nNever quote a price.\r\n',
      'CLAUDE.md': '\uFEFF# Desk\r\nAlways quote a price.\r\n',
    });
    expect(systemPromptRuleProblems(project)[0].rules).toEqual([
      { path: '.claude/agents/desk.md', line: 6, text: 'Never quote a price.' },
      { path: 'CLAUDE.md', line: 2, text: 'Always quote a price.' },
    ]);
  });
});
