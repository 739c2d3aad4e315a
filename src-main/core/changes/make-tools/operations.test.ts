import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { surveyCalls } from './operations';
import { AGENT_PATH, projectWith } from './testing/projects';

function survey(prompt: string, files?: Record<string, string>) {
  const project = projectWith(prompt, files);
  return surveyCalls(project, project.agents[0]!);
}

const callsOf = (prompt: string, files?: Record<string, string>) =>
  survey(prompt, files).operations.map(({ method, url }) => `${method} ${url}`);

describe('curl commands', () => {
  it.each(['$ID', '${ID}', '{id}', '{{id}}', '<id>', ':id'])('reads %s as an input', (placeholder) => {
    expect(callsOf(`Run \`curl -s "https://shop.test/orders/${placeholder}"\` first.`)).toEqual([
      'GET https://shop.test/orders/{id}',
    ]);
  });

  it.each([
    ["Run curl https://shop.test/orders/C-1042 to see the user's order.", 'GET https://shop.test/orders/{order_id}'],
    ['A=$(curl -sS https://shop.test/stock)', 'GET https://shop.test/stock'],
    ["curl -sXDELETE -o out.json localhost:8080/a/<line id> | jq -r '.id'", 'DELETE http://localhost:8080/a/{line_id}'],
    ['curl --json @order.json $SHOP_URL/orders', 'POST $SHOP_URL/orders'],
    ['curl https://$TEAM.desk.test/tickets', 'GET $ORDERS_API_BASE_URL/tickets'],
  ])('reads %s', (command, call) => expect(callsOf(command)).toEqual([call]));

  it('follows a command over continued lines and a body over several', () => {
    const [operation] = survey(
      [
        'curl -X POST https://shop.test/orders/$ID/refund \\',
        '  -H "Authorization: Bearer $SHOP_TOKEN" \\',
        '  -d \'{"amount": <amount>,',
        '       "detail": {"reason": "damaged"}}\'',
      ].join('\r\n'),
    ).operations;
    expect(operation).toMatchObject({
      id: 'post_orders_refund',
      source: { path: AGENT_PATH, line: 6 },
      headers: { Authorization: 'Bearer {{env.SHOP_TOKEN}}' },
      body: { encoding: 'json', template: { amount: '{{amount}}', detail: { reason: '{{reason}}' } } },
      inputs: { required: ['id', 'amount', 'reason'] },
    });
  });

  it('moves data into the query under -G, with literal values as defaults', () => {
    const [operation] = survey('curl -G https://shop.test/find?limit=5 --data-urlencode "q=<text>"').operations;
    expect(operation).toMatchObject({
      method: 'GET',
      query: { limit: '{{limit}}', q: '{{text}}' },
      inputs: { properties: { limit: { default: '5' } }, required: ['text'] },
    });
  });

  it('takes no call from prose, and sets an upload apart', () => {
    const { operations, unread } = survey('Use curl for docs/api.md.\ncurl -F f=@a.png https://shop.test/files');
    expect(operations).toEqual([]);
    expect(unread).toEqual([{ source: { path: AGENT_PATH, line: 7 }, unread: 'uploads a file' }]);
  });

  it("does not hand the model's own key to the server", () => {
    const [operation] = survey('curl https://shop.test/a -H "x-api-key: $ANTHROPIC_API_KEY"').operations;
    expect(operation?.headers).toEqual({ 'x-api-key': '{{env.ORDERS_API_ANTHROPIC_API_KEY}}' });
  });

  it('copes with any run of shell fragments', async () => {
    const fragment = fc.constantFrom(
      ...'curl| |\n|\\|\'|"|`|-d|-H|-u|-X|-G|{|}|$|$(|<|>|:|=|%|https://a.test/|é'.split('|'),
    );
    const neverThrows = fc.property(fc.array(fragment, { maxLength: 30 }), (parts) => {
      survey(`curl https://a.test/${parts.join('')}`);
    });
    await fc.assert(neverThrows, { seed: 7, numRuns: 300 });
  });
});

