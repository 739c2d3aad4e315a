import { describe, expect, it } from 'vitest';
import { readProject } from '../../project/read-project';
import { textAt } from '../../project/tree';
import type { ToolGroup } from '../change';
import { completeMakeTools, makeTools } from './make-tools';
import { surveyCalls } from './operations';
import { AGENT_PATH, projectWith } from './testing/projects';

const PROMPT = `curl https://shop.test/orders/$ID
curl https://shop.test/orders?status=open
curl -X POST https://shop.test/orders/$ID/cancel
curl -X DELETE https://shop.test/orders/$ID`;
const change = { kind: 'make-tools', agent: 'orders' } as const;
const group = (name: string, ...operations: string[]): ToolGroup => ({ name, description: 'For orders.', operations });

describe('making tools', () => {
  it('groups by intent, with reads apart from writes', () => {
    expect(completeMakeTools(projectWith(PROMPT), change).groups).toMatchObject([
      { name: 'look_up_orders', operations: ['get_orders_by_id', 'get_orders'] },
      { name: 'change_orders', operations: ['post_orders_cancel'] },
      { name: 'delete_orders', operations: ['delete_orders_by_id'] },
    ]);
  });

  it('gives the agent its tools and loses no line of its prompt', () => {
    const { tree, boundary, toolsGained } = makeTools(projectWith(PROMPT), change);
    const { agents, servers, diagnostics } = readProject(tree);
    expect(diagnostics).toEqual([]);
    expect(servers).toMatchObject([{ name: 'orders-api', loads: true }]);
    expect(toolsGained).toHaveLength(3);
    expect(agents[0]?.tools).toEqual(['Bash', 'Read', ...toolsGained]);
    expect(agents[0]?.body).toContain(PROMPT);
    expect(agents[0]?.body).toContain('`POST https://shop.test/orders/{id}/cancel`: `mcp__orders-api__change_orders`');
    expect(boundary.map(({ id }) => id)).toEqual(['reach', 'install', 'writes', 'bash']);
    expect(() => makeTools(readProject(tree), change)).toThrow('already have tools');
  });

  it('says which calls a grouping leaves without a tool', () => {
    const { boundary } = makeTools(projectWith(PROMPT), { ...change, groups: [group('cancel', 'post_orders_cancel')] });
    expect(boundary.at(-1)?.message).toContain('No tool stands for 3 calls');
  });

  it('names the limits of the prompt that no tool enforces', () => {
    const limits = ['Refund in full, but never above 500.', 'Cancel only what has not shipped.', '每次最多退款 3 笔。'];
    const { boundary } = makeTools(projectWith(`${PROMPT}\n${limits.join('\n')}\nNever be rude.`), change);
    const line = boundary.find(({ id }) => id === 'unenforced-limits');
    expect(line?.status).toBe('lost');
    expect(line?.evidence).toEqual(limits.map((text, index) => ({ path: AGENT_PATH, line: 10 + index, text })));
  });

  it('does not name a limit that the input schema holds', () => {
    const parameters = [{ name: 'count', in: 'query', schema: { type: 'integer', maximum: 50 } }];
    const api = {
      openapi: '3.0.0',
      servers: [{ url: 'https://shop.test' }],
      paths: { '/orders': { get: { parameters } } },
    };
    const project = projectWith('Follow api.json.\nList at most 50 orders.', { 'api.json': JSON.stringify(api) });
    expect(makeTools(project, change).boundary.map(({ id }) => id)).not.toContain('unenforced-limits');
  });

  it('leaves a folder of the same name alone', () => {
    const { tree } = makeTools(projectWith(PROMPT, { 'mcp-servers/orders-api/README.md': 'Ours' }), change);
    expect(textAt(tree, 'mcp-servers/orders-api/README.md')).toBe('Ours');
    expect(tree.files.has('mcp-servers/orders-api-2/start.mjs')).toBe(true);
  });

  it.each([
    [[], 'no tools'],
    [[group('a b', 'get_orders')], 'cannot name'],
    [[group('a', 'get_orders'), group('a', 'get_orders_by_id')], 'Two tools'],
    [[group('a')], 'no operations'],
    [[group('a', 'get_stock')], 'no operation "get_stock"'],
    [[group('a', 'get_orders'), group('b', 'get_orders')], 'listed twice'],
    [[group('a', 'get_orders', 'post_orders_cancel')], 'mixes reads and writes'],
  ])('refuses bad grouping %#', (groups, message) => {
    expect(() => makeTools(projectWith(PROMPT), { ...change, groups })).toThrow(message);
  });

  it('refuses an agent that makes no call', () => {
    expect(() => makeTools(projectWith('Be kind.'), change)).toThrow('makes no HTTP call');
  });

  it.each([
    'https://shop.test/a -H "Authorization: Bearer SECRET"',
    'https://shop.test/a -H "X-Api-Key: SECRET"',
    'https://shop.test/a -H "Authorization: Bearer ${TOKEN:-SECRET}"',
    'https://shop.test/a -u desk:SECRET',
    'https://desk:SECRET@shop.test/a',
    'https://shop.test/a?access_token=SECRET',
    'https://shop.test/a -b session=SECRET',
    'https://shop.test/a -d \'{"auth": {"client_secret": "SECRET"}}\'',
    'https://shop.test/hooks/SECRET0000111122223333',
  ])('copies no secret from curl %s', (command) => {
    const project = projectWith(`curl ${command.replace('SECRET', 'opensesame')}`);
    const { edits, boundary } = makeTools(project, change);
    const written = edits.map(({ path, after }) => (path === AGENT_PATH ? after?.split('## Tools')[1] : after));
    expect(JSON.stringify([written, boundary])).not.toContain('opensesame');
    expect(boundary.map(({ id }) => id)).toContain('variables');
    expect(surveyCalls(project, project.agents[0]!).literals.at(-1)?.value).toContain('opensesame');
  });
});
