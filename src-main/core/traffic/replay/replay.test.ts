import { expect, test } from 'vitest';
import { conversationsOf } from '../testing/read';
import { delegate, Transcript, use } from '../testing/rows';
import { maskerFor } from './masking';
import { replayOf } from './replay';

const SETTING = { id: 'x', folder: '/home/ana/shop', agents: ['returns'], skills: [], secrets: ['hunter-two'] };
const replay = (transcript) => replayOf(conversationsOf(transcript.text)[0].trace, SETTING);
const masked = (value) => maskerFor(value).apply(value);

test('a trace becomes its turns, time, results and checks, with the same stand-in everywhere', () => {
  const main = new Transcript('s').user('I am ana@shop.test. Refund A7.');
  main.reply(
    'm1',
    use('u1', 'mcp__shop__find_customer', { email: 'ana@shop.test' }),
    use('u2', 'TodoWrite'),
    use('u3', 'Read', { file_path: '/home/ana/shop/rules.md' }),
  );
  main
    .result('u1', '{"name":"Ana Lima","email":"ana@shop.test","note":"hunter-two"}')
    .result('u2', 'Noted')
    .result('u3', '30 days');
  main.reply(
    'm2',
    delegate('d1', 'returns'),
    delegate('d2', 'Explore'),
    use('u4', 'mcp__shop__refund', { id: 'A7', reason: 'It broke in two' }),
  );
  main.result('u4', 'Refund RF-204 for Ana').reply('m3', 'Ana, your refund is RF-204.').user('Thanks');
  const { task, masks } = replay(main);
  expect(task).toEqual({
    id: 'x',
    tags: ['traffic'],
    time: '2026-12-01T10:00:01Z',
    turns: ['I am person1@example.com. Refund A7.', 'Thanks'],
    fixtures: [
      {
        tool: 'mcp__shop__find_customer',
        args: { email: 'person1@example.com' },
        result: '{"name":"Person1","email":"person1@example.com","note":"MASKED_SECRET_1"}',
      },
      { tool: 'Read', args: { file_path: 'rules.md' }, result: '30 days' },
      { tool: 'mcp__shop__refund', args: { id: 'A7' }, result: 'Refund RF-204 for Person1' },
    ],
    checks: {
      answer_contains: ['RF-204'],
      tools: [{ name: 'mcp__shop__refund', args: { id: 'A7' } }],
      agents: ['returns'],
    },
  });
  expect(masks.map(({ hint }) => hint)).toEqual(['hu…', 'ana@shop.test', 'Ana Lima']);
});

test('where nothing else can be checked, a judge compares the answer with the masked original', () => {
  const { task } = replay(new Transcript('s').user('Who do I write to?').reply('m1', 'To bo@shop.test.'));
  expect(task.checks).toEqual({ judge: [expect.stringContaining('To person1@example.com.')] });
});

test('no check keeps a masked value, and a long result is cut and counted', () => {
  const main = new Transcript('s').user('My number?').reply('m1', use('u', 'lookup'));
  const { task, cutResults } = replay(
    main.result('u', `415-555-2671 ${'x '.repeat(40_000)}`).reply('m2', 'It is 415-555-2671.'),
  );
  expect(JSON.stringify(task)).not.toContain('2671');
  expect(cutResults).toBe(1);
});

test.each([
  ['key ghp_abcDEF1234567890abcd here', 'key MASKED_SECRET_1 here'],
  ['sent Bearer abc123def456ghi', 'sent Bearer MASKED_SECRET_1'],
  ['DB_PASSWORD=s3cr3t!x', 'DB_PASSWORD=MASKED_SECRET_1'],
  ['postgres://app:pa55word@db/x', 'postgres://app:MASKED_SECRET_1@db/x'],
  ['-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----', 'MASKED_SECRET_1'],
  ['postgres://app:pa55word@db.shop.test/x pa55word', 'postgres://app:MASKED_SECRET_1@db.shop.test/x MASKED_SECRET_1'],
  ['curl -s -u admin:hunter2 x', 'curl -s -u admin:MASKED_SECRET_1 x'],
  ['mysql -u app -phunter2 shop', 'mysql -u app -pMASKED_SECRET_1 shop'],
  ['login --password hunter2', 'login --password MASKED_SECRET_1'],
  ['-H "Cookie: sid=abcdef012345; a=b"', '-H "Cookie: MASKED_SECRET_1"'],
  ['/a?to=ana%40shop.test&sig=Zm9vYmFyYmF6cXV4MTIz', '/a?to=person1@example.com&sig=MASKED_SECRET_1'],
  ['{"customer":"Ana Lima","url":"/a?q=Ana%20Lima"}', '{"customer":"Person1","url":"/a?q=Person1"}'],
  ['{"cvv":"123","pin":4821,"total":123}', '{"cvv":"111","pin":1111,"total":123}'],
  ['card 4242 4242 4242 4242.', 'card 0000-0000-0000-0001.'],
  ['call +44 20 7946 0958', 'call +1-202-555-0101'],
  ['电话13812345678。', '电话+1-202-555-0101。'],
  ['My name is Will Ode, I will be at 12 High Street', 'My name is Person1, I will be at 1 Example Street'],
  ['SSN 123-45-6789 from 203.0.113.9', 'SSN MASKED_ID_1 from 192.0.2.1'],
  ['/Users/ana/notes', '/Users/user/notes'],
  ['{"first_name":"Jos\\u00e9"}', '{"first_name":"Person1"}'],
  [
    'Found: {"customer_name": "Ana Lima", "zip": "90210"}',
    'Found: {"customer_name": "Person1", "zip": "1 Example Street"}',
  ],
  ['Customer: Ana Lima\nAddress: Rua Sol 4, Porto', 'Customer: Person1\nAddress: 1 Example Street'],
])('masks %s', (text, expected) => {
  expect(masked(text)).toBe(expected);
});

test('masks a short code in an argument, and not the same digits elsewhere', () => {
  expect(masked({ cvv: '123', pin: 4821, total: 4821 })).toEqual({ cvv: '111', pin: 1111, total: 4821 });
});

test.each([
  'Order 4417 of 2026-03-14 cost $1,204.50, tracking 1Z999AA10123456784',
  'const token = options.token; max_tokens: 100000',
  '{"name":"Kettle","created":1767348000000}',
  'git@github.com:a/b.git at version 1.2.3, on 127.0.0.1',
  'name: returns',
  'curl -u admin:$PASSWORD x; mysql -p shop; the --token flag; docker run -u 1000:1000',
])('leaves %s', (text) => {
  expect(masked(text)).toBe(text);
});