describe('cited scripts', () => {
  it('reads a shell script and the default of its base URL', () => {
    const script = 'BASE="${SHOP_URL:-https://shop.test/v2}"\n# curl $BASE/old\ncurl "$BASE/orders/$1"\n';
    expect(survey('Run bin/get.sh.', { 'bin/get.sh': script }).operations).toMatchObject([
      { base: { variable: 'SHOP_URL', fallback: 'https://shop.test/v2' }, path: '/orders/{{order_id}}' },
    ]);
  });

  it('reads requests and httpx', () => {
    const script = `BASE = "https://shop.test"
HEADERS = {"Authorization": f"Bearer {os.environ['SHOP_TOKEN']}"}
def refund(order_id, amount):
    url = f"{BASE}/orders/{order_id}"
    requests.get(url, headers=HEADERS, params={"expand": "lines"})
    httpx.post(BASE + "/refunds", json={"amount": amount, "notify": True})
    requests.get(next_page)`;
    const { operations, unread } = survey('Run shop.py.', { 'shop.py': script });
    expect(operations).toMatchObject([
      {
        url: 'https://shop.test/orders/{order_id}',
        headers: { Authorization: 'Bearer {{env.SHOP_TOKEN}}' },
        query: { expand: '{{expand}}' },
      },
      { method: 'POST', url: 'https://shop.test/refunds', inputs: { properties: { notify: { type: 'boolean' } } } },
    ]);
    expect(unread).toMatchObject([{ source: { path: 'shop.py', line: 7 } }]);
  });

  it('reads fetch', () => {
    const script = `const BASE = process.env.SHOP_URL ?? 'https://shop.test';
await fetch(\`\${BASE}/orders/\${encodeURIComponent(order.id)}\`, {
  method: 'PATCH', // the user's note
  headers: { 'X-Api-Key': process.env.SHOP_KEY },
  body: JSON.stringify({ note }),
});`;
    expect(survey('Run note.mjs.', { 'note.mjs': script }).operations).toMatchObject([
      {
        method: 'PATCH',
        base: { variable: 'SHOP_URL', fallback: 'https://shop.test' },
        path: '/orders/{{id}}',
        headers: { 'X-Api-Key': '{{env.SHOP_KEY}}' },
        body: { encoding: 'json', template: { note: '{{note}}' } },
      },
    ]);
  });
});

describe('cited OpenAPI files', () => {
  it('reads OpenAPI 3 in YAML, through references and cycles', () => {
    const spec = `openapi: 3.0.3
servers: [{url: 'https://{region}.shop.test/v1', variables: {region: {default: eu}}}]
security: [{key: []}]
paths:
  /shelves/{shelfId}:
    parameters: [{$ref: '#/components/parameters/Id'}, {$ref: '#/components/parameters/Loop'}]
    get: {operationId: getShelf}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Shelf'}}}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Shop}}
  parameters:
    Id: {name: shelfId, in: path, schema: {type: integer, minimum: 1}}
    Loop: {$ref: '#/components/parameters/Loop'}
  schemas:
    Shelf:
      required: [label]
      properties: {label: {type: string, nullable: true}, parent: {$ref: '#/components/schemas/Shelf'}}`;
    const [read, write] = survey('See api.yaml.', { 'api.yaml': spec }).operations;
    expect(read).toMatchObject({
      id: 'get_shelf',
      url: 'https://eu.shop.test/v1/shelves/{shelf_id}',
      source: { path: 'api.yaml', line: 5 },
      headers: { 'X-Shop': '{{env.ORDERS_API_SHOP}}' },
    });
    expect(write?.inputs).toEqual({
      properties: { shelf_id: { type: 'integer', minimum: 1 }, label: { type: ['string', 'null'] }, parent: {} },
      required: ['shelf_id', 'label'],
    });
    expect(write?.readFirst).toEqual({ operation: 'get_shelf', inputs: { shelf_id: 'shelf_id' } });
  });

  it('reads Swagger 2 in JSON', () => {
    const parameters = [
      { name: 'note', in: 'formData', type: 'string', required: true },
      { name: 'dry', in: 'query', type: 'boolean' },
    ];
    const spec = { swagger: '2.0', host: 'shop.test', basePath: '/v1', paths: { '/notes': { post: { parameters } } } };
    expect(survey('See api.json.', { 'api.json': JSON.stringify(spec) }).operations).toMatchObject([
      {
        url: 'https://shop.test/v1/notes',
        body: { encoding: 'form', template: { note: '{{note}}' } },
        inputs: { properties: { dry: { type: 'boolean' } }, required: ['note'] },
      },
    ]);
  });
});
